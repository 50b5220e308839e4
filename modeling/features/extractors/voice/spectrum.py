"""The shape of each frame's spectrum."""

import numpy as np
from librosa import filters
from scipy import fft

from modeling.features.extractors.result import Floats
from modeling.features.extractors.voice.frames import FRAME, FREQUENCIES, RATE, TINY

ROLL_OFF = 0.85
BRIGHT_ABOVE = 1500
PEAKS = 12
MEL_BANDS = 40
COEFFICIENTS = 20

_MELS = filters.mel(sr=RATE, n_fft=FRAME, n_mels=MEL_BANDS).T
_MOMENTS = (FREQUENCIES[:, None] / 1000.0).astype(float) ** np.arange(1, 4)
_PAIRS = np.triu_indices(PEAKS, 1)


def zero_crossings(frames: Floats) -> Floats:
    """As a share of the frame's samples."""
    negative = frames < -TINY
    return np.asarray(np.count_nonzero(negative[:, 1:] != negative[:, :-1], axis=1) / FRAME, np.float32)


def spectral_shape(magnitudes: Floats) -> dict[str, Floats]:
    shares = magnitudes / magnitudes.sum(axis=1, keepdims=True)
    # The floor follows the clip, or its loudness would show in the flatness.
    power = np.maximum(magnitudes**2, TINY * magnitudes.max() ** 2)
    mean, square, cube = (shares @ _MOMENTS).T
    variance = square - mean**2
    frequencies, heights = _strongest_peaks(magnitudes)
    return {
        "roll-off": FREQUENCIES[(shares.cumsum(axis=1) >= ROLL_OFF).argmax(axis=1)],
        "entropy": -np.einsum("ij,ij->i", shares, np.log(shares + TINY)) / np.log(len(FREQUENCIES)),
        # Jensen (1999).
        "irregularity": (np.diff(heights) ** 2).sum(axis=1) / ((heights**2).sum(axis=1) + TINY),
        "brightness": shares[:, np.searchsorted(FREQUENCIES, BRIGHT_ABOVE) :].sum(axis=1),
        "skewness": (cube - 3 * mean * variance - mean**3) / (variance**1.5 + TINY),
        # In decibels, since the ratio itself spans orders of magnitude.
        "flatness": 10 * (np.log10(power).mean(axis=1) - np.log10(power.mean(axis=1))),
        "roughness": _roughness(frequencies, heights),
    }


def mel_decibels(magnitudes: Floats) -> Floats:
    decibels = 10 * np.log10(np.maximum(magnitudes**2 @ _MELS, TINY))
    return np.asarray(np.maximum(decibels, decibels.max() - 80))


def cepstra(decibels: Floats) -> Floats:
    return np.asarray(fft.dct(decibels, norm="ortho")[:, :COEFFICIENTS])


def _strongest_peaks(magnitudes: Floats) -> tuple[Floats, Floats]:
    """Frequencies and heights, from low to high."""
    inner = magnitudes[:, 1:-1]
    peaks = inner * ((inner > magnitudes[:, :-2]) & (inner > magnitudes[:, 2:]))
    bins = np.sort(np.argpartition(-peaks, PEAKS, axis=1)[:, :PEAKS], axis=1)
    return FREQUENCIES[bins + 1], np.take_along_axis(peaks, bins, axis=1)


def _roughness(frequencies: Floats, heights: Floats) -> Floats:
    """The beating of each pair of peaks, by Sethares's (1993) curve, relative to their energy."""
    low, high = _PAIRS
    apart = 0.24 * (frequencies[:, high] - frequencies[:, low]) / (0.0207 * frequencies[:, low] + 18.96)
    apart = np.minimum(apart, 10)  # Nothing is left by then, and underflow is slow.
    beating = heights[:, low] * heights[:, high] * (np.exp(-3.5 * apart) - np.exp(-5.75 * apart))
    return np.asarray(beating.sum(axis=1) / ((heights**2).sum(axis=1) + TINY))
