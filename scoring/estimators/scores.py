"""Scores on 1 to 10 from rankings, by any of the three estimators."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotation.errors import Refusal
from scoring.estimators import plackett_luce, thurstone
from scoring.estimators.arrays import Floats, Ints
from scoring.estimators.rankings import Rankings
from scoring.estimators.scale import components, rescale
from scoring.estimators.svm import TOLERANCE, fit_svm
from scoring.estimators.tau import default_tau

METHODS = ("svm", "thurstone", "plackett-luce")
LEAST_TAU, MOST_TAU, MOST_RIDGE = 1e-9, 1e6, 1e6


@dataclass(frozen=True, eq=False)
class Scores:
    """One value per item. An item that nobody ranked has NaN for `raw` and `score`, and component 0."""

    raw: Floats
    score: Floats
    component: Ints
    raters: Ints
    settings: dict[str, Any]
    diagnostics: dict[str, Any]

    def best_first(self) -> Ints:
        """The ranked items by component, then by falling score."""
        order = np.lexsort((-self.score, self.component))
        return order[self.component[order] > 0]


def fit_scores(
    rankings: Rankings, method: str = "svm", *, tau: float | None = None, ridge: float | None = None
) -> Scores:
    """`tau` is for "svm" and `ridge` for the other methods; left out, each takes its default.

    >>> rankings, items, _ = Rankings.from_orders([["a", "b", "c"], ["b", "c"]], ["r1", "r2"])
    >>> scores = fit_scores(rankings)
    >>> [items[item] for item in scores.best_first()]
    ['a', 'b', 'c']
    """
    _check(method, tau, ridge)
    settings: dict[str, Any] = {"method": method}
    diagnostics: dict[str, Any]
    if method == "svm":
        settings |= {"tau": default_tau(rankings) if tau is None else tau, "default": tau is None}
        settings["tolerance"] = TOLERANCE
        svm = fit_svm(rankings, settings["tau"])
        raw, diagnostics = svm.raw, {"objective": svm.objective, "gap": svm.gap, "iterations": svm.iterations}
    elif method == "thurstone":
        settings["ridge"] = thurstone.DEFAULT_RIDGE if ridge is None else ridge
        weighted = thurstone.fit_thurstone(rankings, settings["ridge"])
        raw, diagnostics = weighted.raw, {"rounds": thurstone.ROUNDS}
    else:
        settings["ridge"] = plackett_luce.default_ridge(rankings) if ridge is None else ridge
        fit = plackett_luce.fit_plackett_luce(rankings, settings["ridge"])
        raw = fit.raw
        diagnostics = {"objective": fit.objective, "gradient": fit.gradient, "iterations": fit.iterations}
    component = components(rankings)
    raw = np.where(component > 0, raw, np.nan)
    return Scores(raw, rescale(raw, component), component, rankings.rater_counts(), settings, diagnostics)


def _check(method: str, tau: float | None, ridge: float | None) -> None:
    if method not in METHODS:
        raise Refusal(f"There is no method “{method}”. Choose from {', '.join(METHODS)}.")
    if tau is not None and method != "svm":
        raise Refusal(f"tau belongs to the method svm; {method} takes a ridge.")
    if ridge is not None and method == "svm":
        raise Refusal("ridge belongs to the methods thurstone and plackett-luce; svm takes tau.")
    if tau is not None and not LEAST_TAU <= tau <= MOST_TAU:
        raise Refusal(f"tau must lie between {LEAST_TAU:g} and {MOST_TAU:g}, not {tau:g}.")
    if ridge is not None and not 0 <= ridge <= MOST_RIDGE:
        raise Refusal(f"ridge must lie between 0 and {MOST_RIDGE:g}, not {ridge:g}.")
