"""Chromagram, key strength and the key map."""

from functools import cache

import numpy as np
from librosa import filters

from modeling.features.extractors.result import Floats
from modeling.features.extractors.voice.frames import FRAME, RATE, TINY

# How well each note fits C major and C minor (Krumhansl and Kessler, 1982).
_MAJOR = [6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88]
_MINOR = [6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17]
KEYS = np.array([np.roll(mode, tonic) for mode in (_MAJOR, _MINOR) for tonic in range(12)], np.float32)
_MAP_SHAPE = (6, 4)
_NOTES = filters.chroma(sr=RATE, n_fft=FRAME).T


def mean_chroma(magnitudes: Floats) -> Floats:
    """The strength of each note from C to B, relative to its frame's strongest."""
    chroma = magnitudes**2 @ _NOTES
    return np.asarray((chroma / (chroma.max(axis=1, keepdims=True) + TINY)).mean(axis=0))


def correlations(chroma: Floats, profiles: Floats) -> Floats:
    return _standardised(profiles) @ _standardised(chroma)


@cache
def key_map() -> Floats:
    """Units of a self-organising map of the 24 keys, on a torus, after Toiviainen and Krumhansl (2003)."""
    keys = _standardised(KEYS)
    units = np.indices(_MAP_SHAPE).reshape(2, -1).T / _MAP_SHAPE
    # Keys start at their places on the circles of fifths and of thirds, so no random seed is needed.
    places = np.angle(np.fft.fft(keys)[:, [5, 3]]) / (2 * np.pi)
    for reach in np.linspace(0.2, 0.08, 10):
        distances = (units[:, None] - places + 0.5) % 1 - 0.5
        profiles = _standardised(np.exp(-(distances**2).sum(axis=2) / (2 * reach**2)) @ keys)
        places = units[(keys @ profiles.T).round(5).argmax(axis=1)]
    return profiles


def _standardised(profiles: Floats) -> Floats:
    centred = profiles - profiles.mean(axis=-1, keepdims=True)
    return np.asarray(centred / (np.linalg.norm(centred, axis=-1, keepdims=True) + TINY), np.float32)
