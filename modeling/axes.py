"""Principal axes."""

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Array


def principal_axes(centred: NDArray[np.floating], precision: float = 1e-12) -> tuple[Array, Array]:
    """The left singular vectors and squared singular values, largest first, without the negligible ones.

    Only the smaller of the two Gram matrices is decomposed, which is several times quicker than an SVD.
    """
    wide = centred.shape[1] >= centred.shape[0]
    gram = centred @ centred.T if wide else centred.T @ centred
    energies, vectors = np.linalg.eigh(gram.astype(float))
    kept = np.flatnonzero(energies > precision * energies.max(initial=0))[::-1]
    energies, vectors = energies[kept], vectors[:, kept]
    return vectors if wide else centred @ vectors / np.sqrt(energies), energies
