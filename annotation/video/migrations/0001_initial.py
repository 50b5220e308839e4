import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Video",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=255)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("ready", "Ready"), ("failed", "Failed")],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("problem", models.TextField(blank=True)),
                ("upload", models.CharField(blank=True, max_length=200)),
                ("min_width", models.PositiveIntegerField(default=360)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                ("width", models.PositiveIntegerField(default=0)),
                ("height", models.PositiveIntegerField(default=0)),
                ("seconds", models.FloatField(default=0)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="videos",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pick",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("group", models.CharField(blank=True, max_length=100)),
                ("person", models.CharField(blank=True, max_length=200)),
                ("choices", models.JSONField()),
                ("problem", models.TextField(blank=True)),
                ("notes", models.JSONField(default=list)),
                (
                    "instance",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="picks",
                        to="annotation.instance",
                    ),
                ),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="picks", to="video.video"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Candidate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "modality",
                    models.CharField(
                        choices=[("face", "face"), ("dressing", "dressing"), ("voice", "voice")], max_length=8
                    ),
                ),
                (
                    "time",
                    models.FloatField(help_text="Of the chosen frame, or the middle of a voice, in seconds."),
                ),
                ("start", models.FloatField(help_text="Of the run of frames, or of the stretch of speech.")),
                ("end", models.FloatField()),
                (
                    "proposal",
                    models.JSONField(
                        help_text="Left, top, right, bottom in the frame; for a voice, start and end."
                    ),
                ),
                (
                    "extent",
                    models.JSONField(
                        help_text="The part of the frame or the sound track that the file holds."
                    ),
                ),
                ("file", models.CharField(max_length=200)),
                ("preview", models.CharField(max_length=200)),
                (
                    "video",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="candidates",
                        to="video.video",
                    ),
                ),
            ],
            options={
                "ordering": ["time", "id"],
            },
        ),
    ]
