"""Scaling and PCA, fitted on training instances alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sklearn.utils.extmath import randomized_svd

from modeling.arrays import Array
from modeling.axes import principal_axes

Raw = NDArray[np.float32]

# An exact decomposition grows with the cube of the matrix's shorter side, and a randomised one with its area.
LARGEST_EXACT = 2500
_PRECISION = 1e-6


@dataclass(frozen=True)
class Reduction:
    mean: Raw
    # From `features - mean` to the components, with the scaling folded in.
    axes: Raw
    # The training rows, reduced.
    reduced: Array

    def transform(self, features: Raw) -> Array:
        return np.asarray((features - self.mean) @ self.axes, float)

    def on_raw_features(self, weights: NDArray[np.floating]) -> Raw:
        """Weights on the components as weights on `features - mean`."""
        return self.axes @ weights.astype(np.float32)


def fit_reduction(features: Raw, components: int) -> Reduction:
    """Standardise each column, keep up to `components` principal ones, and scale to total variance 1."""
    mean = features.mean(axis=0, dtype=float).astype(np.float32)
    standardised = features - mean
    spread = np.sqrt(np.einsum("ij,ij->j", standardised, standardised) / len(features))
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6 * np.abs(mean))
    standardised *= scale
    decompose = _exactly if min(features.shape) <= LARGEST_EXACT else _at_random
    axes, reduced = decompose(standardised, components)
    if not reduced.size:
        # Identical files: one component that is always zero, so that models fall back on the mean.
        return Reduction(mean, np.zeros((len(mean), 1), np.float32), np.zeros((len(features), 1)))
    unit = float(np.sqrt(len(features) / np.sum(reduced**2)))
    return Reduction(mean, axes * (unit * scale[:, None]), unit * reduced)


def _exactly(standardised: Raw, components: int) -> tuple[Raw, Array]:
    """The axes, and the rows' places along them."""
    vectors, energies = principal_axes(standardised, _PRECISION)
    vectors, sizes = vectors[:, :components], np.sqrt(energies[:components])
    return standardised.T @ (vectors / sizes).astype(np.float32), vectors * sizes


def _at_random(standardised: Raw, components: int) -> tuple[Raw, Array]:
    _, sizes, axes = randomized_svd(standardised, components, n_oversamples=50, n_iter=3, random_state=0)
    axes = axes[sizes**2 > _PRECISION * sizes[0] ** 2].T
    return axes, (standardised @ axes).astype(float)
