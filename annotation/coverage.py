"""The tallies behind scheduling. Plain SQL, because these statements run for every batch."""

import random
from collections.abc import Sequence

from django.db.models import Count, F, Q

from annotation import rows
from annotation.leases import Leases
from annotation.models import Batch, Coverage, Pool, Sighting
from annotation.scheduling import Candidate

# Walks the index `least_covered`, so its cost does not depend on the size of the pool.
_LEAST_COVERED = """
    SELECT instance_id, taken, positions FROM annotation_coverage c
    WHERE pool_id = %s AND late = %s AND NOT EXISTS (
        SELECT 1 FROM annotation_sighting s
        WHERE s.rater_id = %s AND s.pool_id = c.pool_id AND s.instance_id = c.instance_id LIMIT 1 OFFSET 0)
    ORDER BY taken, shuffle LIMIT %s
"""


def new_shuffle() -> int:
    return random.getrandbits(31)


def least_covered_unseen(pool: Pool, rater_id: int, limit: int) -> list[Candidate]:
    """Up to `limit` late instances and as many others, least covered first and at random among equals."""
    found: list[Candidate] = []
    for late in (True, False) if pool.late_count else (False,):
        unseen = rows.run(_LEAST_COVERED, [pool.pk, late, rater_id, limit])
        found += [Candidate(instance, taken, late, bytes(positions)) for instance, taken, positions in unseen]
    if pool.late_count:
        random.shuffle(found)
    return found


def late_share(pool: Pool, rater_id: int) -> float:
    """The late instances' share of all that the rater has not seen."""
    seen = Sighting.objects.filter(rater=rater_id, pool=pool).values("instance")
    counts = pool.coverage.filter(instance__in=seen).aggregate(
        all=Count("id"), late=Count("id", filter=Q(late=True))
    )
    return float(pool.late_count - counts["late"]) / max(pool.size - int(counts["all"]), 1)


def hand_out(pool: Pool, rater_id: int, cards: Sequence[Candidate]) -> None:
    """Count the cards as taken, and as seen by this rater."""
    ids = [card.instance for card in cards]
    by_instance = f"CASE instance_id {'WHEN %s THEN %s ' * len(cards)} END"
    rows.run(
        f"UPDATE annotation_coverage SET taken = taken + 1, shuffle = {by_instance},"
        f" positions = {by_instance} WHERE pool_id = %s AND instance_id IN ({rows.slots(ids)})",
        [
            *(value for card in cards for value in (card.instance, new_shuffle())),
            *(value for card in cards for value in (card.instance, card.positions)),
            pool.pk,
            *ids,
        ],
    )
    rows.run(
        "INSERT INTO annotation_sighting (rater_id, pool_id, instance_id)"
        f" VALUES {rows.slots(ids, '(%s, %s, %s)')}",
        [value for instance in ids for value in (rater_id, pool.pk, instance)],
    )


def _count_batch(batch: Batch, change: int) -> None:
    """Take a batch that was handed out earlier off the tallies (-1), or put it back (+1)."""
    if batch.rater.excluded:
        return
    if len(batch.instance_ids) > 1:
        tallies = Coverage.objects.filter(pool=batch.pool_id, instance__in=batch.instance_ids)
        tallies.update(taken=F("taken") + change)
    count_anchoring(batch.pool_id, change * batch.anchoring)


batch_leases = Leases(_count_batch)


def count_anchoring(pool_id: int, change: int) -> None:
    if change:
        Pool.objects.filter(pk=pool_id).update(anchoring_due=F("anchoring_due") - change)
