"""Raters, the links by which they come, and what they agreed to."""

from django.db import models

from annotation.models.studies import Group, Study
from annotation.tokens import new_code


class Link(models.Model):
    class Activity(models.TextChoices):
        RANK = "rank"
        LABEL = "label"

    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    code = models.CharField(max_length=20, unique=True, default=new_code)
    activity = models.CharField(max_length=5, choices=Activity, default=Activity.RANK)
    name = models.CharField(max_length=200, blank=True)
    group = models.ForeignKey(
        Group, models.CASCADE, null=True, blank=True, help_text="Empty: raters declare their own."
    )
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


class Rater(models.Model):
    class Source(models.TextChoices):
        PARTICIPANT = "participant"
        SIMULATED = "simulated"
        IMPORTED = "imported"

    study = models.ForeignKey(Study, models.CASCADE, related_name="raters")
    # Only annotators can be without one.
    group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="raters")
    link = models.ForeignKey(Link, models.RESTRICT, null=True, blank=True, related_name="raters")
    source = models.CharField(max_length=11, choices=Source, default=Source.PARTICIPANT)
    pseudonym = models.CharField(max_length=20, unique=True, default=new_code)
    # Their name in an imported file or on a recruitment platform. Only owners see it.
    outside_id = models.CharField(max_length=200, blank=True)
    token_digest = models.CharField(max_length=64, unique=True, null=True, blank=True)
    consent = models.ForeignKey(Consent, models.RESTRICT, null=True, blank=True, related_name="raters")
    # Their number in their group, which decides the order of their tasks.
    turn = models.PositiveIntegerField(default=0)
    # The task that they are in and, under a cap, the count of batches at which they move on.
    block = models.CharField(max_length=3, blank=True)
    block_ends_at = models.PositiveIntegerField(null=True, blank=True)
    batches_done = models.PositiveIntegerField(default=0)
    joined_at = models.DateTimeField(auto_now_add=True)
    active_at = models.DateTimeField(null=True, blank=True, help_text="When they last answered.")
    finished_at = models.DateTimeField(null=True, blank=True)
    excluded = models.BooleanField(default=False)
    exclusion_reason = models.CharField(max_length=500, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["study", "source", "outside_id"],
                condition=~models.Q(outside_id=""),
                name="one_rater_per_outside_id",
            )
        ]
