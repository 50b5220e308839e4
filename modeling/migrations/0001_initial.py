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
            name="ModelVersion",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "state",
                    models.CharField(
                        choices=[("current", "Current"), ("replaced", "Replaced"), ("retired", "Retired")],
                        default="current",
                        max_length=8,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("revision", models.CharField(max_length=64)),
                (
                    "inputs",
                    models.JSONField(
                        help_text="Extractors, attributes, and counts of instances, scores and labels."
                    ),
                ),
                ("settings", models.JSONField()),
                ("diagnostics", models.JSONField()),
                ("held_out", models.JSONField(help_text="See `modeling.evaluation.measures.Measures`.")),
                ("importance", models.JSONField(help_text="Rows of task, attribute and importance.")),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_versions",
                        to="annotation.group",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Evaluation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("revision", models.CharField(max_length=64)),
                ("extractors", models.JSONField(default=dict)),
                ("steps_done", models.PositiveIntegerField(default=0)),
                (
                    "measures",
                    models.JSONField(default=dict, help_text="Of each fold so far; averaged once finished."),
                ),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="evaluations",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ModelArrays",
            fields=[
                (
                    "version",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="arrays",
                        serialize=False,
                        to="modeling.modelversion",
                    ),
                ),
                ("network", models.BinaryField(help_text="An .npz file; see `modeling.dfat.network`.")),
                (
                    "held_out_scores",
                    models.BinaryField(help_text="An .npy file of records: instance, and each task."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PredictionRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(default=annotation.tokens.new_code, max_length=20, unique=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "files",
                    models.JSONField(
                        help_text="Names in storage by modality. The files go once they are read."
                    ),
                ),
                ("answer", models.JSONField(null=True)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="prediction_requests",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Training",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "revision",
                    models.CharField(help_text="Of the inputs; see `modeling.revisions`.", max_length=64),
                ),
                ("missing", models.TextField(blank=True, help_text="What there was too little of.")),
                ("finished_at", models.DateTimeField(auto_now=True)),
                (
                    "group",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="training",
                        to="annotation.group",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="modelversion",
            constraint=models.UniqueConstraint(fields=("group", "number"), name="version_number_once"),
        ),
    ]
