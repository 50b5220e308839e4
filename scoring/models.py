"""What is derived from each pool's rankings, and the scores that were given instead of rankings."""

from django.db import models

from annotation.models import Instance, Pool, Rater, Study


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


class RaterQuality(models.Model):
    """Measures for a person to judge. A measure is null until there are answers enough for it."""

    FLAGS = {
        "hasty": "Much faster than the others",
        "disagrees": "Agrees little with the others",
        "follows_position": "Follows the cards' positions",
    }

    rater = models.OneToOneField(Rater, models.CASCADE, primary_key=True, related_name="quality")
    seconds = models.FloatField(null=True, help_text="Median time per batch.")
    agreement = models.FloatField(null=True, help_text="Correlation with the other included raters.")
    position = models.FloatField(null=True, help_text="Correlation of card position with place.")
    hasty = models.BooleanField()
    disagrees = models.BooleanField()
    follows_position = models.BooleanField()

    @property
    def flags(self) -> list[str]:
        return [text for name, text in self.FLAGS.items() if getattr(self, name)]


class QualityRun(models.Model):
    """Which answers a study's `RaterQuality` rows reflect."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="quality_run")
    revision = models.PositiveBigIntegerField(help_text="The sum of its pools' revisions.")
    computed_at = models.DateTimeField(auto_now=True)
