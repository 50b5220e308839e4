"""Attributes, the jobs in which they are labelled, the labels, and what follows from those."""

from django.conf import settings
from django.core.validators import MaxValueValidator as AtMost
from django.core.validators import MinValueValidator as AtLeast
from django.db import models

from annotation.models import Group, Instance, Lease, Link, Rater, Study
from annotation.models.studies import Status
from annotation.tasks import MODALITIES


class Attribute(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="attributes")
    name = models.SlugField(max_length=40, db_index=False, help_text="Its name in exports and models.")
    modality = models.CharField(max_length=8, choices=[(name, name) for name in MODALITIES])
    question = models.CharField(max_length=300)
    ordered = models.BooleanField(default=False, help_text="Its values are steps on a scale.")
    annotators = models.PositiveSmallIntegerField(
        default=5, validators=[AtLeast(1), AtMost(99)], help_text="More than half of them must agree."
    )
    extra_annotators = models.PositiveSmallIntegerField(
        default=2, validators=[AtMost(99)], help_text="The most that are added where there is no majority."
    )
    position = models.PositiveSmallIntegerField(default=0)
    # Rises whenever its labels, or what is made of them, change.
    revision = models.PositiveBigIntegerField(default=0)

    class Meta:
        ordering = ["position", "id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="attribute_name_once")]


class Value(models.Model):
    attribute = models.ForeignKey(Attribute, models.CASCADE, related_name="values")
    name = models.CharField(max_length=100, help_text="What files and exports call it.")
    text = models.CharField(max_length=200, blank=True, help_text="What annotators read. Empty: its name.")
    position = models.PositiveSmallIntegerField(default=0)
    # Its example: one of the drawings that ship with Likewise, or a name in the default storage.
    drawing = models.SlugField(max_length=40, blank=True, db_index=False)
    example = models.CharField(max_length=200, blank=True)
    example_source = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["position"]


class LabellingJob(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="labelling_jobs")
    name = models.CharField(max_length=100)
    status = models.CharField(max_length=6, choices=Status, default=Status.OPEN)
    attributes = models.ManyToManyField(Attribute, related_name="jobs")
    all_instances = models.BooleanField(default=True, help_text="Those added later too.")
    instances = models.ManyToManyField(Instance, related_name="+")
    groups = models.ManyToManyField(Group, related_name="+", help_text="None: anyone with a link.")
    links = models.ManyToManyField(Link, related_name="labelling_jobs")
    labels_per_annotator = models.PositiveIntegerField(
        null=True, blank=True, validators=[AtLeast(1), AtMost(1_000_000)], help_text="Empty: no cap."
    )
    gold_share = models.FloatField(
        default=0.1, validators=[AtLeast(0), AtMost(0.5)], help_text="How often a gold question is mixed in."
    )
    # How many items it covers.
    size = models.PositiveIntegerField(default=0)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="labelling_job_name_once")]


class Item(models.Model):
    """One attribute of one instance, with its consensus. Kept current by `annotation.labelling.tallies`."""

    class State(models.TextChoices):
        OPEN = "open"
        AGREED = "agreed", "Decided by majority"
        UNRESOLVED = "unresolved"
        SETTLED = "settled", "Settled by staff"
        GOLD = "gold", "Gold question"

    attribute = models.ForeignKey(Attribute, models.CASCADE, related_name="items", db_index=False)
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="items", db_index=False)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    # Empty while it is open or unresolved.
    value = models.ForeignKey(Value, models.RESTRICT, null=True, related_name="+", db_index=False)
    answers = models.PositiveIntegerField(default=0)
    # Answers that are sure to be needed and that nobody holds.
    wanted = models.IntegerField(default=0)
    settled_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+", db_index=False
    )
    settled_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "attribute"], name="item_once")]
        indexes = [
            models.Index(fields=["attribute", "state", "value"], name="items_by_outcome"),
            models.Index(fields=["attribute", "id"], condition=models.Q(wanted__gt=0), name="wanted_items"),
        ]


class Label(Lease):
    """An item handed to an annotator and, once its state is answered, their answer, which never changes."""

    item = models.ForeignKey(Item, models.CASCADE, related_name="labels", db_index=False)
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="labels")
    # In an answer, empty means "can't tell".
    value = models.ForeignKey(Value, models.RESTRICT, null=True, related_name="+", db_index=False)
    milliseconds = models.PositiveBigIntegerField(null=True, help_text="From showing it to the answer.")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["item", "rater"], name="label_once")]
        indexes = [
            models.Index(fields=["rater", "state"], name="labels_by_state"),
            models.Index(fields=["expires_at"], condition=models.Q(state="held"), name="held_labels"),
        ]


class ConsensusRevision(models.Model):
    """Rises whenever a study's attributes or the value of any item change."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="consensus_revision")
    number = models.PositiveBigIntegerField(default=0)


class AttributeQuality(models.Model):
    """What a worker last measured of an attribute's labels."""

    attribute = models.OneToOneField(Attribute, models.CASCADE, primary_key=True, related_name="quality")
    revision = models.PositiveBigIntegerField()
    computed_at = models.DateTimeField()
    labels = models.PositiveIntegerField()
    cant_tell = models.PositiveIntegerField()
    alpha = models.FloatField(null=True, help_text="Krippendorff's; ordinal if the attribute is ordered.")
    distribution = models.JSONField(help_text="Instances' group, or '' for none → value → decided items.")
    estimates = models.BinaryField(help_text="Dawid-Skene's, as `quality.ESTIMATE` records.")
    diagnostics = models.JSONField()

    @property
    def pending(self) -> bool:
        return self.revision != self.attribute.revision


class AnnotatorQuality(models.Model):
    """One annotator's record on one attribute, as counts that can be added up."""

    quality = models.ForeignKey(AttributeQuality, models.CASCADE, related_name="annotators")
    rater = models.ForeignKey(Rater, models.CASCADE, related_name="label_quality")
    labels = models.PositiveIntegerField()
    cant_tell = models.PositiveIntegerField()
    # Other annotators' answers to the same items, and how many of those equal theirs.
    compared = models.PositiveBigIntegerField()
    agreed = models.PositiveBigIntegerField()
    gold_asked = models.PositiveIntegerField()
    gold_right = models.PositiveIntegerField()
    median_seconds = models.FloatField(null=True)
