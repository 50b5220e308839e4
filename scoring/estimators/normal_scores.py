"""Places in a batch as values on a normal scale."""

from functools import cache
from statistics import NormalDist

import numpy as np

from scoring.estimators.arrays import Floats
from scoring.estimators.rankings import Rankings


def normal_scores(rankings: Rankings) -> Floats:
    """For each entry, the expected value of its place among that many standard normal draws."""
    values = np.empty(len(rankings.items))
    lengths = rankings.spread(rankings.lengths)
    for block in rankings.blocks:
        values[lengths == len(block)] = np.tile(_blom(len(block)), block.shape[1])
    return values


@cache
def _blom(length: int) -> tuple[float, ...]:
    """Blom's (1958) approximation, best first."""
    return tuple(NormalDist().inv_cdf((length - place - 0.375) / (length + 0.25)) for place in range(length))
