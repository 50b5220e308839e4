"""The Plackett-Luce model (Luce, 1959; Plackett, 1975), which a run of Likes follows.

Each Like picks one of the remaining items with a chance proportional to exp(θ). The fit minimises
−log likelihood + ridge · θ·θ by Newton's method, without ever forming the Hessian.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np
import scipy  # Loads a submodule only when it is used, which here is only at ridge 0.

from annotation.errors import Refusal
from scoring.estimators import linear
from scoring.estimators.arrays import Floats, Ints, dot, sums
from scoring.estimators.rankings import Rankings
from scoring.estimators.scale import centre, components

PILOT_RIDGE, LEAST_DEFAULT_RIDGE, MOST_DEFAULT_RIDGE = 0.05, 0.005, 0.5
TOLERANCE = 1e-8
MAX_ITERATIONS = 200


@dataclass(frozen=True, eq=False)
class PlackettLuceFit:
    """`raw` holds the log-worths, which sum to zero in each component."""

    raw: Floats
    objective: float
    gradient: float
    iterations: int


class _Choices:
    """The Likes of one block of batches, at given log-worths."""

    def __init__(self, block: Ints, theta: Floats) -> None:
        self.block = block
        shifted = theta[block]
        shifted = np.maximum(shifted - shifted.max(axis=0), -600)
        self.worths = np.exp(shifted)
        self.left = _from_below(self.worths)
        self.loss = float((np.log(self.left) - shifted).sum())
        self.expected_wins: Floats = self.worths * np.cumsum(1 / self.left, axis=0)

    def curvature(self, direction: Floats) -> Floats:
        moved: Floats = direction[self.block]
        mean_left = _from_below(self.worths * moved) / self.left
        shared: Floats = self.worths * np.cumsum(mean_left / self.left, axis=0)
        return self.expected_wins * moved - shared


class _Objective:
    def __init__(self, rankings: Rankings, ridge: Floats | float, theta: Floats) -> None:
        self.theta, self.ridge = theta, ridge
        self.choices = [_Choices(block, theta) for block in rankings.blocks]
        self.value = sum(part.loss for part in self.choices) + dot(ridge * theta, theta)
        self.gradient, self.diagonal = 2 * ridge * theta, np.full(len(theta), 2.0 * ridge)
        for part in self.choices:
            self.gradient += self._by_item(part, part.expected_wins - 1)
            self.diagonal += self._by_item(part, part.expected_wins)  # an upper bound serves

    def times_hessian(self, direction: Floats) -> Floats:
        product = 2 * self.ridge * direction
        for part in self.choices:
            product += self._by_item(part, part.curvature(direction))
        return product

    def _by_item(self, part: _Choices, values: Floats) -> Floats:
        return sums(part.block.ravel(), values.ravel(), len(self.theta))


def default_ridge(rankings: Rankings) -> float:
    """Half the ridge of a normal prior as wide as a pilot fit, so that consistent raters are not squeezed."""
    worths = fit_plackett_luce(rankings, PILOT_RIDGE, 1e-4).raw
    variance = dot(worths, worths) / max(int(np.count_nonzero(rankings.opponents)), 1)
    return float(f"{np.clip(0.25 / max(variance, 1e-9), LEAST_DEFAULT_RIDGE, MOST_DEFAULT_RIDGE):.2g}")


def fit_plackett_luce(
    rankings: Rankings, ridge: Floats | float, tolerance: float = TOLERANCE
) -> PlackettLuceFit:
    """Fit until no item's gradient exceeds `tolerance` for each pair that it is part of.

    `ridge` is one value for all items, or one for each.
    """
    component = components(rankings)
    if not np.any(ridge):
        _require_maximum(rankings, component)
    objective = partial(_Objective, rankings, ridge)
    at = objective(np.zeros(rankings.n_items))
    for iteration in range(MAX_ITERATIONS):
        steepest = float((abs(at.gradient) / np.maximum(rankings.opponents, 1)).max(initial=0))
        if steepest <= tolerance:
            return PlackettLuceFit(centre(at.theta, component), at.value, steepest, iteration)
        step = linear.solve(at.times_hessian, at.diagonal, -at.gradient, min(0.1, steepest**0.5))
        # The allowance is for rounding, which near the optimum is larger than any gain.
        while (trial := objective(at.theta + step)).value > at.value * (1 + 1e-13):
            step /= 2
        at = trial
    raise Refusal(
        f"The Plackett-Luce fit did not converge with a ridge of {np.mean(ridge):g}. Choose a larger one."
    )


def _from_below(values: Floats) -> Floats:
    return np.cumsum(values[::-1], axis=0)[::-1]


def _require_maximum(rankings: Rankings, component: Ints) -> None:
    """The likelihood has a maximum only if wins lead from each item to every other (Hunter, 2004)."""
    losers = np.flatnonzero(rankings.places)
    edges = (rankings.items[losers - 1], rankings.items[losers])
    wins = scipy.sparse.coo_matrix((np.ones(len(losers)), edges), shape=(rankings.n_items,) * 2)
    _, strong = scipy.sparse.csgraph.connected_components(wins, connection="strong")
    if len(np.unique(strong[component > 0])) > component.max(initial=0):
        raise Refusal(
            "No maximum-likelihood fit exists: some items were never ranked below the rest, or never above, "
            "so their worth has no limit. Give a ridge above 0, or leave it to the default."
        )
