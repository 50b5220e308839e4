"""How well a study's scores would repeat with other raters, and what more batches would bring."""

import math

import numpy as np

from scoring.estimators.arrays import correlation
from scoring.estimators.rankings import Rankings
from scoring.estimators.refitting import refit
from scoring.estimators.scores import Scores

FEWEST_ITEMS = 5


def split_half_reliability(rankings: Rankings, scores: Scores, seed: int = 0) -> float | None:
    """The correlation between random halves of the raters, stepped up to the whole by Spearman and Brown.

    It covers the largest component, and is None while two halves have too few items in common.
    """
    random = np.random.default_rng(seed)
    splits = int(np.clip(150_000 // max(len(rankings.items), 1), 3, 25))
    sides = [random.permutation(rankings.n_raters) % 2 for _ in range(splits)]
    halves = refit(rankings, scores, (half for side in sides for half in (side, 1 - side)), share=0.5)
    found = []
    for first, second in zip(halves, halves, strict=True):
        shared = ~np.isnan(first + second) & (scores.component == 1)
        if shared.sum() >= FEWEST_ITEMS:
            found.append(correlation(first[shared], second[shared]))
    return stepped_up(max(float(np.mean(found)), 0.0), 2) if found else None


def stepped_up(reliability: float, factor: float) -> float:
    """The reliability to expect from `factor` times as many batches, by the Spearman-Brown formula."""
    return factor * reliability / (1 + (factor - 1) * reliability)


def batches_to_reach(target: float, reliability: float | None, batches: int) -> int | None:
    """How many more batches, from raters like those so far, bring the reliability to `target`.

    None where nothing can be said: the raters do not agree yet, or the target is 1 or more.
    """
    if reliability is not None and reliability >= target:
        return 0
    if not reliability or target >= 1:
        return None
    odds_ratio = target * (1 - reliability) / (reliability * (1 - target))
    return math.ceil(batches * (odds_ratio - 1))
