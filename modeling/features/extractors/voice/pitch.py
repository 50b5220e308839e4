"""Pitch by YIN (de Cheveigné and Kawahara, 2002)."""

import numpy as np
from scipy import fft

from modeling.features.extractors.result import Floats
from modeling.features.extractors.voice.frames import FRAME, RATE, TINY

LOWEST, HIGHEST = 60, 500
TROUGH = 0.15
# Frames that are less periodic than this are not voiced.
VOICED = 0.4
_SHORTEST, _LONGEST = RATE // HIGHEST, -(-RATE // LOWEST)
_RUNGS = 3 * np.arange(1, 13)
_PADDED = fft.next_fast_len(FRAME + _LONGEST, real=True)


def track_pitch(frames: Floats) -> tuple[Floats, Floats]:
    """Each frame's frequency, as in `librosa.yin`, and its aperiodicity, which that does not return."""
    spectra = fft.rfft(frames, _PADDED)
    correlations = fft.irfft(spectra * spectra.conj(), _PADDED)[:, : _LONGEST + 1]
    differences = 2 * (correlations[:, :1] - correlations[:, 1:]) - (frames[:, :_LONGEST] ** 2).cumsum(axis=1)
    running_means = differences.cumsum(axis=1) / np.arange(1, _LONGEST + 1, dtype=np.float32)
    curves = (differences / (running_means + TINY))[:, _SHORTEST - 1 :]

    deep_troughs = (curves[:, :-1] < TROUGH) & (curves[:, :-1] <= curves[:, 1:])
    best = np.where(deep_troughs.any(axis=1), deep_troughs.argmax(axis=1), curves.argmin(axis=1))
    best = best.clip(1, curves.shape[1] - 2)
    before, at, after = (curves[np.arange(len(curves)), best + step] for step in (-1, 0, 1))
    shifts = ((before - after) / 2 / np.maximum(before + after - 2 * at, TINY)).clip(-1, 1)
    return (RATE / (_SHORTEST + best + shifts)).astype(np.float32), at


def pitch_summary(frequencies: Floats, aperiodicities: Floats) -> list[float]:
    """Level, range and movement in semitones, robust to octave errors; how much and how clearly it is
    voiced; and the share of the time spent around each of 12 pitches, a minor third apart."""
    voiced = aperiodicities < VOICED
    semitones = 12 * np.log2(frequencies[voiced] / LOWEST)
    levels = np.percentile(semitones, (10, 25, 50, 75, 90))
    spreads = np.array([levels[3] - levels[1], levels[4] - levels[0], np.median(abs(np.diff(semitones)))])
    shares = np.maximum(1 - abs(semitones[:, None] - _RUNGS) / 3, 0).mean(axis=0)
    return [*levels, *spreads, voiced.mean(), aperiodicities[voiced].mean(), *np.sqrt(shares)]
