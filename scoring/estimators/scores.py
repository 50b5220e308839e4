"""Scores on 1 to 10 from rankings."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from scoring.estimators.arrays import Floats, Ints
from scoring.estimators.rankings import Rankings
from scoring.estimators.scale import components, rescale
from scoring.estimators.svm import TOLERANCE, fit_svm
from scoring.estimators.tau import default_tau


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


def fit_scores(rankings: Rankings, *, tau: float | None = None) -> Scores:
    chosen = default_tau(rankings) if tau is None else tau
    fit = fit_svm(rankings, chosen)
    settings = {"method": "svm", "tau": chosen, "default": tau is None, "tolerance": TOLERANCE}
    diagnostics = {"objective": fit.objective, "gap": fit.gap, "iterations": fit.iterations}
    component = components(rankings)
    raw = np.where(component > 0, fit.raw, np.nan)
    return Scores(raw, rescale(raw, component), component, rankings.rater_counts(), settings, diagnostics)
