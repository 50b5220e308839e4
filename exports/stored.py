"""Exports that are made in the background and kept for download."""

import shutil
from collections.abc import Collection, Iterable
from functools import partial

from django.contrib.auth.models import User
from django.core.files.storage import default_storage
from django.db import transaction

from annotation.errors import Conflict
from annotation.jobs import leases
from annotation.jobs.models import Job
from annotation.locking import locked
from annotation.models import Study
from annotation.staff import audit
from exports.extras import EXTRAS, check_extras
from exports.jobs import EXPORT
from exports.models import Export

KEPT = 10


def request_export(study: Study, user: User, extras: Collection[str]) -> Export:
    """Asking again for one that has not been started gives the same one; a failed one is tried again."""
    check_extras(extras)
    extras = [name for name in EXTRAS if name in extras]
    with locked(study):
        jobs = jobs_by_export(study)
        for export in study.exports.filter(state=Export.State.WAITING):
            job = jobs.get(export.pk)
            if export.extras == extras and not (job and job.state == Job.State.RUNNING):
                if job and job.state == Job.State.FAILED:
                    leases.retry(job)
                return export
        export = study.exports.create(extras=extras, requested_by=user.username)
        audit.record(study, user, "Exported the dataset", ", ".join(extras))
        discard(study.exports.all()[KEPT:])
    return export


def jobs_by_export(study: Study) -> dict[int, Job]:
    return {int(job.subject): job for job in Job.objects.filter(study=study, kind=EXPORT.name)}


def download_path(export: Export, user: User) -> str:
    if export.state == Export.State.WAITING:
        raise Conflict("This export is not ready yet.")
    if export.state == Export.State.ERASED:
        raise Conflict("This export was deleted because a rater or an instance was erased. Make a new one.")
    audit.record(export.study, user, "Downloaded an export", f"number {export.pk}")
    return default_storage.path(export.file)


def delete_export(export: Export, user: User) -> None:
    with locked(export.study):
        audit.record(export.study, user, "Deleted an export", f"number {export.pk}")
        discard([export])


def discard(exports: Iterable[Export]) -> None:
    for export in exports:
        delete_files(export)
        export.delete()


def delete_files(export: Export) -> None:
    """Also the draft of a job that is under way, or that was killed."""
    transaction.on_commit(partial(shutil.rmtree, default_storage.path(export.folder), ignore_errors=True))
