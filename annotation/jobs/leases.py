"""A job's way from waiting to done or failed. Each step is one conditional UPDATE."""

from datetime import timedelta
from uuid import uuid4

from django.db.models import F, QuerySet
from django.utils import timezone

from annotation.jobs.kinds import kinds_in
from annotation.jobs.models import Job

LEASE = timedelta(seconds=20)
MAX_ATTEMPTS = 3
RETRY_PAUSE = timedelta(seconds=2)


def due_jobs(queue: str) -> QuerySet[Job]:
    return Job.objects.filter(state=Job.State.WAITING, kind__in=kinds_in(queue), due_at__lte=timezone.now())


def claim_next(queue: str, worker: str) -> Job | None:
    """Lease the job that has waited longest, urgent kinds first."""
    kinds = kinds_in(queue)
    in_turn = sorted(due_jobs(queue), key=lambda job: (not kinds[job.kind].urgent, job.due_at))
    return next((job for job in in_turn if claim(job, worker)), None)


def claim(job: Job, worker: str) -> bool:
    """Lease `job`, unless another worker has had it since it was read."""
    now = timezone.now()
    changes = {
        "state": Job.State.RUNNING,
        "attempts": job.attempts + 1,
        "worker": worker,
        "lease": uuid4(),
        "leased_until": now + LEASE,
        "started_at": now,
        "done": 0,
        "total": 0,
        "note": "",
    }
    if not Job.objects.filter(pk=job.pk, state=Job.State.WAITING, lease=job.lease).update(**changes):
        return False
    vars(job).update(changes)
    return True


def renew(job: Job) -> bool:
    """Extend the lease and publish the job's progress. False if the lease has been lost."""
    until = timezone.now() + LEASE
    return bool(_held(job).update(leased_until=until, done=job.done, total=job.total, note=job.note))


def finish(job: Job, rest: timedelta) -> None:
    _release(job, Job.State.DONE, rest, attempts=0, error="")


def fail(job: Job, error: str, *, for_good: bool = False) -> None:
    """Record the error, and try again later unless the attempts are spent."""
    spent = for_good or job.attempts >= MAX_ATTEMPTS
    state = Job.State.FAILED if spent else Job.State.WAITING
    _release(job, state, RETRY_PAUSE * job.attempts, error=error)


def hand_back(job: Job, error: str = "") -> None:
    """Return a job that was stopped through no fault of its own. The attempt does not count."""
    _release(job, Job.State.WAITING, RETRY_PAUSE, attempts=F("attempts") - 1, error=error)


def fail_abandoned(job: Job) -> None:
    fail(job, "The worker died or stopped answering. It may have run out of memory.")


def retry(job: Job) -> None:
    """Give a failed job a new set of attempts."""
    Job.objects.filter(pk=job.pk, state=Job.State.FAILED).update(
        state=Job.State.WAITING, attempts=0, error="", due_at=timezone.now()
    )


def _held(job: Job) -> QuerySet[Job]:
    return Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, lease=job.lease)


def _release(job: Job, state: Job.State, pause: timedelta, **changes: object) -> None:
    now = timezone.now()
    _held(job).update(state=state, due_at=now + pause, finished_at=now, revision=job.revision, **changes)
