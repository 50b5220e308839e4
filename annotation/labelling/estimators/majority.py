"""The strict majority of Nguyen et al. (2012, section 3.3), and when to stop asking for it.

>>> decide((3, 0), cant_tell=0, planned=5, extra=2)
Decision(winner=0, needed=0)
>>> decide((2, 1), cant_tell=0, planned=5, extra=2)
Decision(winner=None, needed=1)
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

# How files and exports write that answer.
CANT_TELL = "can't tell"


@dataclass(frozen=True)
class Decision:
    """With neither a winner nor a need, the item is unresolved."""

    winner: int | None
    # The fewest further answers that could end the matter, so none of them can turn out to be wasted.
    needed: int


@lru_cache(maxsize=100_000)
def decide(votes: tuple[int, ...], cant_tell: int, planned: int, extra: int) -> Decision:
    """A value wins with more than half of the planned annotators, or of all who answered if they are more.

    "Can't tell" is an answer that agrees with no value. If most say so, nobody else is asked.
    """
    most = planned + extra
    counts = [*votes, cant_tell]
    if _is_won(counts, planned):
        leader = counts.index(max(counts))
        return Decision(leader if leader < len(votes) else None, 0)
    # Side by side, the quickest way to a majority and the quickest to a deadlock, which is "can't tell".
    united, split, needed = list(counts), list(counts), 0
    while not _is_won(united, planned) and not _is_lost(split, most):
        united[united.index(max(united))] += 1
        split[-1] += 1
        needed += 1
    return Decision(None, needed)


def _is_won(counts: list[int], planned: int) -> bool:
    return 2 * max(counts) > max(planned, sum(counts))


def _is_lost(counts: list[int], most: int) -> bool:
    """No value could win even if all who may still be asked chose it."""
    left = max(most - sum(counts), 0)
    return 2 * (max(counts[:-1]) + left) <= sum(counts) + left


def strict_majority(votes: NDArray[np.integer], answers: NDArray[np.integer]) -> NDArray[np.intp]:
    """For each row of items × values, the value that more than half of its `answers` chose, or -1."""
    return np.where(2 * votes.max(axis=1) > answers, votes.argmax(axis=1), -1)
