"""Short codes that barely change when a file is resized, re-encoded or made louder."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from annotation.media.sounds import RATE, Samples

_SIDE = 16
BITS = _SIDE * _SIDE
NEAR_BITS = 28


def picture_fingerprint(picture: Image.Image) -> str:
    """The signs of the coarsest cosine coefficients that vary in both directions."""
    grey = np.asarray(picture.convert("L").resize((64, 64), Image.Resampling.BOX), np.float64)
    waves = np.cos(np.outer(np.arange(1, _SIDE + 1), np.arange(64) + 0.5) * np.pi / 64)
    return _above_median(waves @ grey @ waves.T)


def sound_fingerprint(samples: Samples) -> str:
    """The ripple of the long-term spectrum, which stays the same when the sound starts later."""
    seconds = 8
    power = np.abs(np.fft.rfft(samples, seconds * RATE)) ** 2
    # Bands of 4 Hz from 200 Hz: too fine for the speaker's pitch to decide them.
    bands = power[200 * seconds :][: (BITS + 2) * 4 * seconds].reshape(BITS + 2, -1).sum(axis=1)
    return _above_median(np.diff(np.log(bands + 1e-12), n=2))


def near_pairs(fingerprints: Sequence[str], first_new: int = 0) -> Iterator[tuple[int, int]]:
    """For each fingerprint from `first_new` on that is close to an earlier one: (earlier, it)."""
    packed = np.frombuffer(bytes.fromhex("".join(fingerprints)), np.uint8)
    signs = np.unpackbits(packed).reshape(-1, BITS).astype(np.float32) * 2 - 1
    for start in range(max(first_new, 1), len(signs), 256):
        agreement = np.tril(signs[start : start + 256] @ signs[: start + 256].T, start - 1)
        for row in np.flatnonzero(agreement.max(axis=1) >= BITS - 2 * NEAR_BITS):
            yield int(agreement[row].argmax()), start + int(row)


def _above_median(values: NDArray[np.floating]) -> str:
    return np.packbits(values > np.median(values)).tobytes().hex()
