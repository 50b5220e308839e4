import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Extraction",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="extraction",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("face", models.CharField(default="paper", max_length=200)),
                ("dressing", models.CharField(default="paper", max_length=200)),
                ("voice", models.CharField(default="paper", max_length=200)),
                (
                    "complete_at",
                    models.CharField(blank=True, help_text="The revision of the inputs.", max_length=40),
                ),
                (
                    "turns",
                    models.PositiveIntegerField(
                        default=0, help_text="How often the job made way for others."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Vector",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("extractor", models.CharField(max_length=220)),
                ("sha256", models.CharField(db_index=True, max_length=64)),
                ("problem", models.TextField(blank=True)),
                (
                    "method",
                    models.CharField(
                        blank=True, help_text="How an outfit's parts were placed.", max_length=20
                    ),
                ),
                (
                    "families",
                    models.JSONField(default=list, help_text="The name and width of each run of values."),
                ),
                ("values", models.BinaryField(help_text="Little-endian float32.")),
                (
                    "stimulus",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="vectors",
                        to="annotation.stimulus",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("stimulus", "extractor"), name="vector_once")
                ],
            },
        ),
    ]
