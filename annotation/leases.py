"""Holding work for a rater, for rankings and labels alike. Call inside `locked`."""

from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Generic, TypeVar

from django.db.models import QuerySet
from django.utils import timezone

from annotation import rows
from annotation.models import Lease, Rater, Stimulus, Study

Work = TypeVar("Work", bound=Lease)
# Work other than ranking adds its own test of whether a rater was handed a stimulus.
handed_checks: list[Callable[[Rater, Stimulus], bool]] = []


def expiry(study: Study, start: datetime) -> datetime:
    return start + timedelta(minutes=study.lease_minutes)


class Leases(Generic[Work]):
    """The life of one kind of work. `count(work, change)` keeps that kind's tallies in step."""

    def __init__(self, count: Callable[[Work, int], None]) -> None:
        self._count = count

    def renew(self, work: Work, study: Study) -> None:
        """Hold it again for a rater who came back, even if it had returned to the pool."""
        work.expires_at = expiry(study, timezone.now())
        self._move(work, Lease.State.HELD)

    def answer(self, work: Work) -> None:
        """Mark it answered. A late answer is kept and counts again, which is why quotas are minimums."""
        self._move(work, Lease.State.ANSWERED)

    def release(self, work: QuerySet[Work]) -> int:
        """Return what is still held to the pool, and say how many that was."""
        held = list(work.filter(state=Lease.State.HELD))
        for lease in held:
            self._move(lease, Lease.State.RELEASED)
        return len(held)

    def release_overdue(self, work: QuerySet[Work]) -> int:
        return self.release(work.filter(expires_at__lte=timezone.now()))

    def _move(self, work: Work, state: Lease.State) -> None:
        change = (state != Lease.State.RELEASED) - (work.state != Lease.State.RELEASED)
        work.state = state
        rows.update(work, "state", "expires_at")
        if change:
            self._count(work, change)
