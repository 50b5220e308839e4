"""A clip cut into frames, with the spectrum of each. Arrays have one frame in each row."""

from dataclasses import dataclass

import numpy as np
import soxr
from librosa import filters
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy import fft

from annotation.media import sounds
from modeling.features.extractors.result import Floats

# Above 8 kHz recordings differ more by microphone and codec than by speaker.
RATE = 16_000
FRAME = 1024
HOP = 320
FRAME_RATE = RATE / HOP
FREQUENCIES = fft.rfftfreq(FRAME, 1 / RATE).astype(np.float32)
TINY = np.float32(1e-10)

_WINDOW = filters.get_window("hann", FRAME).astype(np.float32)


@dataclass(frozen=True)
class Frames:
    samples: Floats
    magnitudes: Floats
    rms: Floats


def resample(clip: sounds.Samples) -> Floats:
    """From the rate at which clips are read to the one at which they are analysed."""
    return np.asarray(soxr.resample(clip, sounds.RATE, RATE), np.float32)


def cut_frames(samples: Floats) -> Frames:
    """The frames of `librosa.stft`, which would cost each new installation 15 seconds of compiling."""
    frames = sliding_window_view(np.pad(samples, FRAME // 2), FRAME)[::HOP]
    rms = np.sqrt(np.einsum("ij,ij->i", frames, frames) / FRAME)
    return Frames(frames, np.abs(fft.rfft(frames * _WINDOW)), rms)


def sounding(rms: Floats) -> NDArray[np.bool_]:
    """The frames that are not pauses: within 30 dB of the loudest, and audible."""
    return np.asarray(rms > max(rms.max() * 10 ** (-30 / 20), 1e-4))
