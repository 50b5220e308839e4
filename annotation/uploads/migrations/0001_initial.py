import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Upload",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "pictures_as",
                    models.CharField(
                        choices=[("face", "Faces"), ("dressing", "Outfits")],
                        default="face",
                        help_text="What pictures are when neither a folder nor a manifest says so.",
                        max_length=8,
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("receiving", "Receiving"),
                            ("importing", "Importing"),
                            ("refused", "Refused"),
                            ("done", "Done"),
                        ],
                        default="receiving",
                        max_length=9,
                    ),
                ),
                (
                    "skip_bad",
                    models.BooleanField(
                        default=False, help_text="Add the rest even if something is refused."
                    ),
                ),
                ("tries", models.PositiveIntegerField(default=0)),
                ("summary", models.TextField(blank=True)),
                ("problems", models.JSONField(default=list)),
                ("notes", models.JSONField(default=list)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="uploads",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
    ]
