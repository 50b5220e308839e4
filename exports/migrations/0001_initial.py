import django.db.models.deletion
from django.db import migrations, models

import annotation.tokens


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alignment",
            fields=[
                (
                    "stimulus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="alignment",
                        serialize=False,
                        to="annotation.stimulus",
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                (
                    "points",
                    models.JSONField(
                        help_text="Two [x, y] as shares of the width. Null: none found.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Export",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "code",
                    models.CharField(
                        default=annotation.tokens.new_code, help_text="Names its folder.", max_length=20
                    ),
                ),
                ("extras", models.JSONField()),
                ("requested_by", models.CharField(max_length=150)),
                ("requested_at", models.DateTimeField(auto_now_add=True)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("ready", "Ready"), ("erased", "Erased")],
                        default="waiting",
                        max_length=7,
                    ),
                ),
                ("erasures", models.PositiveIntegerField(default=0)),
                ("taken_at", models.DateTimeField(help_text="The moment that it shows.", null=True)),
                ("size", models.PositiveBigIntegerField(null=True)),
                ("sha256", models.CharField(blank=True, max_length=64)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="exports",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Averages",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("modality", models.CharField(max_length=8)),
                (
                    "revision",
                    models.PositiveBigIntegerField(
                        help_text="Of the scores by which the pictures were sorted."
                    ),
                ),
                ("computed_at", models.DateTimeField(auto_now=True)),
                (
                    "unaligned",
                    models.PositiveIntegerField(
                        help_text="Pictures left out because their subject was not found."
                    ),
                ),
                (
                    "bands",
                    models.JSONField(
                        help_text="Lowest first: `low` and `high` score, `pictures`, and `jpeg` in base64."
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="averages",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("pool", "modality"), name="averages_once")],
            },
        ),
    ]
