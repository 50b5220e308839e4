"""What the staff are told about background work."""

from django.db.models import QuerySet

from annotation.jobs import presence
from annotation.jobs.models import Job

WHEN_SILENT = {
    presence.SCHEDULER: "The scheduler is not running, so no result is being brought up to date.",
    "scoring": "No scoring worker is running, so scores are not being brought up to date.",
    "slow": "No worker for slow jobs is running, so uploads, features, models and exports wait.",
}


def unfinished_jobs(study_id: int) -> QuerySet[Job]:
    """The study's waiting, running and failed jobs, oldest first."""
    return Job.objects.filter(study_id=study_id).exclude(state=Job.State.DONE).order_by("pk")


def outages() -> list[str]:
    """A sentence for each part of the machinery that is silent or in trouble; none if all is well."""
    beats = list(presence.alive())
    heard = {beat.role for beat in beats}
    silent = [sentence for role, sentence in WHEN_SILENT.items() if role not in heard]
    return silent + sorted({beat.trouble for beat in beats if beat.trouble})
