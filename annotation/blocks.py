"""A rater's way through the tasks: one block after another, up to their cap."""

from collections.abc import Sequence
from math import ceil
from typing import TypeVar

from annotation import rows, scheduling
from annotation.models import Pool, Rater
from annotation.tasks import TASKS

Item = TypeVar("Item")


def batch_cap(rater: Rater) -> int | None:
    return (rater.group and rater.group.batches_per_rater) or rater.study.batches_per_rater


def pools_of(rater: Rater) -> list[Pool]:
    """The pools in which this rater works, in the order of their blocks."""
    group_pools = rows.select(Pool, "t.group_id = %s", [rater.group_id])
    pool_of = {pool.task: pool for pool in group_pools if not pool.scores_imported}
    tasks = [task for task in rater.study.tasks or TASKS if task in pool_of]
    if not rater.study.one_task_per_rater:
        tasks = scheduling.task_order(tasks, rater.turn)
    elif rater.block:
        tasks = [task for task in tasks if task == rater.block]
    elif tasks:
        tasks = _starting_at(tasks, rater.turn % len(tasks))
    return [pool_of[task] for task in tasks]


def search_order(rater: Rater, pools: Sequence[Pool]) -> list[Pool]:
    """Where to look for the next batch: the current block, the later ones, and only then the earlier."""
    tasks = [pool.task for pool in pools]
    start = tasks.index(rater.block) + _block_is_over(rater) if rater.block in tasks else 0
    return _starting_at(list(pools), start)


def enter(rater: Rater, pool: Pool, pools: Sequence[Pool]) -> None:
    """Note that the rater works in this pool now. What is left of a cap is shared among the blocks ahead."""
    if pool.task == rater.block and not _block_is_over(rater):
        return
    cap = batch_cap(rater)
    rater.block, rater.block_ends_at = pool.task, None
    if cap is not None and not rater.study.one_task_per_rater:
        ahead = len(pools) - pools.index(pool)
        rater.block_ends_at = rater.batches_done + ceil((cap - rater.batches_done) / ahead)
    rater.save(update_fields=["block", "block_ends_at"])


def expected_batches(rater: Rater, pools: Sequence[Pool]) -> int:
    """The most that this rater can be asked for. Others may fill the quotas before that."""
    counts = [ceil(pool.size / rater.study.batch_size) for pool in pools]
    most = max(counts, default=0) if rater.study.one_task_per_rater else sum(counts)
    return min(most, batch_cap(rater) or most)


def _block_is_over(rater: Rater) -> bool:
    return rater.block_ends_at is not None and rater.batches_done >= rater.block_ends_at


def _starting_at(items: list[Item], start: int) -> list[Item]:
    return items[start:] + items[:start]
