"""Instances with their media, in order of score."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from annotation.api.media import media_url, shown_as
from annotation.models import Instance, Pool
from scoring.certainty import PoolCertainty
from scoring.results import PoolResult, stored_scores

METHOD_NAMES = {"svm": "Ranking SVM", "thurstone": "Thurstone", "plackett-luce": "Plackett-Luce"}
# Scores that are equal as shown are ties: the solver leaves truly equal ones a hair apart.
SHOWN_DECIMALS = 2


@dataclass(frozen=True)
class Scored:
    id: str
    key: str
    component: int
    rank: int
    score: float
    low: float | None
    high: float | None
    raw: float
    raters: int
    media: dict[str, str]


class Gallery:
    """A sequence for a paginator, which loads only the instances of the page asked for.

    The SVM's scores are ready sooner than the resampled results, which hold the intervals and the other
    estimators. An interval is shown only beside a score from the same answers.
    """

    RELIABILITY_GOAL = 0.9

    def __init__(self, pool: Pool, method: str) -> None:
        self.pool, self.method = pool, "svm" if pool.scores_imported else method
        self.method_name = METHOD_NAMES[self.method]
        scores, certainty = stored_scores(pool), PoolCertainty.latest(pool)
        self._certainty = certainty if certainty and len(certainty.table) else None
        behind = scores and not (self._certainty and self._certainty.revision >= scores.revision)
        self.result: PoolResult | None = scores if self.method == "svm" and behind else self._certainty
        self.pending = self.result.pending if self.result else True
        self.settings: dict[str, Any] = {}
        if self.result:
            self.settings = self.result.settings.get(self.method, self.result.settings)

    @property
    def components(self) -> int:
        return int(self.result.table["component"].max(initial=0)) if self.result else 0

    @property
    def reliability(self) -> float | None:
        return self._certainty.reliability(self.method) if self._certainty else None

    @property
    def batches_to_reach_goal(self) -> int | None:
        return (
            self._certainty.batches_to_reach(self.RELIABILITY_GOAL, self.method) if self._certainty else None
        )

    @property
    def much_tied(self) -> bool:
        """Whether the SVM gave over a fifth of the instances one score, as it can in a small study."""
        if self.result is None or self.method != "svm" or self.pool.scores_imported or self.components > 1:
            return False
        _, sizes = np.unique(self._values(self.result)["score"].round(SHOWN_DECIMALS), return_counts=True)
        return bool(sizes.max(initial=0) > max(len(self) / 5, 2))

    def _values(self, result: PoolResult) -> NDArray[Any]:
        return result.table[self.method] if result is self._certainty else result.table

    def __len__(self) -> int:
        return len(self.result.table) if self.result else 0

    def __getitem__(self, page: slice) -> list[Scored]:
        if self.result is None:
            return []
        table, resampled = self.result.table, self.result is self._certainty
        values = self._values(self.result)
        order, ranks = places(values["score"], table["component"])
        instances = Instance.objects.in_bulk(table["instance"][order[page]].tolist())
        shown = {name: shown_as(name, self.pool.task, self.pool.study) for name in self.pool.modalities}
        return [
            Scored(
                id=instance.name,
                key=instance.key,
                component=int(table["component"][row]),
                rank=int(ranks[place]),
                score=float(values["score"][row]),
                low=_known(values["low"][row]) if resampled else None,
                high=_known(values["high"][row]) if resampled else None,
                raw=float(values["raw"][row]),
                raters=int(table["raters"][row]),
                media={modality: media_url(instance.key, name) for modality, name in shown.items()},
            )
            for place, row in enumerate(order[page], page.start)
            if (instance := instances.get(int(table["instance"][row])))
        ]


def places(scores: NDArray[Any], components: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The rows by component and best first, and each one's rank there. Equal scores share a rank."""
    order = np.lexsort((-scores, components))
    scores, components = scores[order].round(SHOWN_DECIMALS), components[order]
    lower = (np.diff(scores, prepend=np.inf) < 0) | (np.diff(components, prepend=0) != 0)
    first_of_tie = np.maximum.accumulate(np.arange(len(order)) * lower)
    return order, first_of_tie - components.searchsorted(components) + 1


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
