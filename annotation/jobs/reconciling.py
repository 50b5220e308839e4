"""Bringing the list of jobs into line with what is stale. It writes only where the two differ."""

from datetime import datetime, timedelta

from django.db import IntegrityError, transaction
from django.utils import timezone

from annotation.jobs import leases
from annotation.jobs.kinds import JobKind, Stale, kinds_in
from annotation.jobs.models import Job

KEEP_DONE = timedelta(hours=1)


def reconcile(queue: str) -> None:
    """Queue a job for each stale result, and take back the jobs whose lease has run out."""
    kinds = kinds_in(queue)
    now = timezone.now()
    # Jobs are read first, so that one which ends meanwhile is seen as running and left alone.
    jobs = {(job.kind, job.study_id, job.subject): job for job in Job.objects.filter(kind__in=kinds)}
    for job in jobs.values():
        if job.state == Job.State.RUNNING and job.leased_until and job.leased_until < now:
            leases.fail_abandoned(job)
    for kind in kinds.values():
        for stale in list(kind.stale()):
            if known := jobs.pop((kind.name, stale.study_id, stale.subject), None):
                _requeue(known, stale)
            else:
                _create(kind, stale)
    if needless := [job.pk for job in jobs.values() if _is_needless(job, now)]:
        Job.objects.filter(pk__in=needless).exclude(state=Job.State.RUNNING).delete()


def _create(kind: JobKind, stale: Stale) -> None:
    try:
        with transaction.atomic():
            Job.objects.create(
                kind=kind.name,
                study_id=stale.study_id,
                subject=stale.subject,
                revision=str(stale.revision),
            )
    except IntegrityError:
        pass  # Another scheduler was first, or the study has just been deleted.


def _requeue(job: Job, stale: Stale) -> None:
    moved_on = job.revision != str(stale.revision)
    if job.state == Job.State.DONE or (job.state == Job.State.FAILED and moved_on):
        Job.objects.filter(pk=job.pk, state=job.state, lease=job.lease).update(
            state=Job.State.WAITING, revision=str(stale.revision), attempts=0
        )


def _is_needless(job: Job, now: datetime) -> bool:
    """Whether to drop a job whose result is current, as it is after an export has refreshed it."""
    if job.state == Job.State.DONE:
        return job.due_at + KEEP_DONE < now
    return job.state != Job.State.RUNNING
