from pathlib import Path

from django.core.files.storage import default_storage
from django.db import models


class Upload(models.Model):
    """Files that are added together or not at all. They wait in `folder` until then, to be mended."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        IMPORTING = "importing"
        REFUSED = "refused"
        DONE = "done"

    study = models.ForeignKey("annotation.Study", models.CASCADE, related_name="uploads")
    pictures_as = models.CharField(
        max_length=8,
        choices=[("face", "Faces"), ("dressing", "Outfits")],
        default="face",
        help_text="What pictures are when neither a folder nor a manifest says so.",
    )
    state = models.CharField(max_length=9, choices=State, default=State.RECEIVING)
    skip_bad = models.BooleanField(default=False, help_text="Add the rest even if something is refused.")
    tries = models.PositiveIntegerField(default=0)
    summary = models.TextField(blank=True)
    # Each is {"text", "file"}, where `file` is the uploaded file that the text is about, if any.
    problems = models.JSONField(default=list)
    notes = models.JSONField(default=list)
    created_at = models.DateTimeField(auto_now_add=True)

    @property
    def folder(self) -> Path:
        return Path(default_storage.path(f"{self.study_id}/uploads/{self.pk}"))
