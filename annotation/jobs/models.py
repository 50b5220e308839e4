"""What is being recomputed, and who is there to do it. These rows can be lost without harm."""

from django.db import models
from django.utils import timezone

from annotation.jobs.kinds import job_kinds


class Job(models.Model):
    """The recomputation of one result. The row is used again each time the result goes stale."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    kind = models.CharField(max_length=50)
    study = models.ForeignKey("annotation.Study", models.CASCADE, related_name="jobs")
    subject = models.TextField(blank=True)
    revision = models.TextField(blank=True)
    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    attempts = models.PositiveSmallIntegerField(default=0)
    error = models.TextField(blank=True)
    due_at = models.DateTimeField(default=timezone.now)

    worker = models.TextField(blank=True)
    lease = models.UUIDField(null=True)
    leased_until = models.DateTimeField(null=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    done = models.PositiveBigIntegerField(default=0)
    total = models.PositiveBigIntegerField(default=0)
    note = models.TextField(blank=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("study", "kind", "subject"), name="one_job_per_result"),
        )

    def __str__(self) -> str:
        return f"{self.kind} {self.subject}".strip() + f" of study {self.study_id}"

    @property
    def title(self) -> str:
        kind = job_kinds().get(self.kind)
        return kind.title if kind else self.kind


class Heartbeat(models.Model):
    """The last sign of life of a worker on one queue, or of the scheduler."""

    name = models.TextField()
    role = models.CharField(max_length=10)
    seen_at = models.DateTimeField()
    trouble = models.TextField(blank=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("name", "role"), name="one_heartbeat"),)
