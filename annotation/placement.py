"""Where each card of a batch lies, so that no instance gains from a favoured position."""

from collections.abc import Sequence

import numpy as np
import scipy  # Its `optimize` loads on first use, which most commands never make.
from numpy.typing import NDArray

from annotation.scheduling import Candidate


def place(cards: Sequence[Candidate], batch_size: int, rng: np.random.Generator) -> list[Candidate]:
    """Lay the cards out so that each goes where it has been least, and count the new positions."""
    counts = _position_counts(cards, batch_size)
    used = counts[:, : len(cards)]
    _, positions = scipy.optimize.linear_sum_assignment(used + rng.random(used.shape) / len(cards))
    counts[np.arange(len(cards)), positions] += 1
    # Only the differences matter, and they stay small enough for a byte.
    counts = np.minimum(counts - counts.min(axis=1, keepdims=True), 250)
    return [cards[row]._replace(positions=counts[row].tobytes()) for row in np.argsort(positions).tolist()]


def _position_counts(cards: Sequence[Candidate], batch_size: int) -> NDArray[np.uint8]:
    rows = b"".join(card.positions[:batch_size].ljust(batch_size, b"\0") for card in cards)
    return np.frombuffer(bytearray(rows), np.uint8).reshape(len(cards), batch_size)
