"""The array types and reductions that the estimators share."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.intp]


def sums(index: Ints, values: NDArray[Any], size: int) -> Floats:
    """Add up the values that have the same index."""
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def dot(first: Floats, second: Floats) -> float:
    # `@` would wake BLAS threads, which spin on the cores that the web process needs.
    return float(np.einsum("i,i", first, second))


def correlation(first: Floats, second: Floats) -> float:
    """Pearson's r, or 0 where either side does not vary."""
    first, second = first - first.mean(), second - second.mean()
    size = math.sqrt(dot(first, first) * dot(second, second))
    return max(-1.0, min(1.0, dot(first, second) / size)) if size > 0 else 0.0
