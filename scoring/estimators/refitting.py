"""Fitting the same estimator again and again to some of the raters."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice

import numpy as np

from scoring.estimators.arrays import Floats, Ints
from scoring.estimators.plackett_luce import LEAST_DEFAULT_RIDGE, fit_plackett_luce
from scoring.estimators.rankings import Rankings
from scoring.estimators.scores import Scores
from scoring.estimators.svm import fit_svm
from scoring.estimators.tau import counting_tau
from scoring.estimators.thurstone import fit_thurstone

Ridges = Callable[[int, float], Floats]

# Small resamples are fitted side by side, up to this many entries, since each call has a fixed cost.
ENTRIES_AT_ONCE = 12_000


def refit(
    rankings: Rankings,
    scores: Scores,
    draws: Iterable[Ints],
    share: float = 1.0,
    ridges: Ridges = np.full,
) -> Iterator[Floats]:
    """Raw values for each draw, NaN for the items that it lacks, under the settings of `scores`.

    A draw says how many times each rater is taken. `share` is about how much of the data a draw holds.
    `ridges` turns a number of items and the Plackett-Luce ridge into a ridge for each item.
    """
    at_once = max(1, int(ENTRIES_AT_ONCE / max(share * len(rankings.items), 1)))
    resamples = map(rankings.with_raters, draws)
    if _counts_wins(rankings, scores):
        # As if each item had been ranked as often as in the whole: that count is fixed by the design.
        yield from (share * rankings.opponents * _win_rates(resample) for resample in resamples)
        return
    while parts := list(islice(resamples, at_once)):
        joined = Rankings.side_by_side(parts)
        raw = np.where(joined.opponents > 0, _fit_roughly(joined, scores, share, ridges), np.nan)
        yield from raw.reshape(len(parts), rankings.n_items)


def _counts_wins(rankings: Rankings, scores: Scores) -> bool:
    settings = scores.settings
    return settings["method"] == "svm" and bool(settings["tau"] == counting_tau(rankings))


def _win_rates(rankings: Rankings) -> Floats:
    return rankings.net_wins() / np.where(rankings.opponents > 0, rankings.opponents, np.nan)


def _fit_roughly(rankings: Rankings, scores: Scores, share: float, ridges: Ridges) -> Floats:
    settings = scores.settings
    if settings["method"] == "svm":
        return fit_svm(rankings, settings["tau"] / share, 1e-3).raw
    if settings["method"] == "thurstone":
        return fit_thurstone(rankings, settings["ridge"], 1e-4).raw
    # A resample may lack the maximum that the whole has.
    ridge = max(settings["ridge"], LEAST_DEFAULT_RIDGE)
    return fit_plackett_luce(rankings, ridges(rankings.n_items, ridge), 1e-4).raw
