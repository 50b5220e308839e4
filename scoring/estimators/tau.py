"""The Ranking SVM's default τ, which the paper leaves open, as a function of the rankings alone."""

import numpy as np

from scoring.estimators import svm_start
from scoring.estimators.arrays import Floats
from scoring.estimators.rankings import Rankings

# Raters who contradict a pilot fit this often, or more, are as noisy as people judging faces;
# at the lower share, or less, they are nearly noiseless and τ is raised by the whole factor.
NOISY, NOISELESS, FACTOR = 0.17, 0.05, 30.0
# τ × pairs per item stops growing here. Beyond it the scores of noisy rankings clump onto whole
# margins, and a study would drift as it grows instead of settling.
MOST_WEIGHT = 10.0


def default_tau(rankings: Rankings) -> float:
    """At most 10/(pairs per item), raised as the raters grow consistent, to two significant digits.

    Noisy rankings are best served by counting wins, which a small τ does; consistent ones by
    obeying every pair, which takes a large one.
    """
    if not len(rankings):
        return 1.0
    pairs_per_item = rankings.n_pairs / np.count_nonzero(rankings.opponents)
    base = float(min(pairs_per_item**0.5, MOST_WEIGHT) / pairs_per_item)
    contradicted = _contradicted_share(rankings, svm_start.guess(rankings, base))
    consistency = np.clip((NOISY - contradicted) / (NOISY - NOISELESS), 0, 1)
    return float(f"{base * FACTOR**consistency:.2g}")


def _contradicted_share(rankings: Rankings, scores: Floats) -> float:
    # Near-ties count about half, so that rounding error cannot change the result.
    count = 0.0
    for block in rankings.blocks:
        values = (50 * scores)[block]
        for place in range(len(block) - 1):
            count += float((values[place + 1 :] + (0.5 - values[place])).clip(0, 1).sum())
    return count / rankings.n_pairs
