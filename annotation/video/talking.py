"""Finding stretches of clear speech in a sound track, a few seconds of it at a time.

Speech comes in syllables with quiet between them, and its pitch glides. Music holds its notes, applause
has no pitch, and either one behind a voice fills the quiet.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from annotation.media.sounds import RATE, Samples
from annotation.media.speech import FRAMES_PER_SECOND, frame_levels, sounding_frames

CONTEXT_SECONDS = 3
_HOP = RATE // FRAMES_PER_SECOND
_CHUNK_SECONDS = 40
_LEAD_IN = 5  # frames
_PITCH_RATE = 8000
_LAGS = (_PITCH_RATE // 500, _PITCH_RATE // 65)
_CLEAR_DB = 18


@dataclass(frozen=True)
class Stretch:
    """`samples` hold the stretch and some context, and begin at `offset`. Times are in seconds."""

    start: float
    end: float
    offset: float
    samples: Samples


def speech_stretches(blocks: Iterable[Samples], seconds: float = 5) -> Iterator[Stretch]:
    """Stretches that start at a word and do not overlap, from a track given in consecutive blocks."""
    width, context = round(seconds * FRAMES_PER_SECOND), CONTEXT_SECONDS * FRAMES_PER_SECOND
    held: list[Samples] = []
    origin = free = 0  # In frames: where the held sound begins, and where within it a stretch may.
    for block in chain(blocks, [None]):
        if block is not None:
            held.append(block)
            if sum(map(len, held)) < (_CHUNK_SECONDS + 2 * seconds) * RATE:
                continue
        samples = np.concatenate([np.zeros(0, np.float32), *held])
        frames = len(samples) // _HOP
        # Near the end of a chunk, the next chunk will know better.
        stop = frames if block is None else frames - 2 * width - context
        for start, end in _stretches(samples, free, stop, width):
            first = max(start - context, 0)
            begins, ends, offset = ((origin + frame) / FRAMES_PER_SECOND for frame in (start, end, first))
            yield Stretch(begins, ends, offset, samples[first * _HOP : (end + context) * _HOP])
            free = end
        dropped = max(stop - context, 0)
        held, origin, free = [samples[dropped * _HOP :]], origin + dropped, max(free, stop) - dropped


def _stretches(samples: Samples, free: int, stop: int, width: int) -> Iterator[tuple[int, int]]:
    levels = frame_levels(samples)
    if len(levels) < width // 2 or levels.max() < -55:
        return
    pitch = _pitch(samples, len(levels))
    judged = [
        (start, speech)
        for start in _word_starts(levels)
        if start >= free
        and (speech := _judge(levels[start : start + width], pitch[start : start + width], width))
    ]
    for start, speech in judged:
        rivals = [other for at, other in judged if start <= at < start + width]
        if free <= start < stop and speech >= 0.85 * max(rivals):
            free = min(start + width, len(levels))
            yield start, free


def _word_starts(levels: NDArray[np.float32]) -> list[int]:
    """Just before each rise of 12 dB that follows a moment of quiet."""
    padded = np.pad(levels, (_LEAD_IN, 0), constant_values=-120)
    before = sliding_window_view(padded, _LEAD_IN)[:-1].mean(axis=1)
    rising = (levels > before + 12) & (levels > -55)
    return [max(int(at) - _LEAD_IN, 0) for at in np.flatnonzero(np.diff(rising, prepend=False) & rising)]


def _judge(levels: NDArray[np.float32], pitch: NDArray[np.float64], width: int) -> int:
    """The number of frames with a gliding pitch, or 0 unless this is clear speech."""
    sounding = sounding_frames(levels)
    voiced = sounding & np.isfinite(pitch)
    if voiced.sum() < 0.15 * width or sounding.sum() < 0.3 * width or not voiced[: width // 6].any():
        return 0
    span = np.flatnonzero(sounding)
    spoken = levels[span[0] : span[-1] + 1]
    quiet, loud = np.percentile(spoken, [5, 90])
    glides = np.abs(np.diff(pitch))[voiced[1:] & voiced[:-1]]
    gliding = int(np.count_nonzero((glides > 0.004) & (glides < 0.1)))
    syllables = np.count_nonzero(
        np.diff((np.convolve(spoken, np.ones(3) / 3, "valid") > loud - 8).astype(int)) == 1
    )
    if (
        loud - quiet < _CLEAR_DB
        or syllables < 0.8 * len(spoken) / FRAMES_PER_SECOND
        or np.diff(span).max() > 1.5 * FRAMES_PER_SECOND
        or gliding < 0.4 * max(len(glides), 20)
    ):
        return 0
    return gliding


def _pitch(samples: Samples, frames: int) -> NDArray[np.float64]:
    """The logarithm of each frame's period, by autocorrelation; NaN where it has none."""
    step = RATE // _PITCH_RATE
    hop = _HOP // step
    low = samples[: frames * _HOP].reshape(-1, step) @ np.full(step, 1 / step, np.float32)
    windows = sliding_window_view(np.pad(low, hop // 2), 2 * hop)[::hop]
    taper = np.hanning(2 * hop).astype(np.float32)
    tapered = np.vstack([taper, (windows - windows.mean(axis=1, keepdims=True)) * taper])
    raw = np.fft.irfft(np.abs(np.fft.rfft(tapered, 512)) ** 2)[:, : _LAGS[1] + 2]
    # Dividing by the taper's own autocorrelation undoes its decay (Boersma 1993).
    likeness = raw[1:] / (raw[1:, :1] + 1e-12) / (raw[0] / raw[0, 0])
    lags = np.arange(*_LAGS)
    lag = lags[np.argmax(likeness[:, lags] - 0.05 * np.log2(lags), axis=1)]
    left, peak, right = (likeness[np.arange(frames), lag + side] for side in (-1, 0, 1))
    exact = lag + np.clip(0.5 * (left - right) / np.minimum(left - 2 * peak + right, -1e-9), -0.5, 0.5)
    return np.where((peak > 0.65) & (peak >= left) & (peak >= right), np.log(exact), np.nan)
