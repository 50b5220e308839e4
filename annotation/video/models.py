"""Videos, the candidates found in them, and the curator's picks. Files are names in the default storage."""

from django.db import models

from annotation.tasks import MODALITIES

MIN_WIDTH = 360


class Video(models.Model):
    """The footage itself is kept only until it has been scanned."""

    class State(models.TextChoices):
        WAITING = "waiting"
        READY = "ready"
        FAILED = "failed"

    study = models.ForeignKey("annotation.Study", models.CASCADE, related_name="videos")
    name = models.CharField(max_length=255)
    state = models.CharField(max_length=7, choices=State, default=State.WAITING)
    # Why it failed or, if it is ready, what was wrong with it all the same.
    problem = models.TextField(blank=True)
    upload = models.CharField(max_length=200, blank=True)
    min_width = models.PositiveIntegerField(default=MIN_WIDTH)
    sha256 = models.CharField(max_length=64, blank=True)
    width = models.PositiveIntegerField(default=0)
    height = models.PositiveIntegerField(default=0)
    seconds = models.FloatField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]


class Pick(models.Model):
    """A curator's choice for one instance. It waits until it has that `instance`, or a `problem`."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="picks")
    name = models.CharField(max_length=200)
    group = models.CharField(max_length=100, blank=True)
    person = models.CharField(max_length=200, blank=True)
    # For each modality: {"candidate": its number, "edges": the crop or the cut}.
    choices = models.JSONField()
    instance = models.ForeignKey("annotation.Instance", models.CASCADE, null=True, related_name="picks")
    problem = models.TextField(blank=True)
    notes = models.JSONField(default=list)

    class Meta:
        ordering = ["id"]


class Candidate(models.Model):
    """A stored `annotation.video.scanning.Finding`."""

    video = models.ForeignKey(Video, models.CASCADE, related_name="candidates")
    modality = models.CharField(max_length=8, choices=[(name, name) for name in MODALITIES])
    time = models.FloatField(help_text="Of the chosen frame, or the middle of a voice, in seconds.")
    start = models.FloatField(help_text="Of the run of frames, or of the stretch of speech.")
    end = models.FloatField()
    proposal = models.JSONField(
        help_text="Left, top, right, bottom in the frame; for a voice, start and end."
    )
    extent = models.JSONField(help_text="The part of the frame or the sound track that the file holds.")
    file = models.CharField(max_length=200)
    preview = models.CharField(max_length=200)

    class Meta:
        ordering = ["time", "id"]
