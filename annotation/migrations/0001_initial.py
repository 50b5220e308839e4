import django.core.validators
import django.db.models.deletion
from django.db import migrations, models

import annotation.tokens


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("held", "Held"), ("released", "Released"), ("answered", "Answered")],
                        default="held",
                        max_length=8,
                    ),
                ),
                ("issued_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("cards", models.JSONField()),
                ("anchoring", models.PositiveSmallIntegerField(default=0)),
                ("import_key", models.CharField(blank=True, max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Consent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
            ],
        ),
        migrations.CreateModel(
            name="Group",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
                (
                    "max_raters",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Empty: no cap.",
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(1000000)],
                    ),
                ),
                (
                    "batches_per_rater",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Empty: the study's cap.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Study",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(max_length=60, unique=True)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="draft",
                        max_length=6,
                    ),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "adults_with_rights",
                    models.BooleanField(
                        default=False, help_text="The people shown are adults, and we may use this material."
                    ),
                ),
                (
                    "trial",
                    models.BooleanField(default=False, help_text="A trial study may hold simulated raters."),
                ),
                (
                    "generated",
                    models.BooleanField(default=False, help_text="Its people are drawn and synthesised."),
                ),
                ("title", models.CharField(blank=True, max_length=200)),
                ("question", models.CharField(blank=True, max_length=300)),
                ("instructions", models.TextField(blank=True, max_length=20000)),
                ("consent", models.TextField(blank=True, max_length=20000)),
                ("ethics_contact", models.CharField(blank=True, max_length=500)),
                ("debrief", models.TextField(blank=True, max_length=20000)),
                (
                    "language",
                    models.CharField(
                        blank=True,
                        choices=[("en", "English"), ("zh-hans", "简体中文")],
                        help_text="Empty: each participant's browser decides.",
                        max_length=10,
                    ),
                ),
                (
                    "tasks",
                    models.JSONField(blank=True, default=list, help_text="Empty: all that the media allow."),
                ),
                (
                    "batch_size",
                    models.PositiveSmallIntegerField(
                        default=10,
                        validators=[
                            django.core.validators.MinValueValidator(2),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "raters_per_instance",
                    models.PositiveIntegerField(
                        default=15,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                (
                    "batches_per_rater",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Empty: no cap.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100000),
                        ],
                    ),
                ),
                ("one_task_per_rater", models.BooleanField(default=False)),
                (
                    "check_every",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Ask an attention check after every so many batches. Empty: never.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                (
                    "lease_minutes",
                    models.FloatField(
                        default=15,
                        help_text="How long unanswered work is held for its rater.",
                        validators=[
                            django.core.validators.MinValueValidator(0.01),
                            django.core.validators.MaxValueValidator(10080),
                        ],
                    ),
                ),
                (
                    "voice_seconds",
                    models.FloatField(
                        default=5,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(60),
                        ],
                    ),
                ),
                (
                    "level_loudness",
                    models.BooleanField(default=True, help_text="Bring all voices to equal loudness."),
                ),
                (
                    "crop_faces",
                    models.BooleanField(default=False, help_text="Crop face pictures to the detected face."),
                ),
                (
                    "mask_faces",
                    models.BooleanField(default=False, help_text="Hide the face in the dressing-only task."),
                ),
                ("media_outdated", models.BooleanField(default=False)),
                (
                    "tau",
                    models.FloatField(
                        blank=True,
                        help_text="The Ranking SVM's τ. Empty: chosen from the data.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1e-06),
                            django.core.validators.MaxValueValidator(1000),
                        ],
                    ),
                ),
                ("revision", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Ranking",
            fields=[
                (
                    "batch",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="ranking",
                        serialize=False,
                        to="annotation.batch",
                    ),
                ),
                ("order", models.JSONField(help_text="Instance ids, best first.")),
                (
                    "times",
                    models.JSONField(
                        help_text="Milliseconds from the start to each Like, in that order.", null=True
                    ),
                ),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Instance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="The researcher's own id.", max_length=200)),
                (
                    "key",
                    models.CharField(
                        default=annotation.tokens.new_code,
                        help_text="What browsers see.",
                        max_length=20,
                        unique=True,
                    ),
                ),
                (
                    "person",
                    models.CharField(
                        blank=True, help_text="Shared by one person's instances.", max_length=200
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="instances",
                        to="annotation.group",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="instances",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("code", models.CharField(default=annotation.tokens.new_code, max_length=20, unique=True)),
                (
                    "activity",
                    models.CharField(
                        choices=[("rank", "Rank"), ("label", "Label")], default="rank", max_length=5
                    ),
                ),
                ("name", models.CharField(blank=True, max_length=200)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("open", "Open link"),
                            ("invitation", "Single-use invitation"),
                            ("prolific", "Prolific"),
                            ("sona", "SONA"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                (
                    "completion_code",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="Shown once their answers are stored.",
                        max_length=60,
                    ),
                ),
                (
                    "screen_out_code",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="For people who belong to none of the groups.",
                        max_length=60,
                    ),
                ),
                (
                    "no_work_code",
                    models.SlugField(
                        blank=True,
                        db_index=False,
                        help_text="For people who find no work left. Empty: the screen-out code.",
                        max_length=60,
                    ),
                ),
                (
                    "credit_url",
                    models.URLField(
                        blank=True, help_text="SONA's client-side completion URL.", max_length=500
                    ),
                ),
                (
                    "used_at",
                    models.DateTimeField(blank=True, help_text="When an invitation was used.", null=True),
                ),
                ("revoked", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        help_text="Empty: raters declare their own.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="annotation.group",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="links",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Pool",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "task",
                    models.CharField(
                        choices=[
                            ("F", "Face"),
                            ("D", "Dressing"),
                            ("V", "Voice"),
                            ("FD", "Face and dressing"),
                            ("FV", "Face and voice"),
                            ("FDV", "Face, dressing and voice"),
                        ],
                        max_length=3,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("open", "Open"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                        ],
                        default="open",
                        max_length=6,
                    ),
                ),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("size", models.PositiveIntegerField(default=0)),
                ("late_count", models.PositiveIntegerField(default=0)),
                ("anchoring_due", models.IntegerField(default=0)),
                ("scores_imported", models.BooleanField(default=False)),
                ("one_scale", models.BooleanField(default=False)),
                (
                    "group",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pools",
                        to="annotation.group",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pools",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="batch",
            name="pool",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="annotation.pool",
            ),
        ),
        migrations.CreateModel(
            name="Rater",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "activity",
                    models.CharField(
                        choices=[("rank", "Rank"), ("label", "Label")], default="rank", max_length=5
                    ),
                ),
                (
                    "source",
                    models.CharField(
                        choices=[
                            ("participant", "Participant"),
                            ("simulated", "Simulated"),
                            ("imported", "Imported"),
                        ],
                        default="participant",
                        max_length=11,
                    ),
                ),
                (
                    "pseudonym",
                    models.CharField(default=annotation.tokens.new_code, max_length=20, unique=True),
                ),
                ("outside_id", models.CharField(blank=True, max_length=200)),
                ("outside_session", models.CharField(blank=True, max_length=200)),
                (
                    "answers",
                    models.JSONField(default=dict, help_text="To the study's own questions, by name."),
                ),
                ("token_digest", models.CharField(blank=True, max_length=64, null=True, unique=True)),
                ("turn", models.PositiveIntegerField(default=0)),
                ("block", models.CharField(blank=True, max_length=3)),
                ("block_ends_at", models.PositiveIntegerField(blank=True, null=True)),
                ("batches_done", models.PositiveIntegerField(default=0)),
                ("checks_passed", models.PositiveIntegerField(default=0)),
                ("checks_failed", models.PositiveIntegerField(default=0)),
                ("joined_at", models.DateTimeField(auto_now_add=True)),
                (
                    "active_at",
                    models.DateTimeField(blank=True, help_text="When they last answered.", null=True),
                ),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("excluded", models.BooleanField(default=False)),
                ("exclusion_reason", models.CharField(blank=True, max_length=500)),
                (
                    "consent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="raters",
                        to="annotation.consent",
                    ),
                ),
                (
                    "group",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="raters",
                        to="annotation.group",
                    ),
                ),
                (
                    "link",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="raters",
                        to="annotation.link",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="raters",
                        to="annotation.study",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="batch",
            name="rater",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="batches",
                to="annotation.rater",
            ),
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "rater",
                        "pool",
                        "instance",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "instance",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="annotation.instance",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="annotation.pool",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="sightings",
                        to="annotation.rater",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Stimulus",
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
                    "source_name",
                    models.CharField(help_text="The file's name as the researcher gave it.", max_length=500),
                ),
                ("original", models.CharField(max_length=200)),
                ("original_sha256", models.CharField(max_length=64)),
                ("file", models.CharField(max_length=200)),
                ("sha256", models.CharField(max_length=64)),
                ("masked_file", models.CharField(blank=True, max_length=200)),
                ("details", models.JSONField(default=dict)),
                (
                    "instance",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stimuli",
                        to="annotation.instance",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.SlugField(db_index=False, help_text="Its column in the export.", max_length=40),
                ),
                ("text", models.CharField(max_length=300)),
                ("options", models.JSONField()),
                ("required", models.BooleanField(default=False)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddField(
            model_name="group",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="groups", to="annotation.study"
            ),
        ),
        migrations.AddField(
            model_name="consent",
            name="study",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="consents", to="annotation.study"
            ),
        ),
        migrations.CreateModel(
            name="Coverage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("taken", models.IntegerField(default=0)),
                ("late", models.BooleanField(default=False)),
                ("shuffle", models.IntegerField()),
                ("positions", models.BinaryField(default=b"")),
                (
                    "instance",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="coverage",
                        to="annotation.instance",
                    ),
                ),
                (
                    "pool",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="coverage",
                        to="annotation.pool",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["pool", "late", "taken", "shuffle"], name="least_covered")],
                "constraints": [models.UniqueConstraint(fields=("instance", "pool"), name="coverage_once")],
            },
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["pool", "state"], name="annotation__pool_id_5061b5_idx"),
        ),
        migrations.AddIndex(
            model_name="batch",
            index=models.Index(fields=["rater", "state"], name="annotation__rater_i_c48362_idx"),
        ),
        migrations.AddConstraint(
            model_name="stimulus",
            constraint=models.UniqueConstraint(fields=("instance", "modality"), name="modality_once"),
        ),
        migrations.AddConstraint(
            model_name="rater",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outside_id", ""), _negated=True),
                fields=("study", "source", "outside_id", "activity"),
                name="one_rater_per_outside_id",
            ),
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="question_name_once"),
        ),
        migrations.AddConstraint(
            model_name="pool",
            constraint=models.UniqueConstraint(fields=("group", "task"), name="pool_once"),
        ),
        migrations.AddConstraint(
            model_name="instance",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="instance_name_once"),
        ),
        migrations.AddConstraint(
            model_name="group",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="group_name_once"),
        ),
    ]
