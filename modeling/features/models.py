"""The cache of feature vectors. Its rows go with their stimulus, so erasing an instance erases them."""

from django.db import models

from annotation.models import Stimulus, Study
from modeling.features.extractors.names import LONGEST_NAME, PAPER


class Vector(models.Model):
    """What one extractor made of one file: its values, or the reason why there are none."""

    stimulus = models.ForeignKey(Stimulus, models.CASCADE, related_name="vectors", db_index=False)
    extractor = models.CharField(max_length=LONGEST_NAME + 20)
    sha256 = models.CharField(max_length=64, db_index=True)
    problem = models.TextField(blank=True)
    method = models.CharField(max_length=20, blank=True, help_text="How an outfit's parts were placed.")
    families = models.JSONField(default=list, help_text="The name and width of each run of values.")
    values = models.BinaryField(help_text="Little-endian float32.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stimulus", "extractor"], name="vector_once")]


class Extraction(models.Model):
    """A study's choice of features, and how far extracting them has come."""

    study = models.OneToOneField(Study, models.CASCADE, primary_key=True, related_name="extraction")
    face = models.CharField(max_length=LONGEST_NAME, default=PAPER)
    dressing = models.CharField(max_length=LONGEST_NAME, default=PAPER)
    voice = models.CharField(max_length=LONGEST_NAME, default=PAPER)
    complete_at = models.CharField(max_length=40, blank=True, help_text="The revision of the inputs.")
    turns = models.PositiveIntegerField(default=0, help_text="How often the job made way for others.")
