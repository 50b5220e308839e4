"""Choosing the stretch of a recording that raters hear."""

import numpy as np
from numpy.typing import NDArray

from annotation.media.sounds import RATE, Samples

FRAMES_PER_SECOND = 50
SILENCE_DB = -65.0
_FRAME = RATE // FRAMES_PER_SECOND
_MARGIN = 5  # Frames kept around the speech, so that soft consonants survive.


def frame_levels(samples: Samples, frame: int = _FRAME) -> NDArray[np.float32]:
    """The level of each whole frame, in dB below full scale, without any constant offset."""
    frames = samples[: len(samples) // frame * frame].reshape(-1, frame)
    return np.asarray(10 * np.log10(frames.var(axis=1) + 1e-12), np.float32)


def sounding_frames(levels: NDArray[np.float32]) -> NDArray[np.bool_]:
    """Which frames stand out from the recording's own background."""
    audible = levels > SILENCE_DB
    if not audible.any():
        return audible
    loud, background = np.percentile(levels[audible], 95), np.percentile(levels, 5)
    above = audible & (levels > np.clip(background + 12, loud - 30, loud - 12))
    # A click is over within three frames; a syllable is not.
    lasting = np.convolve(above, np.ones(4), "full")[3:] == 4
    return np.convolve(lasting, np.ones(4), "full")[: len(levels)] > 0


def best_stretch(sounding: NDArray[np.bool_], seconds: float) -> tuple[int, int]:
    """The samples of the first stretch that begins with a word and is about as full of speech as any."""
    width = round(seconds * FRAMES_PER_SECOND)
    onsets = np.flatnonzero(np.diff(sounding, prepend=False) & sounding)
    starts = np.maximum(onsets - _MARGIN, 0)
    last = min(int(np.flatnonzero(sounding)[-1]) + 1 + 2 * _MARGIN, len(sounding))
    running = np.concatenate(([0], np.cumsum(sounding)))
    speech = running[np.minimum(starts + width, last)] - running[starts]
    start = int(starts[np.argmax(speech >= 0.85 * speech.max())])
    return start * _FRAME, min(start + width, last) * _FRAME


def fade(samples: Samples) -> Samples:
    """Soften both ends, where a cut would otherwise click."""
    faded = samples.copy()
    faded[: _FRAME // 2] *= np.linspace(0, 1, _FRAME // 2)
    faded[-2 * _FRAME :] *= np.linspace(1, 0, 2 * _FRAME)
    return faded
