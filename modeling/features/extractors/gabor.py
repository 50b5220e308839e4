"""The energy of a square picture's response to 40 Gabor filters."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from modeling.features.extractors.result import Floats

WAVELENGTHS = 4 * np.sqrt(2) ** np.arange(5)
ANGLES = np.pi * np.arange(8) / 8
WIDTH = 0.56  # σ / λ, for a bandwidth of one octave
ASPECT = 1.0  # γ
# A response's magnitude is smooth, so it is computed at every fourth pixel only.
STRIDE = 4
FIRST = STRIDE // 2
_MARGIN = 32


def gabor_magnitudes(grey: Floats) -> Floats:
    """As (row, column, filter), by wavelength and then by angle. The picture is mirrored at its edges."""
    padded = np.pad(grey, _MARGIN, mode="symmetric")
    side = len(padded) // STRIDE
    # Adding up the tiles of a spectrum subsamples its picture, so each inverse transform is 16 times smaller.
    product = _filter_spectra(len(padded)) * fft.fft2(padded)
    folded = product.reshape(-1, STRIDE, side, len(padded)).sum(axis=1).reshape(-1, side, STRIDE, side)
    inside = slice(_MARGIN // STRIDE, -_MARGIN // STRIDE)
    responses = fft.ifft2(folded.sum(axis=2), overwrite_x=True)[:, inside, inside]
    return np.asarray(np.abs(responses).transpose(1, 2, 0))


@cache
def _filter_spectra(side: int) -> NDArray[np.complex64]:
    offsets = (np.arange(side) + FIRST + side // 2) % side - side // 2
    y, x = offsets[:, None], offsets
    kernels = []
    for wavelength in WAVELENGTHS:
        sigma = WIDTH * wavelength
        for angle in ANGLES:
            along, across = x * np.cos(angle) + y * np.sin(angle), y * np.cos(angle) - x * np.sin(angle)
            envelope = np.exp(-(along**2 + (ASPECT * across) ** 2) / (2 * sigma**2))
            kernels.append(envelope / envelope.sum() * np.exp(2j * np.pi * along / wavelength))
    return np.asarray(fft.fft2(kernels) / STRIDE**2, np.complex64)
