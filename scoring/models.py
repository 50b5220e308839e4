"""What is derived from each pool's rankings, and the scores that were given instead of rankings."""

from django.db import models

from annotation.models import Instance, Pool


class Result(models.Model):
    """One analysis of a pool. Read it through `scoring.results`."""

    class Kind(models.TextChoices):
        SCORES = "scores"
        CERTAINTY = "certainty"

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="results", db_index=False)
    kind = models.CharField(max_length=10, choices=Kind)
    revision = models.PositiveBigIntegerField(help_text="The pool's, when its rankings were read.")
    computed_at = models.DateTimeField(auto_now=True)
    settings = models.JSONField()
    diagnostics = models.JSONField()
    # One value, not a row per instance: replacing it holds the write lock for a moment at any size.
    table = models.BinaryField(help_text="A NumPy record array with a row per instance, in .npy format.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "kind"], name="result_once")]


class ImportedScore(models.Model):
    """An input, like a ranking: nothing recomputes it."""

    pool = models.ForeignKey(Pool, models.CASCADE, related_name="imported_scores", db_index=False)
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="imported_scores")
    value = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["pool", "instance"], name="imported_score_once")]
