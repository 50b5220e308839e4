"""A study, its groups, and the pools in which its instances are ranked."""

from django.conf import settings
from django.core.validators import MaxValueValidator as AtMost
from django.core.validators import MinValueValidator as AtLeast
from django.db import models

from annotation.tasks import TASK_NAMES, TASKS

MAX_BATCH_SIZE = 20


class Status(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Study(models.Model):
    slug = models.SlugField(max_length=60, unique=True)
    status = models.CharField(max_length=6, choices=Status, default=Status.DRAFT)
    created_at = models.DateTimeField(auto_now_add=True)
    adults_with_rights = models.BooleanField(
        default=False, help_text="The people shown are adults, and we may use this material."
    )
    trial = models.BooleanField(default=False, help_text="A trial study may hold simulated raters.")
    generated = models.BooleanField(default=False, help_text="Its people are drawn and synthesised.")

    # What participants read. Where a text is empty, the pages show a translated default.
    title = models.CharField(max_length=200, blank=True)
    question = models.CharField(max_length=300, blank=True)
    instructions = models.TextField(max_length=20_000, blank=True)
    consent = models.TextField(max_length=20_000, blank=True)
    ethics_contact = models.CharField(max_length=500, blank=True)
    debrief = models.TextField(max_length=20_000, blank=True)
    language = models.CharField(
        max_length=10,
        choices=settings.LANGUAGES,
        blank=True,
        help_text="Empty: each participant's browser decides.",
    )

    tasks = models.JSONField(default=list, blank=True, help_text="Empty: all that the media allow.")
    batch_size = models.PositiveSmallIntegerField(default=10, validators=[AtLeast(2), AtMost(MAX_BATCH_SIZE)])
    raters_per_instance = models.PositiveIntegerField(default=15, validators=[AtLeast(1), AtMost(100_000)])
    batches_per_rater = models.PositiveIntegerField(
        null=True, blank=True, validators=[AtLeast(1), AtMost(100_000)], help_text="Empty: no cap."
    )
    one_task_per_rater = models.BooleanField(default=False)
    check_every = models.PositiveIntegerField(
        null=True,
        blank=True,
        validators=[AtLeast(1), AtMost(1000)],
        help_text="Ask an attention check after every so many batches. Empty: never.",
    )
    lease_minutes = models.FloatField(
        default=15,
        validators=[AtLeast(0.01), AtMost(10_080)],
        help_text="How long unanswered work is held for its rater.",
    )

    voice_seconds = models.FloatField(default=5, validators=[AtLeast(1), AtMost(60)])
    level_loudness = models.BooleanField(default=True, help_text="Bring all voices to equal loudness.")
    crop_faces = models.BooleanField(default=False, help_text="Crop face pictures to the detected face.")
    mask_faces = models.BooleanField(default=False, help_text="Hide the face in the dressing-only task.")
    # The four settings above changed, and the media is still being made again from the originals.
    media_outdated = models.BooleanField(default=False)
    tau = models.FloatField(
        null=True,
        blank=True,
        validators=[AtLeast(1e-6), AtMost(1000)],
        help_text="The Ranking SVM's τ. Empty: chosen from the data.",
    )

    # Rises whenever instances are added or erased.
    revision = models.PositiveIntegerField(default=0)

    @property
    def name(self) -> str:
        return self.title or self.slug

    @property
    def hands_out_work(self) -> bool:
        return self.status == Status.OPEN and not self.media_outdated


class Group(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="groups")
    name = models.CharField(max_length=100)
    max_raters = models.PositiveIntegerField(
        null=True, blank=True, validators=[AtMost(1_000_000)], help_text="Empty: no cap."
    )
    batches_per_rater = models.PositiveIntegerField(
        null=True, blank=True, validators=[AtLeast(1), AtMost(100_000)], help_text="Empty: the study's cap."
    )

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="group_name_once")]


class Pool(models.Model):
    """One task of one group: the unit that is scheduled and scored."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="pools")
    group = models.ForeignKey(Group, models.CASCADE, related_name="pools")
    task = models.CharField(max_length=3, choices=list(TASK_NAMES.items()))
    status = models.CharField(max_length=6, choices=Status, default=Status.OPEN)
    # Rises whenever the rankings that count, or the settings that score them, change.
    revision = models.PositiveBigIntegerField(default=0)
    size = models.PositiveIntegerField(default=0)
    late_count = models.PositiveIntegerField(default=0)
    # How many more cards bridges must hold on their smaller side; see `annotation.scheduling.Choice`.
    anchoring_due = models.IntegerField(default=0)
    # Its scores came from elsewhere, so it takes no rankings.
    scores_imported = models.BooleanField(default=False)
    # The rankings are known to join all instances.
    one_scale = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["group", "task"], name="pool_once")]

    @property
    def modalities(self) -> tuple[str, ...]:
        return TASKS[self.task]
