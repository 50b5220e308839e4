"""Signs that a rater was not paying attention. They are for a person to judge: odd taste shows the same."""

from dataclasses import dataclass

import numpy as np
import scipy  # Loads `special` only when it is used.
from numpy.typing import NDArray

from scoring.estimators.arrays import Floats, Ints, sums
from scoring.estimators.normal_scores import normal_scores
from scoring.estimators.rankings import Rankings
from scoring.estimators.thurstone import fit_thurstone

Flags = NDArray[np.bool_]

FEWEST_RATERS = 3
# Agreement is low under this share of the panel's upper quartile, which careless raters cannot drag down,
# if it is also this many standard errors below it.
LOW_SHARE, LOW_ERRORS = 0.33, 2.5
POSITION_CHANCE, POSITION_STRENGTH = 0.001, 0.3
HASTY_SHARE, FEWEST_TIMED = 1 / 3, 2


@dataclass(frozen=True, eq=False)
class Measure:
    """One value per rater, NaN where it cannot be measured yet, and who is flagged."""

    values: Floats
    flagged: Flags


def agreement(rankings: Rankings, included: Flags) -> Measure:
    """The correlation of each rater's orders with the scores of the other included raters.

    Give each task's items their own numbers, and one call measures a whole study.
    """
    panel = rankings.with_raters(included.astype(np.intp))
    fit = fit_thurstone(panel, tolerance=1e-4)
    counted = included[rankings.entry_raters]
    others = fit.raw[rankings.items]
    others[counted] = fit.others
    compared = panel.rater_counts()[rankings.items] > counted
    freedom = rankings.by_rater(np.maximum(rankings.by_batch(compared * 1.0) - 1, 0))
    values = _correlations(rankings, normal_scores(rankings) * compared, rankings.centred(others) * compared)
    values[freedom == 0] = np.nan
    known = values[included & ~np.isnan(values)]
    if len(known) < FEWEST_RATERS:
        return Measure(values, np.zeros(len(values), dtype=bool))
    usual = np.quantile(known, 0.75)
    return Measure(values, (values < LOW_SHARE * usual) & ((usual - values) * np.sqrt(freedom) > LOW_ERRORS))


def position_reliance(rankings: Rankings, positions: Ints) -> Measure:
    """The correlation of card position with place: 1 is always first card first, −1 the reverse.

    `positions` has each entry's card from 0, or −1 throughout a batch whose layout is unknown. Any other
    fixed path through the cards is flagged too, by Friedman's test.
    """
    known = positions >= 0
    places = rankings.centred(rankings.places * 1.0) * known
    values = _correlations(rankings, places, rankings.centred(positions * 1.0))
    freedom = rankings.by_rater((rankings.lengths - 1) * known[rankings.starts])
    straight = scipy.special.chdtrc(1, values**2 * freedom) < POSITION_CHANCE

    cards = positions.max(initial=0) + 1
    cells = rankings.entry_raters * cards + np.maximum(positions, 0)
    total, square = (
        sums(cells, power, rankings.n_raters * cards).reshape(-1, cards)
        for power in (places, rankings.spread(rankings.by_batch(places**2) / (rankings.lengths - 1)))
    )
    friedman = np.divide(total**2, square, out=np.zeros_like(total), where=square > 0).sum(axis=1)
    patterned = scipy.special.chdtrc(np.maximum((square > 0).sum(axis=1) - 1, 1), friedman) < POSITION_CHANCE
    # With thousands of batches a trifling habit is significant too, so it must also be strong.
    strong = np.maximum(np.nan_to_num(values**2), friedman / np.maximum(freedom, 1)) > POSITION_STRENGTH**2
    return Measure(values, (straight | patterned) & strong)


def pace(rankings: Rankings, seconds: Floats, tasks: Ints) -> Measure:
    """Each rater's median seconds per batch; flagged if far under the task's usual time for as many cards.

    `seconds` and `tasks` have one value per batch, the former NaN where unknown.
    """
    per_card = seconds / rankings.lengths
    # Hasty raters give the most batches, so the usual time is a median over raters, not over batches.
    turns, turn = np.unique(tasks * rankings.n_raters + rankings.raters, return_inverse=True)
    by_turn = _medians(turn, per_card, len(turns))
    usual = _medians(turns // max(rankings.n_raters, 1), by_turn, tasks.max(initial=0) + 1)
    share = _medians(rankings.raters, per_card / np.maximum(usual[tasks], 1e-9), rankings.n_raters)
    timed = rankings.by_rater(~np.isnan(seconds))
    flagged = (share < HASTY_SHARE) & (timed >= FEWEST_TIMED) & (np.count_nonzero(timed) >= FEWEST_RATERS)
    return Measure(_medians(rankings.raters, seconds, rankings.n_raters), flagged)


def _correlations(rankings: Rankings, first: Floats, second: Floats) -> Floats:
    """For each rater, of two values per entry that are centred in their batches."""
    product, first_square, second_square = (
        sums(rankings.entry_raters, values, rankings.n_raters)
        for values in (first * second, first**2, second**2)
    )
    size = np.sqrt(first_square * second_square)
    values = np.full(len(size), np.nan)
    np.divide(product, size, out=values, where=size > 1e-9)
    return values


def _medians(owners: Ints, values: Floats, size: int) -> Floats:
    known = ~np.isnan(values)
    owners, values = owners[known], values[known]
    rising = np.append(values[np.lexsort((values, owners))], np.nan)
    counts = np.bincount(owners, minlength=size)
    starts = np.cumsum(counts) - counts
    return np.where(
        counts > 0, (rising[starts + (counts - 1) // 2] + rising[starts + counts // 2]) / 2, np.nan
    )
