"""The rankings of one group in one task, as flat arrays."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from scoring.estimators.arrays import Floats, Ints, sums


@dataclass(frozen=True, eq=False)
class Rankings:
    """Batches of any length from two up, laid end to end, each best first.

    Items and raters are numbered from 0. An item need not occur; it then gets no score.

    >>> rankings, items, raters = Rankings.from_orders([["b", "a", "c"], ["c", "a"]], ["r1", "r2"])
    >>> rankings.items, rankings.lengths, items
    (array([1, 0, 2, 2, 0]), array([3, 2]), ['a', 'b', 'c'])
    """

    items: Ints
    lengths: Ints
    raters: Ints
    n_items: int
    n_raters: int

    @classmethod
    def from_orders(
        cls, orders: Sequence[Sequence[Any]], raters: Sequence[Any]
    ) -> tuple[Self, list[Any], list[Any]]:
        """Number the items and raters by their sorted names, which are returned too.

        An order of fewer than two items compares nothing and is left out.
        """
        kept = [(order, rater) for order, rater in zip(orders, raters, strict=True) if len(order) > 1]
        items, item_names = _numbered(chain.from_iterable(order for order, _ in kept))
        rater_numbers, rater_names = _numbered(rater for _, rater in kept)
        lengths = np.array([len(order) for order, _ in kept], dtype=np.intp)
        return cls(items, lengths, rater_numbers, len(item_names), len(rater_names)), item_names, rater_names

    @classmethod
    def side_by_side(cls, parts: Sequence[Self]) -> Self:
        """Several studies of the same size as one, in which no two of them share an item or a rater."""
        n_items, n_raters = parts[0].n_items, parts[0].n_raters
        return cls(
            np.concatenate([part.items + number * n_items for number, part in enumerate(parts)]),
            np.concatenate([part.lengths for part in parts]),
            np.concatenate([part.raters + number * n_raters for number, part in enumerate(parts)]),
            n_items * len(parts),
            n_raters * len(parts),
        )

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def starts(self) -> Ints:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def entry_raters(self) -> Ints:
        return np.repeat(self.raters, self.lengths)

    @cached_property
    def places(self) -> Ints:
        """The place of each entry in its batch; 0 is best."""
        return np.arange(len(self.items)) - np.repeat(self.starts, self.lengths)

    @cached_property
    def blocks(self) -> tuple[Ints, ...]:
        """For each length k, a k × batches matrix of items whose first row holds the winners."""
        return tuple(
            self.items[np.arange(length)[:, None] + self.starts[self.lengths == length]]
            for length in np.flatnonzero(np.bincount(self.lengths))
        )

    @cached_property
    def opponents(self) -> Floats:
        """How many pairs each item is part of."""
        return self.total(np.repeat(self.lengths - 1, self.lengths))

    @property
    def n_pairs(self) -> int:
        return int(self.lengths @ (self.lengths - 1)) // 2

    def net_wins(self) -> Floats:
        """For each item, the pairs that it won less those that it lost."""
        return self.total(self.spread(self.lengths) - 1 - 2 * self.places)

    def total(self, values: NDArray[Any]) -> Floats:
        """Sum one value per entry into one per item."""
        return sums(self.items, values, self.n_items)

    def centred(self, values: Floats) -> Floats:
        """One value per entry, less the mean of its batch."""
        means: Floats = self.spread(self.by_batch(values) / self.lengths)
        return values - means

    def rater_counts(self) -> Ints:
        """How many different raters ranked each item."""
        # Asking for counts makes NumPy sort, which is many times faster here than its hash table.
        meetings, _ = np.unique(self.meeting_keys, return_counts=True)
        return np.bincount(meetings // max(self.n_raters, 1), minlength=self.n_items)

    @property
    def meeting_keys(self) -> Ints:
        """Equal for the entries in which one rater met one item."""
        return self.items * self.n_raters + self.entry_raters

    def by_batch(self, values: Floats) -> Floats:
        """Sum one value per entry into one per batch."""
        return np.add.reduceat(values, self.starts)

    def by_rater(self, values: NDArray[Any]) -> Floats:
        """Sum one value per batch into one per rater."""
        return sums(self.raters, values, self.n_raters)

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """Repeat one value per batch for each of its entries."""
        return np.repeat(values, self.lengths)

    def with_raters(self, times: Ints) -> Self:
        """The same items and raters, with each rater's batches taken as many times as `times` says."""
        batches = np.repeat(np.arange(len(self)), times[self.raters])
        lengths = self.lengths[batches]
        shifts = self.starts[batches] - (np.cumsum(lengths) - lengths)
        items = self.items[np.arange(lengths.sum()) + np.repeat(shifts, lengths)]
        return type(self)(items, lengths, self.raters[batches], self.n_items, self.n_raters)


def _numbered(names: Iterable[Hashable]) -> tuple[Ints, list[Any]]:
    listed: list[Any] = list(names)
    distinct = sorted(set(listed))
    numbers = {name: number for number, name in enumerate(distinct)}
    return np.fromiter(map(numbers.__getitem__, listed), np.intp, len(listed)), distinct
