"""Making a new batch for a rater out of one pool. Call inside `locked`."""

from collections import Counter

import numpy as np
from django.utils import timezone

from annotation import coverage, placement, pools, rows, scheduling
from annotation.leases import expiry
from annotation.models import Batch, Pool, Rater, Sighting
from annotation.models.studies import Status
from annotation.scheduling import Candidate, Choice

_rng = np.random.default_rng()


def deal(pool: Pool, rater: Rater) -> Batch | None:
    """A new batch, or None if this pool has no work for this rater now."""
    choice = _choose(pool, rater, _unseen(pool, rater), pool.anchoring_due)
    if choice is None and _find_more_work(pool, rater):
        choice = _choose(pool, rater, _unseen(pool, rater), pool.anchoring_due)
    if choice is None:
        return None
    cards = placement.place(choice.cards, rater.study.batch_size, _rng)
    coverage.hand_out(pool, rater.pk, cards)
    coverage.count_anchoring(pool.pk, choice.anchoring)
    now = timezone.now()
    batch = Batch(
        pool=pool,
        rater=rater,
        cards=[card.instance for card in cards],
        anchoring=choice.anchoring,
        issued_at=now,
        expires_at=expiry(rater.study, now),
    )
    return rows.insert(batch)


def has_work(pool: Pool, rater: Rater) -> bool:
    return _choose(pool, rater, _unseen(pool, rater), pool.anchoring_due) is not None


def may_free_up(pool: Pool, rater: Rater) -> bool:
    """Whether the rater would have work here if the pool were open and others gave up what they hold."""
    if pool.status == Status.CLOSED:
        return False
    held = list(pool.batches.filter(state=Batch.State.HELD, rater__excluded=False))
    holders = Counter(instance for batch in held for instance in batch.instance_ids)
    seen = Sighting.objects.filter(rater=rater, pool=pool, instance__in=holders).values("instance")
    freed = pool.coverage.filter(instance__in=holders).exclude(instance__in=seen)
    unseen = [card for card in _unseen(pool, rater) if card.instance not in holders] + [
        Candidate(instance, taken - holders[instance], late)
        for instance, taken, late in freed.values_list("instance", "taken", "late")
    ]
    return (
        _choose(pool, rater, unseen, pool.anchoring_due + sum(batch.anchoring for batch in held)) is not None
    )


def _unseen(pool: Pool, rater: Rater) -> list[Candidate]:
    return coverage.least_covered_unseen(pool, rater.pk, scheduling.lookahead(rater.study.batch_size))


def _choose(pool: Pool, rater: Rater, unseen: list[Candidate], anchoring_due: int) -> Choice | None:
    late_share = coverage.late_share(pool, rater.pk) if anchoring_due > 0 else None
    return scheduling.choose(unseen, rater.study.batch_size, rater.study.raters_per_instance, late_share)


def _find_more_work(pool: Pool, rater: Rater) -> bool:
    if coverage.batch_leases.release_overdue(pool.batches.all()):
        pool.refresh_from_db(fields=["anchoring_due"])
        return True
    return pools.plan_last_bridges(rater.study, pool)
