"""Labels as parallel arrays of numbers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.intp]
Name = TypeVar("Name", bound=Hashable)


@dataclass(frozen=True)
class Labels:
    """Annotator `rater[i]` gave `value[i]` to `item[i]`. Each is numbered from 0; "can't tell" is -1."""

    item: Indices
    rater: Indices
    value: Indices
    n_items: int
    n_raters: int
    n_values: int

    def __len__(self) -> int:
        return len(self.item)

    def where(self, kept: NDArray[np.bool_]) -> "Labels":
        return Labels(
            self.item[kept], self.rater[kept], self.value[kept], self.n_items, self.n_raters, self.n_values
        )

    def told(self) -> "Labels":
        return self.where(self.value >= 0)

    def votes(self) -> Indices:
        """Items × values: how many chose each."""
        told = self.told()
        cells = np.bincount(told.item * self.n_values + told.value, minlength=self.n_items * self.n_values)
        return cells.reshape(self.n_items, self.n_values)

    def answers(self) -> Indices:
        """For each item, how many answered, "can't tell" included."""
        return np.bincount(self.item, minlength=self.n_items)


def numbered(names: Sequence[Name]) -> tuple[Indices, list[Name]]:
    """Each name's number in the order of first appearance, and the distinct names."""
    number_of = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.fromiter(map(number_of.__getitem__, names), np.intp, len(names)), list(number_of)
