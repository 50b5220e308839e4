"""Tempo, pulse clarity and fluctuation, from the levels of the mel bands over the whole clip."""

import numpy as np
from scipy import fft

from modeling.features.extractors.result import Floats
from modeling.features.extractors.voice.frames import FRAME_RATE, TINY

# From 500 down to 40 beats a minute. The pulse of speech is its syllables, about 250 a minute.
LAGS = np.arange(6, 76)
USUAL_TEMPO = 240
FLUCTUATION_BANDS = 10


def onset_strength(decibels: Floats) -> Floats:
    return np.asarray(np.maximum(np.diff(decibels, axis=0), 0).mean(axis=1))


def tempo_and_clarity(onsets: Floats) -> tuple[float, float]:
    """The rate at which onsets best repeat, favouring the usual one; and their highest autocorrelation."""
    centred = onsets - onsets.mean()
    repeats = np.correlate(np.pad(centred, (0, LAGS[-1])), centred)[LAGS] / (centred @ centred + TINY)
    tempos = 60 * FRAME_RATE / LAGS
    favoured = repeats * np.exp(-0.5 * np.log2(tempos / USUAL_TEMPO) ** 2)
    return float(tempos[favoured.argmax()]), float(repeats.max())


def fluctuation(decibels: Floats) -> Floats:
    """How strongly the bands' levels swing at 0–1 Hz, and so on up to 9–10 Hz (Pampalk et al., 2002)."""
    # Padded to whole seconds, so that each hertz holds equally many bins.
    seconds = int(np.ceil(len(decibels) / FRAME_RATE))
    swings = np.abs(fft.rfft(decibels - decibels.mean(axis=0), round(seconds * FRAME_RATE), axis=0))
    rates = np.arange(1, FLUCTUATION_BANDS * seconds + 1) / seconds
    # The ear feels swings most at 4 Hz.
    felt = swings[1 : len(rates) + 1].mean(axis=1) / np.sqrt(len(decibels)) / (rates / 4 + 4 / rates)
    return np.asarray(felt.reshape(FLUCTUATION_BANDS, seconds).mean(axis=1), np.float32)
