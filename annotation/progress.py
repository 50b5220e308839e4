"""How far a study, or one rater, has come."""

from collections import Counter
from dataclasses import dataclass
from math import ceil

from django.db.models import Count, Sum
from django.db.models.functions import Least

from annotation import blocks, scheduling
from annotation.models import Batch, Coverage, Pool, Rater, Study
from annotation.tasks import TASKS


@dataclass(frozen=True)
class PoolProgress:
    """`wanted` is instances times the quota, and `done` how much of that is answered."""

    pool: Pool
    wanted: int
    done: int
    batches: int
    held: int

    @property
    def share(self) -> float:
        if self.pool.scores_imported:
            return 1.0
        return self.done / self.wanted if self.wanted else 0.0

    @property
    def bridges_due(self) -> int:
        """About how many batches must still join late instances to the rest. They may need new raters."""
        return ceil(max(self.pool.anchoring_due, 0) / scheduling.smaller_side(self.pool.study.batch_size))

    @property
    def complete(self) -> bool:
        return self.pool.scores_imported or (self.done >= self.wanted and not self.bridges_due)


def pool_progress(study: Study) -> list[PoolProgress]:
    """One entry for each group and task, in a number of queries that does not grow with the study."""
    quota = study.raters_per_instance
    pools = list(study.pools.select_related("group"))
    pools.sort(key=lambda pool: (pool.group_id, list(TASKS).index(pool.task)))
    tallies = Coverage.objects.filter(pool__in=pools)
    done = dict(tallies.values_list("pool").annotate(done=Sum(Least("taken", quota))))
    batches = Batch.objects.filter(pool__in=pools)
    answered = dict(batches.filter(state=Batch.State.ANSWERED).values_list("pool").annotate(Count("id")))

    # The tallies count what raters hold, which is not done yet.
    held = list(batches.filter(state=Batch.State.HELD, rater__excluded=False))
    holders = Counter((batch.pool_id, instance) for batch in held for instance in batch.instance_ids)
    touched = tallies.filter(instance__in={instance for _, instance in holders})
    for pool_id, instance, taken in touched.values_list("pool", "instance", "taken"):
        done[pool_id] -= min(taken, quota) - min(taken - holders[pool_id, instance], quota)
    holding = Counter(batch.pool_id for batch in held)
    return [
        PoolProgress(
            pool, pool.size * quota, done.get(pool.pk, 0), answered.get(pool.pk, 0), holding[pool.pk]
        )
        for pool in pools
    ]


def rater_progress(rater: Rater) -> tuple[int, int]:
    """The batches that they have ranked, and the most that they can be asked for."""
    pools = blocks.pools_of(rater)
    return rater.batches_done, max(blocks.expected_batches(rater, pools), rater.batches_done)
