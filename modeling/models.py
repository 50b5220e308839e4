"""Model versions, evaluations, and predictions that somebody is waiting for. All of it is derived."""

from django.db import models

from annotation.models import Group, Study
from annotation.tokens import new_code


class Training(models.Model):
    """The last attempt at a group's model. Erasure deletes it, which also voids a training under way."""

    group = models.OneToOneField(Group, models.CASCADE, related_name="training")
    revision = models.CharField(max_length=64, help_text="Of the inputs; see `modeling.revisions`.")
    missing = models.TextField(blank=True, help_text="What there was too little of.")
    finished_at = models.DateTimeField(auto_now=True)


class ModelVersion(models.Model):
    class State(models.TextChoices):
        CURRENT = "current"
        REPLACED = "replaced"
        # It learned from an instance or a rater that has been erased.
        RETIRED = "retired"

    group = models.ForeignKey(Group, models.CASCADE, related_name="model_versions", db_index=False)
    number = models.PositiveIntegerField()
    state = models.CharField(max_length=8, choices=State, default=State.CURRENT)
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.CharField(max_length=64)
    inputs = models.JSONField(help_text="Extractors, attributes, and counts of instances, scores and labels.")
    settings = models.JSONField()
    diagnostics = models.JSONField()
    held_out = models.JSONField(help_text="See `modeling.evaluation.measures.Measures`.")
    importance = models.JSONField(help_text="Rows of task, attribute and importance.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["group", "number"], name="version_number_once")]


class ModelArrays(models.Model):
    """Kept for the current version only."""

    version = models.OneToOneField(ModelVersion, models.CASCADE, primary_key=True, related_name="arrays")
    network = models.BinaryField(help_text="An .npz file; see `modeling.dfat.network`.")
    held_out_scores = models.BinaryField(help_text="An .npy file of records: instance, and each task.")


class Evaluation(models.Model):
    """A study has at most one that is finished and one that is under way."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="evaluations")
    revision = models.CharField(max_length=64)
    extractors = models.JSONField(default=dict)
    steps_done = models.PositiveIntegerField(default=0)
    measures = models.JSONField(default=dict, help_text="Of each fold so far; averaged once finished.")
    finished_at = models.DateTimeField(null=True)


class PredictionRequest(models.Model):
    """New files on their way to a worker, and for an hour the answer. It is never read as a score."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="prediction_requests")
    key = models.CharField(max_length=20, unique=True, default=new_code)
    created_at = models.DateTimeField(auto_now_add=True)
    files = models.JSONField(help_text="Names in storage by modality. The files go once they are read.")
    answer = models.JSONField(null=True)
