"""The training rows of a dataset, scaled and reduced with no sight of the others."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from annotation.tasks import TASKS
from modeling.arrays import Array, Mask, Named, People, present, take
from modeling.dataset import Dataset
from modeling.dfat.estimator import DFAT
from modeling.dfat.network import Network
from modeling.reduction import Reduction, fit_reduction
from modeling.ridge import Ridge, fit_ridge

_LEAST_ROWS = 3


class TrainingSet:
    """Holds nothing of the rows left out, so no method that is given it can learn from them."""

    def __init__(self, dataset: Dataset, rows: Mask) -> None:
        self.people = dataset.people[rows]
        self.reductions: dict[str, Reduction] = {}
        self.features: dict[str, Array] = {}
        for name, values in dataset.features.items():
            own = rows & present(values)
            if own.sum() >= _LEAST_ROWS:
                self.reductions[name] = fit_reduction(values[own], dataset.components[name])
                self.features[name] = _spread(self.reductions[name].reduced, own[rows])
        self.scores = {
            task: np.where(dataset.scored(task), values, np.nan)[rows]
            for task, values in dataset.scores.items()
            if (dataset.scored(task) & rows).sum() >= _LEAST_ROWS
        }
        indicators = take(dataset.indicators(), rows)
        self.attributes = {name: values for name, values in indicators.items() if name in self.features}

    def reduce(self, dataset: Dataset, rows: Mask) -> dict[str, Array]:
        """Other instances' features, on this set's components."""
        reduced = {}
        for name, reduction in self.reductions.items():
            own = rows & dataset.having([name])
            width = self.features[name].shape[1]
            values = reduction.transform(dataset.features[name][own]) if own.any() else np.empty((0, width))
            reduced[name] = _spread(values, own[rows])
        return reduced

    def examples(self, task: str, inputs: Named | None = None) -> tuple[Array, Array, People]:
        """The inputs, scores and people of the instances scored in a task."""
        rows = present(self.scores[task])
        return side_by_side(inputs or self.features, task)[rows], self.scores[task][rows], self.people[rows]

    @cached_property
    def ridges(self) -> dict[str, Ridge]:
        return {task: fit_ridge(*self.examples(task)) for task in self.scores}

    @cached_property
    def dfat(self) -> DFAT:
        return self.fit(DFAT())

    def fit(self, model: DFAT) -> DFAT:
        return model.fit(self.features, self.scores, self.attributes, self.people)

    def on_raw_features(self, network: Network) -> Network:
        """Fold scaling and PCA into the first layer, which makes it far smaller than they are."""
        layers = {
            name: replace(
                layer,
                mean=self.reductions[name].mean,
                to_attributes=self.reductions[name].on_raw_features(layer.to_attributes),
            )
            for name, layer in network.layers.items()
        }
        return replace(network, layers=layers)


def side_by_side(inputs: Named, task: str) -> Array:
    return np.hstack([inputs[name] for name in TASKS[task]])


def _spread(values: Array, rows: Mask) -> Array:
    """Put the values in the marked rows, and NaN in the others."""
    spread = np.full((len(rows), values.shape[1]), np.nan)
    spread[rows] = values
    return spread
