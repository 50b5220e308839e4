"""95% intervals for scores, from resampling raters: the pairs of one rater are not independent."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy  # Loads `special` only when it is used.

from scoring.estimators.arrays import Floats, Ints, sums
from scoring.estimators.rankings import Rankings
from scoring.estimators.refitting import refit
from scoring.estimators.scale import HIGHEST, LOWEST, centre, rescale
from scoring.estimators.scores import Scores

LEVEL = 0.95
FEWEST_RATERS = 3
# An item's own raters say little about its variance, so its component's is added, worth this many raters.
POOLED_RATERS = 30
EXTRA_FREEDOM = 5
# Resampling unanimous raters shows no doubt at all, though the next might put an item this many points away.
DISSENT = 2.25
# The gamma distribution of a resample's Plackett-Luce ridges: the lower its shape, the more they differ.
RIDGE_SHARE, SHAPE_PER_RIDGE, LEAST_SHAPE = 0.5, 50, 0.7


@dataclass(frozen=True, eq=False)
class Intervals:
    """One value per item, in points of score. With too few raters the interval is the whole scale.

    `low` and `high` include the doubt about where 1 and 10 lie, which moves all scores together.
    `error` does not: it is the standard error of an item's place among the others, or infinite.
    """

    low: Floats
    high: Floats
    error: Floats
    resamples: int


def score_intervals(rankings: Rankings, scores: Scores, seed: int = 0) -> Intervals:
    """The range in which the score of a very large study of the same kind of raters is expected to lie."""
    # Pooled variances make many resamples needless, all the more where there are many items.
    resamples = int(np.clip(500_000 // max(len(rankings.items), 1), 20, 100))
    seen, moved, misplaced = np.zeros((3, rankings.n_items))
    random = np.random.default_rng(seed)
    draws = _draws(rankings.n_raters, resamples, random)
    for raw in refit(rankings, scores, draws, ridges=partial(_ridges, random)):
        component = np.where(np.isnan(raw), 0, scores.component)
        again = rescale(raw, component)
        seen += component > 0
        # Measured from the score, not from the resamples' mean, so that the bias of rescaling counts.
        moved += np.nan_to_num(again - scores.score) ** 2
        misplaced += _misplacement(np.nan_to_num(again), np.nan_to_num(scores.score), component) ** 2
    enough = _raters_per_component(rankings, scores.component)[scores.component] >= FEWEST_RATERS
    enough &= scores.raters > 1
    least = DISSENT / (scores.raters + 1)
    spread, error = (
        np.where(enough, np.maximum(_pooled_deviation(squares / np.maximum(seen, 1), scores), least), np.inf)
        for squares in (moved, misplaced)
    )
    reach = spread * scipy.special.stdtrit(scores.raters + EXTRA_FREEDOM, (1 + LEVEL) / 2)
    low, high = np.clip([scores.score - reach, scores.score + reach], LOWEST, HIGHEST)
    return Intervals(low, high, error, resamples)


def _draws(raters: int, count: int, random: np.random.Generator) -> Iterator[Ints]:
    for _ in range(count if raters >= FEWEST_RATERS else 0):
        # One draw fewer than there are raters makes the variance unbiased (Rao and Wu, 1988).
        yield np.bincount(random.integers(raters, size=raters - 1), minlength=raters)


def _ridges(random: np.random.Generator, items: int, ridge: float) -> Floats:
    """An item that always wins does so in every resample, and only the Plackett-Luce ridge says by how much.

    So that this doubt shows, each item draws its own ridge, as under a Student's t prior. One weaker ridge
    for all would stretch both ends at once, which rescaling largely undoes. Consistent raters, whose ridge
    is small, leave the most gaps unmeasured, so their ridges differ most.
    """
    shape = max(SHAPE_PER_RIDGE * ridge, LEAST_SHAPE)
    return random.gamma(shape, RIDGE_SHARE * ridge / shape, items)


def _misplacement(again: Floats, scores: Floats, component: Ints) -> Floats:
    """How far each item lies from its score once the resample's scale is laid over the scores' own."""
    again, scores = centre(again, component), centre(scores, component)
    product, square = (sums(component, scores * values, 0)[component] for values in (again, scores))
    # The floor keeps a resample that is unrelated to the scores from being blown up without bound.
    slope = np.maximum(product / np.maximum(square, 1e-12), 0.25)
    return np.where(component > 0, again / slope - scores, 0)


def _pooled_deviation(variance: Floats, scores: Scores) -> Floats:
    raters = np.maximum(scores.raters, 1)
    freedom = raters - 1
    total, weight = (sums(scores.component, values, 0) for values in (variance * raters * freedom, freedom))
    per_rater = np.divide(total, weight, out=np.full(len(total), np.inf), where=weight > 0)
    pooled = per_rater[scores.component] / raters
    blended: Floats = (freedom * variance + POOLED_RATERS * pooled) / (freedom + POOLED_RATERS)
    return np.sqrt(blended)


def _raters_per_component(rankings: Rankings, component: Ints) -> Ints:
    raters = max(rankings.n_raters, 1)
    meetings = np.unique(component[rankings.items[rankings.starts]] * raters + rankings.raters)
    return np.bincount(meetings // raters, minlength=component.max(initial=0) + 1)
