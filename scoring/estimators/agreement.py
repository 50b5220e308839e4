"""Whether two groups who rated the same items see them alike."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.estimators.arrays import Floats, correlation

FALSE_DISCOVERY_RATE = 0.05


class Opinion(NamedTuple):
    """One group's scores of the shared items, their standard errors, and the group's reliability."""

    scores: Floats
    errors: Floats
    reliability: float | None


@dataclass(frozen=True, eq=False)
class Agreement:
    """`ceiling` is the correlation that two groups of one mind would reach, being as noisy as these.

    `difference` is first less second for each item, in standard deviations of the shared items' scores.
    `q` is the false discovery rate at which an item would be called different.
    """

    correlation: float
    ceiling: float | None
    difference: Floats
    q: Floats

    @property
    def corrected(self) -> float | None:
        """The correlation without the noise (Spearman, 1904)."""
        return max(-1.0, min(1.0, self.correlation / self.ceiling)) if self.ceiling else None

    @property
    def differs(self) -> NDArray[np.bool_]:
        return self.q <= FALSE_DISCOVERY_RATE


def compare(first: Opinion, second: Opinion) -> Agreement:
    observed = correlation(first.scores, second.scores)
    difference, q = _differences(first, second, np.ones(len(first.scores), bool))
    if not first.reliability or not second.reliability:
        return Agreement(observed, None, difference, np.ones(len(difference)))
    # A few items that really differ would otherwise shift the scales, and make others seem to.
    if (alike := q > FALSE_DISCOVERY_RATE).mean() > 0.5:
        difference, q = _differences(first, second, alike)
    return Agreement(observed, math.sqrt(first.reliability * second.reliability), difference, q)


def _differences(first: Opinion, second: Opinion, common: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Each item's difference and its q, once the two scales are laid over each other on the common items."""
    (values, variance), (other, other_variance) = _standardised(first, common), _standardised(second, common)
    z = abs(values - other) / np.sqrt(np.maximum(variance + other_variance, 1e-12))
    return values - other, _q_values(np.array([math.erfc(value) for value in (z / math.sqrt(2)).tolist()]))


def _standardised(opinion: Opinion, common: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """Scores and their variances in units of the spread that is not noise, which both groups can share."""
    basis = opinion.scores[common]
    spread = float(basis.std()) * math.sqrt(opinion.reliability or 1) or 1.0
    return (opinion.scores - basis.mean()) / spread, (opinion.errors / spread) ** 2


def _q_values(p: Floats) -> Floats:
    """Benjamini and Hochberg (1995). Pages call this, and importing SciPy's takes longer than a page may."""
    falling = np.argsort(-p)
    q = np.empty(len(p))
    q[falling] = np.minimum.accumulate(p[falling] * len(p) / np.arange(len(p), 0, -1))
    return q
