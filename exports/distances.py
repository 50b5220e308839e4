"""The distance between tasks: equation 3 of Nguyen et al. (2012)."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from exports.moment import main_scale
from scoring.estimators.arrays import correlation
from scoring.results import PoolScores


class Distance(NamedTuple):
    group: str
    first: str
    second: str
    instances: int
    distance: float
    correlation: float


def task_distances(results: Sequence[PoolScores]) -> list[Distance]:
    """For every two tasks of a group, over the instances that are on the main scale of both."""
    mains = [(result.pool, main_scale(result)) for result in results]
    found = []
    for (pool, ours), (other, theirs) in combinations(mains, 2):
        if pool.group_id != other.group_id:
            continue
        shared, here, there = np.intersect1d(ours["instance"], theirs["instance"], True, return_indices=True)
        if len(shared) > 1:
            first, second = ours["score"][here], theirs["score"][there]
            measures = (float(abs(first - second).mean()), correlation(first, second))
            found.append(Distance(pool.group.name, pool.task, other.task, len(shared), *measures))
    return found
