"""A Thurstone (1927) model in which each rater counts by their reliability.

A rater perceives ρ·s plus noise, with unit variance in all, and sorts by that. Places become normal
scores, and s is their weighted ridge regression with one offset per batch. Each ρ is learnt from how well
the other raters' scores predict this rater, under a prior fitted to the whole panel.
"""

from dataclasses import dataclass

import numpy as np

from scoring.estimators import linear
from scoring.estimators.arrays import Floats, sums
from scoring.estimators.normal_scores import normal_scores
from scoring.estimators.rankings import Rankings
from scoring.estimators.reliabilities import Evidence, Reliabilities, typical_reliabilities, weigh
from scoring.estimators.scale import centre, components

DEFAULT_RIDGE = 1.0  # s is standard normal
ROUNDS = 3
# People tell their favourites apart better than the rest, so the normal scores y become y + bend·y².
# At 0 both ends count alike. A rater starts at BEND, which weighs as much as BEND_WEIGHT of their own Σ y·m.
BEND, BEND_WEIGHT = 0.1, 40.0
# A batch with one outstanding item has a long step at that end: the bend per unit of its third moment.
BEND_PER_SKEW = 0.1


@dataclass(frozen=True, eq=False)
class ThurstoneFit:
    """`others` holds, for each entry of the rankings, its item's standardised score without that rater."""

    raw: Floats
    reliabilities: Floats
    others: Floats


def fit_thurstone(rankings: Rankings, ridge: float = DEFAULT_RIDGE, tolerance: float = 1e-10) -> ThurstoneFit:
    if not len(rankings):
        return ThurstoneFit(np.zeros(rankings.n_items), np.zeros(rankings.n_raters), np.zeros(0))
    model = _Model(rankings)
    raters, perceived = typical_reliabilities(model.efficiency), model.places
    for _ in range(ROUNDS):
        scores = model.solve(raters, perceived, DEFAULT_RIDGE, max(tolerance, 1e-4))
        others, doubt = _standardised(*model.without_own(raters, perceived, scores))
        expected = rankings.centred(others)
        raters = weigh(model.evidence(expected, doubt))
        perceived = model.perceived(raters, expected, doubt)
    scores = model.solve(raters, perceived, ridge, tolerance)
    return ThurstoneFit(centre(scores, components(rankings)), raters.mean, others)


def _standardised(scores: Floats, doubt: Floats) -> tuple[Floats, Floats]:
    """Give s its unit variance. The rankings fix only ρ·s, so the scale would drift with the study's size."""
    variance = float(np.mean(scores**2 + doubt))
    return scores / variance**0.5, doubt / variance


class _Model:
    def __init__(self, rankings: Rankings) -> None:
        self.rankings = rankings
        self.normal = normal_scores(rankings)
        self.curve = rankings.centred(self.normal**2)
        self.energy, self.curve_energy = rankings.by_batch(self.normal**2), rankings.by_batch(self.curve**2)
        self.most_bend = 0.95 / np.maximum(self.normal[rankings.starts] + self.normal[rankings.starts + 1], 1)
        self.places = self._bent(np.full(len(rankings), BEND), np.ones(len(rankings)))
        self.freedom = rankings.by_rater(rankings.lengths - 1)
        # The share of what a rater perceives that survives being reduced to an order: 0.7 for pairs.
        self.batch_efficiency = self.energy / (rankings.lengths - 1)
        self.efficiency = rankings.by_rater(self.energy) / np.maximum(self.freedom, 1)
        self.leverage = rankings.spread(self.batch_efficiency * (1 - 1 / rankings.lengths))
        self.meetings = np.unique(rankings.meeting_keys, return_inverse=True)[1]

    def solve(self, raters: Reliabilities, places: Floats, ridge: float, tolerance: float) -> Floats:
        rankings = self.rankings
        precision = rankings.spread(raters.precision[rankings.raters] * self.batch_efficiency)

        def multiply(scores: Floats) -> Floats:
            return rankings.total(precision * rankings.centred(scores[rankings.items])) + ridge * scores

        target = rankings.total(raters.gain[rankings.entry_raters] * places)
        return linear.solve(multiply, rankings.total(precision) + ridge, target, tolerance)

    def without_own(self, raters: Reliabilities, places: Floats, scores: Floats) -> tuple[Floats, Floats]:
        """Each entry's score and its variance, had its rater stayed away: one Newton step, not a refit."""
        rankings = self.rankings
        precision = raters.precision[rankings.entry_raters]
        fitted = rankings.spread(self.batch_efficiency) * rankings.centred(scores[rankings.items])
        pull = raters.gain[rankings.entry_raters] * places - precision * fitted
        weight = precision * self.leverage
        doubt = 1 / (DEFAULT_RIDGE + rankings.total(weight)[rankings.items] - self._own(weight))
        return scores[rankings.items] - self._own(pull) * doubt, doubt

    def evidence(self, expected: Floats, doubt: Floats) -> Evidence:
        rankings = self.rankings
        return Evidence(
            freedom=self.freedom,
            efficiency=self.efficiency,
            product=rankings.by_rater(rankings.by_batch(self.places * expected)),
            square=rankings.by_rater(rankings.by_batch(expected**2) * self.batch_efficiency),
            doubt=rankings.by_rater(rankings.by_batch(doubt))
            / np.maximum(rankings.by_rater(rankings.lengths), 1),
        )

    def perceived(self, raters: Reliabilities, expected: Floats, doubt: Floats) -> Floats:
        """The places, spaced to suit the rater and the items that were in the batch."""
        rankings = self.rankings
        squares = expected**2
        variance = rankings.by_batch(squares) / (rankings.lengths - 1)
        variance += rankings.by_batch(doubt) / rankings.lengths
        # First to last place is a longer way in a batch of very different items.
        stretch = np.sqrt(1 + raters.mean[rankings.raters] ** 2 * (variance - 1))
        skew = rankings.by_batch(squares * expected) / (rankings.lengths - 1) / stretch**3
        bend = self._own_bends(expected)[rankings.raters] + BEND_PER_SKEW * skew
        return self._bent(bend, stretch)

    def _own_bends(self, expected: Floats) -> Floats:
        """For each rater, the bend at which their places best follow the others' scores."""
        rankings = self.rankings
        straight, curved = (
            rankings.by_rater(rankings.by_batch(shape * expected)) for shape in (self.normal, self.curve)
        )
        # Pairs have no middle place, and so no curve.
        ratio = rankings.by_rater(self.energy) / np.maximum(rankings.by_rater(self.curve_energy), 1)
        return (ratio * curved + BEND_WEIGHT * BEND) / (np.maximum(straight, 0) + BEND_WEIGHT)

    def _bent(self, bend: Floats, stretch: Floats) -> Floats:
        """Both have one value per batch. The bend stops short of where a worse place would score higher."""
        bend = bend.clip(-self.most_bend, self.most_bend)
        size = stretch * np.sqrt(self.energy / (self.energy + bend**2 * self.curve_energy))
        bent: Floats = (
            self.rankings.spread(size) * self.normal + self.rankings.spread(size * bend) * self.curve
        )
        return bent

    def _own(self, values: Floats) -> Floats:
        return sums(self.meetings, values, 0)[self.meetings]
