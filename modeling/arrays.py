"""The array types that the models share. Rows are instances, and NaN marks what is missing."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Mask = NDArray[np.bool_]
# The same number for all rows of one person.
People = NDArray[np.int64]
# Features or attributes by modality, or scores by task.
Named = Mapping[str, Array]


def present(values: NDArray[np.floating]) -> Mask:
    """Which instances have this modality or score. A missing one is NaN throughout."""
    return np.asarray(~np.isnan(values if values.ndim == 1 else values[:, 0]))


def take(arrays: Named, rows: Mask) -> dict[str, Array]:
    return {name: values[rows] for name, values in arrays.items()}
