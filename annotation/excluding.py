"""Leaving a rater's answers out of the results, reversibly."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db.models import Sum

from annotation import coverage, pools, signals
from annotation.locking import locked_rater
from annotation.models import Batch, Pool, Rater


def set_excluded(rater: Rater, excluded: bool, reason: str = "") -> None:
    """The answers stay stored. Their share of the quotas opens again, and the scores follow."""
    with locked_rater(rater):
        changed = rater.excluded != excluded
        with recounting(rater):
            rater.excluded = excluded
            rater.exclusion_reason = reason[:500] if excluded else ""
            rater.save(update_fields=["excluded", "exclusion_reason"])
        if changed:
            signals.exclusion_changed.send(Rater, rater=rater)


@contextmanager
def recounting(rater: Rater) -> Iterator[None]:
    """Around a change to whether this rater's answers count: brings the tallies of their pools in step."""
    coverage.batch_leases.release(rater.batches.all())
    rater_id = rater.pk
    touched = list(Pool.objects.filter(pk__in=rater.batches.values("pool")))
    before = _anchoring(rater_id)
    yield
    after = _anchoring(rater_id)
    for pool in touched:
        coverage.count_anchoring(pool.pk, after.get(pool.pk, 0) - before.get(pool.pk, 0))
        pools.recount(pool)


def _anchoring(rater_id: int) -> dict[int, int]:
    counted = Batch.objects.filter(rater=rater_id, rater__excluded=False, state=Batch.State.ANSWERED)
    return dict(counted.values_list("pool").annotate(Sum("anchoring")))
