"""Loudness as ITU-R BS.1770 defines it, and levelling to a common value."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotation.media.sounds import RATE, Samples

TARGET_LUFS = -23.0
_KNEE, _CEILING = 0.8, 0.95
# The standard's two K-weighting filters, as (numerator, denominator) at 48 kHz.
_FILTERS = (
    ((1.53512485958697, -2.69169618940638, 1.19839281085285), (1.0, -1.69065929318241, 0.73248077421585)),
    ((1.0, -2.0, 1.0), (1.0, -1.99004745483398, 0.99007225036621)),
)


def loudness(samples: Samples) -> float:
    """Integrated loudness in LUFS of at least 0.4 s of sound that is not silent."""
    # Filtering by FFT spares the second that importing scipy.signal takes.
    length = (len(samples) // RATE + 2) * RATE
    weighted = np.fft.irfft(np.fft.rfft(samples, length) * _k_weighting(length))[: len(samples)]
    step = RATE // 10
    tenths = np.square(weighted[: len(weighted) // step * step]).reshape(-1, step).mean(axis=1)
    blocks = np.convolve(tenths, np.full(4, 0.25), "valid")
    audible = blocks[blocks >= min(10 ** ((-70 + 0.691) / 10), blocks.max())]
    return float(10 * np.log10(audible[audible > audible.mean() / 10].mean()) - 0.691)


def amplify(samples: Samples, gain_db: float) -> Samples:
    """Apply a gain, rounding off the rare peak that would otherwise clip."""
    louder = samples * np.float32(10 ** (gain_db / 20))
    peaks = np.abs(louder) > _KNEE
    room = _CEILING - _KNEE
    louder[peaks] = np.sign(louder[peaks]) * (_KNEE + room * np.tanh((np.abs(louder[peaks]) - _KNEE) / room))
    return louder


@lru_cache(maxsize=8)
def _k_weighting(length: int) -> NDArray[np.complex64]:
    z = np.exp(2j * np.pi * np.fft.rfftfreq(length, 1 / RATE) / 48_000)
    shelf, high_pass = (np.polyval(above, z) / np.polyval(below, z) for above, below in _FILTERS)
    return np.asarray(shelf * high_pass, np.complex64)
