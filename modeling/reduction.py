"""Scaling and PCA, fitted on training instances alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Array
from modeling.axes import principal_axes

Raw = NDArray[np.float32]


@dataclass(frozen=True)
class Reduction:
    """Each component is a mixture of the standardised training rows, so the axes are never written out."""

    mean: Raw
    scale: Raw
    standardised: Raw
    mixtures: Array
    # The training rows, reduced.
    reduced: Array

    def transform(self, features: Raw) -> Array:
        standardised = features - self.mean
        standardised *= self.scale
        return np.asarray((standardised @ self.standardised.T) @ self.mixtures)

    def on_raw_features(self, weights: NDArray[np.floating]) -> Raw:
        """Weights on the components as weights on `features - mean`."""
        on_rows = (self.mixtures @ weights).astype(np.float32)
        return np.asarray(self.scale[:, None] * (self.standardised.T @ on_rows), np.float32)


def fit_reduction(features: Raw, components: int) -> Reduction:
    """Standardise each column, keep up to `components` principal ones, and scale to total variance 1."""
    mean = features.mean(axis=0, dtype=float).astype(np.float32)
    standardised = features - mean
    spread = np.sqrt(np.einsum("ij,ij->j", standardised, standardised) / len(features))
    scale = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6 * np.abs(mean))
    standardised *= scale
    vectors, energies = principal_axes(standardised, precision=1e-6)
    vectors, energies = vectors[:, :components], energies[:components]
    if not len(energies):
        # Identical files: one component that is always zero, so that models fall back on the mean.
        vectors, energies = np.zeros((len(features), 1)), np.ones(1)
    unit = np.sqrt(len(features) / energies.sum())
    sizes = np.sqrt(energies)
    return Reduction(mean, scale, standardised, vectors * (unit / sizes), vectors * (unit * sizes))
