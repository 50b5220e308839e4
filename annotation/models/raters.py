"""Raters, the links by which they come, and what they agreed to."""

from django.db import models

from annotation.models.studies import Group, Study
from annotation.tokens import new_code


class Link(models.Model):
    class Activity(models.TextChoices):
        RANK = "rank"
        LABEL = "label"

    class Kind(models.TextChoices):
        OPEN = "open", "Open link"
        INVITATION = "invitation", "Single-use invitation"
        PROLIFIC = "prolific", "Prolific"
        SONA = "sona", "SONA"

    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    activity = models.CharField(max_length=5, choices=Activity, default=Activity.RANK)
    name = models.CharField(max_length=200, blank=True)
    group = models.ForeignKey(
        Group, models.CASCADE, null=True, blank=True, help_text="Empty: raters declare their own."
    )
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.OPEN)
    completion_code = models.SlugField(
        max_length=60, blank=True, db_index=False, help_text="Shown once their answers are stored."
    )
    screen_out_code = models.SlugField(
        max_length=60, blank=True, db_index=False, help_text="For people who belong to none of the groups."
    )
    no_work_code = models.SlugField(
        max_length=60,
        blank=True,
        db_index=False,
        help_text="For people who find no work left. Empty: the screen-out code.",
    )
    credit_url = models.URLField(max_length=500, blank=True, help_text="SONA's client-side completion URL.")
    used_at = models.DateTimeField(null=True, blank=True, help_text="When an invitation was used.")
    revoked = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    @property
    def path(self) -> str:
        return f"/join/{self.code}/"


class Consent(models.Model):
    """One wording of the consent page, kept as raters saw it."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="consents")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class Question(models.Model):
    """One of the study's own questions to its raters, asked on joining."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="questions")
    name = models.SlugField(max_length=40, db_index=False, help_text="Its column in the export.")
    text = models.CharField(max_length=300)
    options = models.JSONField()
    required = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="question_name_once")]


class Rater(models.Model):
    class Source(models.TextChoices):
        PARTICIPANT = "participant"
        SIMULATED = "simulated"
        IMPORTED = "imported"

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    # Only annotators can be without one.
    group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="raters")
    link = models.ForeignKey(Link, models.RESTRICT, null=True, blank=True, related_name="raters")
    activity = models.CharField(max_length=5, choices=Link.Activity, default=Link.Activity.RANK)
    source = models.CharField(max_length=11, choices=Source, default=Source.PARTICIPANT)
    pseudonym = models.CharField(max_length=20, unique=True, default=new_code)
    # Their name in an imported file or on a recruitment platform. Only owners see it.
    outside_id = models.CharField(max_length=200, blank=True)
    # Prolific's id for their submission. Others cannot know it, so it lets them in from another browser.
    outside_session = models.CharField(max_length=200, blank=True)
    answers = models.JSONField(default=dict, help_text="To the study's own questions, by name.")
    token_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True, blank=True, related_name="raters")
    # Their number in their group, which decides the order of their tasks.
    turn = models.PositiveIntegerField(default=0)
    # The task that they are in and, under a cap, the count of batches at which they move on.
    block = models.CharField(max_length=3, blank=True)
    block_ends_at = models.PositiveIntegerField(null=True, blank=True)
    batches_done = models.PositiveIntegerField(default=0)
    checks_passed = models.PositiveIntegerField(default=0)
    checks_failed = models.PositiveIntegerField(default=0)
    joined_at = models.DateTimeField(auto_now_add=True)
    active_at = models.DateTimeField(null=True, blank=True, help_text="When they last answered.")
    finished_at = models.DateTimeField(null=True, blank=True)
    excluded = models.BooleanField(default=False)
    exclusion_reason = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "source", "outside_id", "activity"],
                condition=~models.Q(outside_id=""),
                name="one_rater_per_outside_id",
            )
        ]
