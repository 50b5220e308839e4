"""One lock for each study, which makes its writes happen one after another on both databases."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from annotation import rows
from annotation.errors import Missing
from annotation.models import Rater, Study

# SQLite waits for its write lock by sleeping and trying again. Threads queue here instead, which is
# fair and wastes no time.
_sqlite_queue = threading.RLock()
_LOCK = "SELECT 1 FROM annotation_study WHERE id = %s FOR NO KEY UPDATE"


@contextmanager
def locked(study: Study) -> Iterator[None]:
    """A transaction in which nobody else changes the study's answers, pools or instances."""
    database = connections[DEFAULT_DB_ALIAS]
    # Inside a transaction the write lock is already ours, and queueing behind its waiters would deadlock.
    queue = database.vendor == "sqlite" and not database.in_atomic_block
    with _sqlite_queue if queue else nullcontext(), transaction.atomic():
        if database.features.has_select_for_no_key_update and not rows.run(_LOCK, [study.pk]):
            raise Missing("This study has been erased.")
        yield


@contextmanager
def locked_rater(rater: Rater) -> Iterator[None]:
    """`locked`, with the rater read again: another request of theirs may have had the lock first."""
    with locked(rater.study):
        current = rows.select(Rater, "t.id = %s", [rater.pk])
        if not current:
            raise Missing("This participation has been withdrawn.")
        for field in Rater._meta.concrete_fields:
            setattr(rater, field.attname, getattr(current[0], field.attname))
        yield
