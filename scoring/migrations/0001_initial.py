import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="QualityRun",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="quality_run",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(help_text="The sum of its pools' revisions.")),
                ("computed_at", models.DateTimeField(auto_now=True)),
            ],
        ),
        migrations.CreateModel(
            name="RaterQuality",
            fields=[
                (
                    "rater",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="quality",
                        serialize=False,
                        to="annotation.rater",
                    ),
                ),
                ("seconds", models.FloatField(help_text="Median time per batch.", null=True)),
                (
                    "agreement",
                    models.FloatField(help_text="Correlation with the other included raters.", null=True),
                ),
                (
                    "position",
                    models.FloatField(help_text="Correlation of card position with place.", null=True),
                ),
                ("hasty", models.BooleanField()),
                ("disagrees", models.BooleanField()),
                ("follows_position", models.BooleanField()),
            ],
        ),
        migrations.CreateModel(
            name="ImportedScore",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("value", models.FloatField()),
                (
                    "instance",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_scores",
                        to="annotation.instance",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="imported_scores",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("pool", "instance"), name="imported_score_once")
                ],
            },
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("scores", "Scores"), ("certainty", "Certainty")], max_length=10
                    ),
                ),
                (
                    "revision",
                    models.PositiveBigIntegerField(help_text="The pool's, when its rankings were read."),
                ),
                ("computed_at", models.DateTimeField(auto_now=True)),
                ("settings", models.JSONField()),
                ("diagnostics", models.JSONField()),
                (
                    "table",
                    models.BinaryField(
                        help_text="A NumPy record array with a row per instance, in .npy format."
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="results",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("pool", "kind"), name="result_once")],
            },
        ),
    ]
