"""The Ranking SVM's default τ, which the paper leaves open, as a function of the rankings alone."""

import math

import numpy as np

from scoring.estimators import svm_start
from scoring.estimators.arrays import Floats, correlation
from scoring.estimators.rankings import Rankings

# τ × pairs per item stops growing here. Beyond it the scores of noisy rankings clump onto whole
# margins, and a study would drift as it grows instead of settling.
MOST_WEIGHT = 10.0
# The share of pairs that contradict a pilot fit, and the factor on τ: from nearly noiseless raters
# to people judging faces.
CONSISTENCY = {0.05: 30.0, 0.17: 1.0}
# The standard errors by which an item's score goes with how often it was ranked, and the factor on τ.
CONFOUNDING = {2.5: 1.0, 4.0: 12.0}
# The standard errors by which an item's opponents are stronger or weaker than chance, and the factor on τ.
SORTING = {0.2: 1.0, 0.6: 4.0, 3.0: 30.0}
# Counting wins beats every larger τ if none of those calls for one, and if how often items were ranked
# varies by at most this share.
MOST_IMBALANCE = 0.15


def default_tau(rankings: Rankings) -> float:
    """Small for noisy raters, larger for consistent ones and for lopsided designs; two significant digits.

    A small τ counts wins, which serves noisy rankings best. But it shrinks the items that were ranked less
    or met stronger opponents, such as a better cohort that came late, and it wastes consistent raters.
    """
    if not len(rankings):
        return 1.0
    ranked = rankings.opponents > 0
    if rankings.lengths.min() == ranked.sum():
        # Every batch holds every item, so counting is fair however consistent the raters are.
        return counting_tau(rankings)
    pairs_per_item = rankings.n_pairs / int(ranked.sum())
    base = min(math.sqrt(pairs_per_item), MOST_WEIGHT) / pairs_per_item
    pilot = svm_start.guess(rankings, base)
    opponents = rankings.opponents[ranked]
    confounding = abs(correlation(opponents, pilot[ranked])) * math.sqrt(len(opponents))
    factor = max(
        _factor(_contradicted_share(rankings, pilot), CONSISTENCY),
        _factor(confounding, CONFOUNDING),
        _factor(_sorting(rankings, pilot), SORTING),
    )
    if factor == 1 and opponents.std() <= MOST_IMBALANCE * opponents.mean():
        return counting_tau(rankings)
    return _rounded(base * factor)


def counting_tau(rankings: Rankings) -> float:
    """Keeps all items within one margin, where s is wins less losses and no items gather on one level."""
    return _rounded(0.9 / max(rankings.opponents.max(initial=0), 1))


def _sorting(rankings: Rankings, pilot: Floats) -> float:
    """How far the most unusual set of opponents lies beyond the most that so many random sets would show."""
    ranked = rankings.opponents > 0
    opponents, own, items = rankings.opponents[ranked], pilot[rankings.items], int(ranked.sum())
    faced = rankings.total(rankings.spread(rankings.by_batch(own)) - own)[ranked] / opponents
    # An item never meets itself, so a good one's opponents are a little weaker.
    surprise = np.abs(faced + pilot[ranked] / (items - 1)) * np.sqrt(opponents)
    return float(surprise.max() / max(pilot[ranked].std(), 1e-12)) - math.sqrt(2 * math.log(items))


def _rounded(tau: float) -> float:
    return float(f"{tau:.2g}")


def _factor(value: float, ends: dict[float, float]) -> float:
    return math.exp(np.interp(value, list(ends), np.log(list(ends.values()))))


def _contradicted_share(rankings: Rankings, scores: Floats) -> float:
    # Near-ties count about half, so that rounding error cannot change the result.
    count = 0.0
    for block in rankings.blocks:
        values = (50 * scores)[block]
        for place in range(len(block) - 1):
            count += float((values[place + 1 :] + (0.5 - values[place])).clip(0, 1).sum())
    return count / rankings.n_pairs
