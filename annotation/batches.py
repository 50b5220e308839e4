"""The rater's cycle: take a ranking in, hand the next batch out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from django.utils import timezone

from annotation import blocks, dealing, rows
from annotation.coverage import batch_leases
from annotation.errors import Conflict, Missing, Refusal
from annotation.locking import locked_rater
from annotation.models import Batch, Pool, Ranking, Rater
from annotation.models.studies import Status


@dataclass(frozen=True)
class Turn:
    """A batch with its instances' keys in the order of the cards, or the reason why there is none."""

    batch: Batch | None
    keys: list[str]
    reason: Literal["done", "wait"] | None
    done: int
    total: int


def next_batch(rater: Rater) -> Turn:
    """The rater's open batch if they have one, or else a new one."""
    with locked_rater(rater):
        return _next_turn(rater)


def submit_ranking(
    rater: Rater, batch_id: int, keys: Sequence[str], times: Sequence[int] | None = None
) -> Turn:
    """Store a ranking, best first, and move on. Sending the same ranking again is harmless."""
    with locked_rater(rater):
        found = rows.select(Batch, "t.id = %s AND t.rater_id = %s", [min(batch_id, 2**63 - 1), rater.pk])
        if not found:
            raise Missing("You have no such batch.")
        batch = found[0]
        order, times = _read_answer(batch, keys, times)
        if batch.state != Batch.State.ANSWERED:
            _store(rater, batch, order, times)
        elif batch.ranking.order != order:
            raise Conflict("A different order is already stored for this batch.")
        return _next_turn(rater)


def following_batch(rater: Rater, batch_id: int) -> Turn:
    """The turn that will follow this batch, handed out early so that a page can load its media meanwhile."""
    with locked_rater(rater):
        # Only the first counts, so nobody holds more than two.
        if batch_id not in [batch.pk for batch in _unanswered(rater, blocks.pools_of(rater))[:1]]:
            return _next_turn(rater)
        # Not saved: caps, blocks and attention checks must see the count as it will be.
        rater.batches_done += 1
        return _next_turn(rater, after=batch_id)


def has_work(rater: Rater) -> bool:
    """Whether the rater would get a batch now. Hands nothing out."""
    if _has_ended(rater) or not rater.study.hands_out_work:
        return False
    pools = [pool for pool in blocks.pools_of(rater) if pool.status == Status.OPEN]
    return bool(_unanswered(rater, pools)) or any(dealing.has_work(pool, rater) for pool in pools)


def _has_ended(rater: Rater) -> bool:
    cap = blocks.batch_cap(rater)
    return (
        rater.excluded
        or rater.study.status == Status.CLOSED
        or (cap is not None and rater.batches_done >= cap)
    )


def _keys(batch: Batch) -> list[str]:
    ids = batch.instance_ids
    sql = f'SELECT id, "key" FROM annotation_instance WHERE id IN ({rows.slots(ids) or "NULL"})'
    key_of = dict(rows.run(sql, ids))
    return [key_of[instance_id] for instance_id in ids]


def _read_answer(
    batch: Batch, keys: Sequence[str], times: Sequence[int] | None
) -> tuple[list[int], list[int] | None]:
    id_of = dict(zip(_keys(batch), batch.instance_ids, strict=True))
    kept = [rank for rank, key in enumerate(keys) if key in id_of]
    # The rater may have been looking at cards that were erased meanwhile.
    erased = batch.cards.count(None)
    if len(set(keys)) < len(keys) or len(kept) < len(id_of) or len(keys) - len(kept) > erased:
        raise Refusal("The order must hold each of the batch's items exactly once.")
    if times is not None and len(times) != len(keys):
        raise Refusal("Give one time for each item of the order, or no times.")
    return [id_of[keys[rank]] for rank in kept], None if times is None else [times[rank] for rank in kept]


def _store(rater: Rater, batch: Batch, order: list[int], times: Sequence[int] | None) -> None:
    now = timezone.now()
    rows.insert(Ranking(batch=batch, order=order, times=times, created_at=now))
    batch_leases.answer(batch)
    rows.run("UPDATE annotation_pool SET revision = revision + 1 WHERE id = %s", [batch.pool_id])
    rater.batches_done += 1
    rater.active_at = now
    rows.update(rater, "batches_done", "active_at")


def _next_turn(rater: Rater, after: int | None = None) -> Turn:
    done = rater.batches_done
    if _has_ended(rater):
        return Turn(None, [], "done", done, done)
    pools = blocks.pools_of(rater)
    total = max(blocks.expected_batches(rater, pools), done + 1)
    unanswered = [batch for batch in _unanswered(rater, pools) if batch.pk != after]
    batch = _find_batch(rater, pools, unanswered) if rater.study.hands_out_work else None
    if batch is not None:
        return Turn(batch, _keys(batch), None, done, total)
    if unanswered or any(dealing.may_free_up(pool, rater) for pool in pools):
        return Turn(None, [], "wait", done, total)
    return Turn(None, [], "done", done, done)


def _unanswered(rater: Rater, pools: list[Pool]) -> list[Batch]:
    """What was handed to the rater and can still be ranked, the batch that they hold first."""
    pool_of = {pool.pk: pool for pool in pools if pool.status != Status.CLOSED}
    batches = rows.select(Batch, "t.rater_id = %s AND t.state IN ('held', 'released')", [rater.pk])
    batches.sort(key=lambda batch: (batch.state != Batch.State.HELD, batch.pk))
    rankable = [batch for batch in batches if batch.pool_id in pool_of and len(batch.instance_ids) > 1]
    for batch in rankable:
        batch.pool = pool_of[batch.pool_id]
    return rankable


def _find_batch(rater: Rater, pools: list[Pool], unanswered: list[Batch]) -> Batch | None:
    # The same batch again, even after its lease ran out: their browser may hold clicks on it.
    for earlier in unanswered:
        if earlier.pool.status == Status.OPEN:
            batch_leases.renew(earlier, rater.study)
            return earlier
    for pool in blocks.search_order(rater, pools):
        if pool.status == Status.OPEN and (batch := dealing.deal(pool, rater)):
            blocks.enter(rater, pool, pools)
            return batch
    return None
