"""The people or things that are judged, and their files."""

from django.db import models

from annotation.models.studies import Group, Study
from annotation.tasks import MODALITIES
from annotation.tokens import new_code


class Instance(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="instances")
    name = models.CharField(max_length=200, help_text="The researcher's own id.")
    key = models.CharField(max_length=20, unique=True, default=new_code, help_text="What browsers see.")
    group = models.ForeignKey(Group, models.RESTRICT, null=True, blank=True, related_name="instances")
    person = models.CharField(max_length=200, blank=True, help_text="Shared by one person's instances.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["study", "name"], name="instance_name_once")]


class Stimulus(models.Model):
    """One modality of an instance. Its files are names in the default storage, under `STUDY_ID/`."""

    instance = models.ForeignKey(Instance, models.CASCADE, related_name="stimuli", db_index=False)
    modality = models.CharField(max_length=8, choices=[(name, name) for name in MODALITIES])
    source_name = models.CharField(max_length=500, help_text="The file's name as the researcher gave it.")
    original = models.CharField(max_length=200)
    original_sha256 = models.CharField(max_length=64)
    # What rankers, labellers and features all get.
    file = models.CharField(max_length=200)
    sha256 = models.CharField(max_length=64)
    # An outfit with the face hidden, shown in the dressing-only task.
    masked_file = models.CharField(max_length=200, blank=True)
    # How the file was made: its size or length, crop, cut, gain and source.
    details = models.JSONField(default=dict)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["instance", "modality"], name="modality_once")]

    @property
    def stored_files(self) -> list[str]:
        return [name for name in (self.original, self.file, self.masked_file) if name]
