"""Exports that are made in the background and kept for download."""

import shutil
from collections.abc import Collection, Iterable
from functools import partial
from typing import NamedTuple

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.errors import Conflict
from annotation.jobs import leases
from annotation.jobs.models import Job
from annotation.jobs.status import unfinished_jobs
from annotation.locking import locked
from annotation.models import Study
from annotation.staff import audit
from exports.extras import EXTRAS, check_extras
from exports.jobs import EXPORT
from exports.models import Export

KEPT = 10


class Status(NamedTuple):
    """`state` is the export's own, or "running" or "failed" while it waits for a job that is so."""

    export: Export
    job: Job | None
    state: str


def list_exports(study: Study) -> list[Status]:
    jobs = _jobs(study.pk)
    return [_status(export, jobs) for export in study.exports.all()]


def status_of(export: Export) -> Status:
    return _status(export, _jobs(export.study_id))


def _jobs(study_id: int) -> dict[int, Job]:
    return {int(job.subject): job for job in unfinished_jobs(study_id).filter(kind=EXPORT.name)}


def _status(export: Export, jobs: dict[int, Job]) -> Status:
    job = jobs.get(export.pk) if export.state == Export.State.WAITING else None
    return Status(export, job, job.state if job else export.state)


def request_export(study: Study, user: User, extras: Collection[str]) -> Export:
    """Asking again for one that has not been started gives the same one; a failed one is tried again."""
    check_extras(extras)
    extras = [name for name in EXTRAS if name in extras]
    with locked(study):
        for export, job, state in list_exports(study):
            if export.extras == extras and state in (Job.State.WAITING, Job.State.FAILED):
                if job and state == Job.State.FAILED:
                    leases.retry(job)
                return export
        export = study.exports.create(extras=extras, requested_by=user.username)
        audit.record(study, user, "Exported the dataset", ", ".join(extras))
        _discard(study.exports.all()[KEPT:])
    return export


def download_path(export: Export, user: User) -> str:
    if export.state == Export.State.WAITING:
        raise Conflict("This export is not ready yet.")
    if export.state == Export.State.ERASED:
        raise Conflict("This export was deleted because a rater or an instance was erased. Make a new one.")
    if not default_storage.exists(export.file):
        Export.objects.filter(pk=export.pk, state=Export.State.READY).update(state=Export.State.WAITING)
        raise Conflict("This export's file is gone, so it is being made again from the study as it is now.")
    audit.record(export.study, user, "Downloaded an export", f"number {export.pk}")
    return default_storage.path(export.file)


def delete_export(export: Export, user: User) -> None:
    with locked(export.study):
        audit.record(export.study, user, "Deleted an export", f"number {export.pk}")
        _discard([export])


def _discard(exports: Iterable[Export]) -> None:
    for export in exports:
        delete_files(export)
        export.delete()


def delete_files(export: Export) -> None:
    """Also the draft of a job that is under way, or that was killed."""
    transaction.on_commit(partial(shutil.rmtree, default_storage.path(export.folder), ignore_errors=True))
