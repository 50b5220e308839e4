"""Simulated judges of numbered items. Arrays only: no database is needed to use them.

>>> rng = np.random.default_rng(0)
>>> noisy_judge(np.array([0.0, 9.0, 5.0]), noise=0, rng=rng).rank([0, 1, 2])
[1, 2, 0]
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Values = NDArray[np.float64]

# The median time that one Like takes.
_CAREFUL_MS, _CARELESS_MS = 1800, 280


@dataclass(frozen=True)
class Judge:
    """Somebody with a settled opinion of every item; higher is better."""

    opinions: Values
    careless: bool = False

    def rank(self, items: Sequence[int]) -> list[int]:
        """The items, best first."""
        return sorted(items, key=self.opinions.__getitem__, reverse=True)

    def click_times(self, cards: int, rng: np.random.Generator) -> list[int]:
        """Milliseconds from the start to each Like. Choosing gets quicker, and the last card ranks itself."""
        pace = (_CARELESS_MS if self.careless else _CAREFUL_MS) * rng.lognormal(0, 0.2)
        pauses = pace * np.linspace(1.5, 0.5, cards - 1) * rng.lognormal(0, 0.35, cards - 1)
        return [round(time) for time in np.cumsum([*pauses, 0])]


def noisy_judge(merits: Values, noise: float, rng: np.random.Generator) -> Judge:
    """Thurstone's model: merit plus a normal error, `noise` times as wide as the spread of the merits.

    Such a judge correlates 1 / sqrt(1 + noise²) with the merits.
    """
    return Judge(merits + noise * (merits.std() or 1) * rng.normal(size=len(merits)))


def careless_judge(items: int, rng: np.random.Generator) -> Judge:
    """Somebody who clicks at random, and fast."""
    return Judge(rng.random(items), careless=True)


def replayed_judges(ratings: Values, count: int, rng: np.random.Generator) -> list[Judge]:
    """Different rows of a matrix of raters by items. Each ranks by its ratings, breaking ties at random."""
    rows = rng.choice(ratings, count, replace=False)
    return [Judge(np.lexsort((rng.random(len(row)), row)).argsort().astype(float)) for row in rows]


def is_careless(turn: int, share: float) -> bool:
    """Spreads careless judges evenly, so that their share is right wherever the recruiting stops."""
    return int((turn + 1) * share + 0.5) > int(turn * share + 0.5)
