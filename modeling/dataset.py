"""All that one group's model can learn from, as arrays with one row for each instance."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from annotation.tasks import TASKS
from modeling.arrays import Array, Mask, Named, People, present

# With fewer people than this, a half of them is too little to tune on.
LEAST_PEOPLE = 10
UNKNOWN = -1


@dataclass(frozen=True)
class Attribute:
    """Models see it as one indicator column for each value."""

    name: str
    modality: str
    values: Sequence[str]


@dataclass(frozen=True)
class Dataset:
    instance_ids: NDArray[np.int64]
    # The same number for all instances of a person, in every group of the study.
    people: People
    # By modality: raw features, and how many principal components to keep.
    features: dict[str, NDArray[np.float32]]
    components: dict[str, int]
    scores: dict[str, Array]
    attributes: list[Attribute]
    # By attribute name: the place of the consensus among its values, or UNKNOWN.
    labels: dict[str, NDArray[np.intp]]

    def having(self, modalities: Sequence[str]) -> Mask:
        rows = np.ones(len(self.people), bool)
        for name in modalities:
            rows &= present(self.features[name]) if name in self.features else False
        return rows

    def scored(self, task: str) -> Mask:
        return self.having(TASKS[task]) & present(self.scores[task])

    def labelled(self, attribute: Attribute) -> Mask:
        return self.having([attribute.modality]) & np.not_equal(self.labels[attribute.name], UNKNOWN)

    def count_people(self, rows: Mask) -> int:
        return len(np.unique(self.people[rows]))

    def learnable(self) -> "Dataset":
        """Without the tasks and attributes that have too little data, or the features left unused."""
        scores = {
            task: values
            for task, values in self.scores.items()
            if self.count_people(self.scored(task)) >= LEAST_PEOPLE
        }
        attributes = [
            each
            for each in self.attributes
            if self.count_people(rows := self.labelled(each)) >= LEAST_PEOPLE
            and np.ptp(self.labels[each.name][rows]) > 0
        ]
        used = {name for task in scores for name in TASKS[task]} | {each.modality for each in attributes}
        features = {name: values for name, values in self.features.items() if name in used}
        return replace(self, features=features, scores=scores, attributes=attributes)

    def indicators(self) -> dict[str, Array]:
        """The labels as matrices by modality, with NaN where there is no consensus."""
        columns: dict[str, list[Array]] = {}
        for attribute in self.attributes:
            codes = self.labels[attribute.name][:, None]
            chosen = np.where(codes == UNKNOWN, np.nan, codes == np.arange(len(attribute.values)))
            columns.setdefault(attribute.modality, []).append(chosen)
        return {name: np.hstack(parts) for name, parts in columns.items()}


def columns_of(attributes: Sequence[Attribute]) -> dict[str, slice]:
    """Where each attribute's indicators lie among those of its modality."""
    ends: dict[str, int] = {}
    columns = {}
    for attribute in attributes:
        start = ends.get(attribute.modality, 0)
        ends[attribute.modality] = start + len(attribute.values)
        columns[attribute.name] = slice(start, ends[attribute.modality])
    return columns


def likeliest_values(attributes: Sequence[Attribute], indicators: Named) -> dict[str, NDArray[np.intp]]:
    """Predicted indicators as labels."""
    columns, labels = columns_of(attributes), {}
    for attribute in attributes:
        if attribute.modality in indicators:
            own = indicators[attribute.modality][:, columns[attribute.name]]
            labels[attribute.name] = np.where(present(own), own.argmax(axis=1), UNKNOWN)
    return labels
