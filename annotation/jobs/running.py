"""Doing the work of leased jobs."""

import errno
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic

from django.db import InterfaceError, OperationalError, close_old_connections
from django.utils.module_loading import import_string

from annotation.errors import Refusal
from annotation.jobs import leases
from annotation.jobs.kinds import JobKind, Progress, Stale, job_kinds, kinds_in, no_progress
from annotation.jobs.models import Job
from annotation.jobs.pulse import pulse

log = logging.getLogger(__name__)

NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class LeaseLost(Exception):
    """The job has been given to another worker, or its study has been deleted."""


def warm_up(queue: str) -> None:
    for kind in kinds_in(queue).values():
        if kind.warm_up:
            import_string(kind.warm_up)()


def run_due(queue: str, worker: str) -> None:
    """Work until the queue has nothing due."""
    while job := leases.claim_next(queue, worker):
        with _keeping_lease(job) as progress:
            run(job, progress)
        close_old_connections()


def run(job: Job, progress: Progress = no_progress) -> None:
    """Do a leased job and record how it ended. An unexpected error is recorded and raised."""
    kind = job_kinds()[job.kind]
    try:
        _bring_up_to_date(job, kind, progress)
    except LeaseLost:
        log.warning("Gave up %s: its lease was lost.", job)
    except Refusal as refusal:
        leases.fail(job, str(refusal), for_good=True)
    except Exception as error:
        text = f"{type(error).__name__}: {error}"
        if _is_outage(error):
            leases.hand_back(job, text)
        else:
            leases.fail(job, text)
        raise
    except (SystemExit, KeyboardInterrupt):
        leases.hand_back(job)
        raise
    else:
        leases.finish(job, rest=timedelta(seconds=kind.min_interval))


def _bring_up_to_date(job: Job, kind: JobKind, progress: Progress) -> None:
    stale = _still_stale(job, kind)
    if stale is None:
        return
    job.revision = str(stale.revision)
    import_string(kind.work)(stale, progress)
    if _still_stale(job, kind) == stale:
        # Counted as a failure, or it would run for ever.
        raise RuntimeError("The job ended but its result is still out of date.")


def _still_stale(job: Job, kind: JobKind) -> Stale | None:
    listed = {(stale.study_id, stale.subject): stale for stale in kind.stale()}
    return listed.get((job.study_id, job.subject))


def _is_outage(error: Exception) -> bool:
    """A lost database or a full disk must not use up the attempts: the work resumes unaided."""
    if isinstance(error, OSError):
        return error.errno in NO_ROOM
    if getattr(error.__cause__, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR:
        return False  # SQLite calls a faulty query an operational error too.
    return isinstance(error, OperationalError | InterfaceError)


@contextmanager
def _keeping_lease(job: Job) -> Iterator[Progress]:
    """Renew the lease from another thread: each second while there is progress to show."""
    held = True
    shown = (job.done, job.total, job.note)
    renewed_at = monotonic()

    def progress(done: int, total: int, note: str = "", /) -> None:
        if not held:
            raise LeaseLost
        job.done, job.total, job.note = done, total, note

    def renew() -> None:
        nonlocal held, shown, renewed_at
        latest = (job.done, job.total, job.note)
        if latest != shown or monotonic() - renewed_at > leases.LEASE.total_seconds() / 5:
            held, shown, renewed_at = leases.renew(job), latest, monotonic()

    with pulse(renew, seconds=1):
        yield progress
