"""One lock for each study, which makes its writes happen one after another on both databases."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from django.db import connection, transaction

from annotation.errors import Missing
from annotation.models import Rater, Study

# SQLite waits for its write lock by sleeping and trying again. Threads queue here instead, which is
# fair and wastes no time.
_sqlite_queue = threading.RLock()


@contextmanager
def locked(study: Study) -> Iterator[None]:
    """A transaction in which nobody else changes the study's answers, pools or instances."""
    # Inside a transaction the write lock is already ours, and queueing behind its waiters would deadlock.
    queue = connection.vendor == "sqlite" and not connection.in_atomic_block
    with _sqlite_queue if queue else nullcontext(), transaction.atomic():
        if connection.features.has_select_for_no_key_update:
            with connection.cursor() as cursor:
                cursor.execute("SELECT 1 FROM annotation_study WHERE id = %s FOR NO KEY UPDATE", [study.pk])
                if cursor.fetchone() is None:
                    raise Missing("This study has been erased.")
        yield


_CHANGING = ("batches_done", "block", "block_ends_at", "excluded", "finished_at")


@contextmanager
def locked_rater(rater: Rater) -> Iterator[None]:
    """`locked`, with the rater read again: another request of theirs may have had the lock first."""
    with locked(rater.study):
        row = Rater.objects.filter(pk=rater.pk).values_list(*_CHANGING).first()
        if row is None:
            raise Missing("This participation has been withdrawn.")
        for field, value in zip(_CHANGING, row, strict=True):
            setattr(rater, field, value)
        yield
