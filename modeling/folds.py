"""Splitting instances into folds without splitting any person."""

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Mask, People


def deal_folds(people: People, scored: Mask, folds: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """Each row's fold. People with scores are dealt first, so that a few of them still spread evenly."""
    names, person = np.unique(people, return_inverse=True)
    has_scores = np.bincount(person, scored, len(names)) > 0
    order = np.lexsort((rng.random(len(names)), ~has_scores))
    return np.asarray(order.argsort()[person] % folds)
