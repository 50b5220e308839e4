"""Exports that wait to be downloaded, and the average pictures. All of it is derived."""

from django.db import models

from annotation.models import Pool, Stimulus, Study
from annotation.tokens import new_code


class Export(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        # A rater or an instance that it held has been erased, and its file with them.
        ERASED = "erased"

    study = models.ForeignKey(Study, models.CASCADE, related_name="exports")
    code = models.CharField(max_length=20, default=new_code, help_text="Names its folder.")
    extras = models.JSONField()
    requested_by = models.CharField(max_length=150)
    requested_at = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    # Rises with each erasure, which makes a job that is under way start again.
    erasures = models.PositiveIntegerField(default=0)
    taken_at = models.DateTimeField(null=True, help_text="The moment that it shows.")
    size = models.PositiveBigIntegerField(null=True)
    sha256 = models.CharField(max_length=64, blank=True)

    class Meta:
        ordering = ["-id"]

    @property
    def folder(self) -> str:
        """In the default storage, inside the study's own folder."""
        return f"{self.study_id}/exports/{self.code}"

    @property
    def file(self) -> str:
        return f"{self.folder}/dataset.zip"


class Alignment(models.Model):
    """Where a picture's subject is. Finding that is slow, so it is kept until the picture changes."""

    stimulus = models.OneToOneField(Stimulus, models.CASCADE, primary_key=True, related_name="alignment")
    sha256 = models.CharField(max_length=64)
    points = models.JSONField(null=True, help_text="Two [x, y] as shares of the width. Null: none found.")


class Averages(models.Model):
    """The average faces or outfits of one pool, by score."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="averages", db_index=False)
    modality = models.CharField(max_length=8)
    revision = models.PositiveBigIntegerField(help_text="Of the scores by which the pictures were sorted.")
    computed_at = models.DateTimeField(auto_now=True)
    unaligned = models.PositiveIntegerField(
        help_text="Pictures left out because their subject was not found."
    )
    bands = models.JSONField(
        help_text="Lowest first: `low` and `high` score, `pictures`, and `jpeg` in base64."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "modality"], name="averages_once")]
