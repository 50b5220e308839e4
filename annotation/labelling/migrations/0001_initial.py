import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("annotation", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Attribute",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.SlugField(
                        db_index=False, help_text="Its name in exports and models.", max_length=40
                    ),
                ),
                (
                    "modality",
                    models.CharField(
                        choices=[("face", "face"), ("dressing", "dressing"), ("voice", "voice")], max_length=8
                    ),
                ),
                ("question", models.CharField(max_length=300)),
                ("ordered", models.BooleanField(default=False, help_text="Its values are steps on a scale.")),
                (
                    "annotators",
                    models.PositiveSmallIntegerField(
                        default=5,
                        help_text="More than half of them must agree.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "extra_annotators",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="The most that are added where there is no majority.",
                        validators=[django.core.validators.MaxValueValidator(99)],
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="attributes",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="ConsensusRevision",
            fields=[
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="consensus_revision",
                        serialize=False,
                        to="annotation.study",
                    ),
                ),
                ("number", models.PositiveBigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="AttributeQuality",
            fields=[
                (
                    "attribute",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="quality",
                        serialize=False,
                        to="labelling.attribute",
                    ),
                ),
                ("revision", models.PositiveBigIntegerField()),
                ("computed_at", models.DateTimeField()),
                ("labels", models.PositiveIntegerField()),
                ("cant_tell", models.PositiveIntegerField()),
                (
                    "alpha",
                    models.FloatField(
                        help_text="Krippendorff's; ordinal if the attribute is ordered.", null=True
                    ),
                ),
                (
                    "distribution",
                    models.JSONField(help_text="Instances' group, or '' for none → value → decided items."),
                ),
                ("estimates", models.BinaryField(help_text="Dawid-Skene's, as `quality.ESTIMATE` records.")),
                ("diagnostics", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Item",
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
                        choices=[
                            ("open", "Open"),
                            ("agreed", "Decided by majority"),
                            ("unresolved", "Unresolved"),
                            ("settled", "Settled by staff"),
                            ("gold", "Gold question"),
                        ],
                        default="open",
                        max_length=10,
                    ),
                ),
                ("answers", models.PositiveIntegerField(default=0)),
                ("wanted", models.IntegerField(default=0)),
                ("settled_at", models.DateTimeField(null=True)),
                (
                    "attribute",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="labelling.attribute",
                    ),
                ),
                (
                    "instance",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="annotation.instance",
                    ),
                ),
                (
                    "settled_by",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="LabellingJob",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=100)),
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
                ("all_instances", models.BooleanField(default=True, help_text="Those added later too.")),
                (
                    "labels_per_annotator",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Empty: no cap.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(1000000),
                        ],
                    ),
                ),
                (
                    "gold_share",
                    models.FloatField(
                        default=0.1,
                        help_text="How often a gold question is mixed in.",
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(0.5),
                        ],
                    ),
                ),
                ("size", models.PositiveIntegerField(default=0)),
                ("attributes", models.ManyToManyField(related_name="jobs", to="labelling.attribute")),
                (
                    "groups",
                    models.ManyToManyField(
                        help_text="None: anyone with a link.", related_name="+", to="annotation.group"
                    ),
                ),
                ("instances", models.ManyToManyField(related_name="+", to="annotation.instance")),
                ("links", models.ManyToManyField(related_name="labelling_jobs", to="annotation.link")),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labelling_jobs",
                        to="annotation.study",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Value",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(help_text="What files and exports call it.", max_length=100)),
                (
                    "text",
                    models.CharField(
                        blank=True, help_text="What annotators read. Empty: its name.", max_length=200
                    ),
                ),
                ("position", models.PositiveSmallIntegerField(default=0)),
                ("drawing", models.SlugField(blank=True, db_index=False, max_length=40)),
                ("example", models.CharField(blank=True, max_length=200)),
                ("example_source", models.CharField(blank=True, max_length=500)),
                (
                    "attribute",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="values",
                        to="labelling.attribute",
                    ),
                ),
            ],
            options={
                "ordering": ["position"],
            },
        ),
        migrations.CreateModel(
            name="Label",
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
                (
                    "milliseconds",
                    models.PositiveBigIntegerField(help_text="From showing it to the answer.", null=True),
                ),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "item",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="labelling.item",
                    ),
                ),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="labels",
                        to="annotation.rater",
                    ),
                ),
                (
                    "value",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="labelling.value",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="item",
            name="value",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="labelling.value",
            ),
        ),
        migrations.CreateModel(
            name="AnnotatorQuality",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("labels", models.PositiveIntegerField()),
                ("cant_tell", models.PositiveIntegerField()),
                ("compared", models.PositiveBigIntegerField()),
                ("agreed", models.PositiveBigIntegerField()),
                ("gold_asked", models.PositiveIntegerField()),
                ("gold_right", models.PositiveIntegerField()),
                ("median_seconds", models.FloatField(null=True)),
                (
                    "rater",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="label_quality",
                        to="annotation.rater",
                    ),
                ),
                (
                    "quality",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="annotators",
                        to="labelling.attributequality",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="attribute",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="attribute_name_once"),
        ),
        migrations.AddConstraint(
            model_name="labellingjob",
            constraint=models.UniqueConstraint(fields=("study", "name"), name="labelling_job_name_once"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(fields=["rater", "state"], name="labels_by_state"),
        ),
        migrations.AddIndex(
            model_name="label",
            index=models.Index(
                condition=models.Q(("state", "held")), fields=["expires_at"], name="held_labels"
            ),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(fields=("item", "rater"), name="label_once"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(fields=["attribute", "state", "value"], name="items_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="item",
            index=models.Index(
                condition=models.Q(("wanted__gt", 0)), fields=["attribute", "id"], name="wanted_items"
            ),
        ),
        migrations.AddConstraint(
            model_name="item",
            constraint=models.UniqueConstraint(fields=("instance", "attribute"), name="item_once"),
        ),
    ]
