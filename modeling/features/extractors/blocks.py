"""Texture and colour descriptors of the blocks of square patches.

Each takes a stack of patches and the number of blocks along a side, and returns an array of
(patch, block, value), blocks in reading order. Histograms are returned as the square roots of their
shares, which makes the Euclidean distance between them Hellinger's.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from annotation.detection import Pixels
from modeling.features.extractors.result import Floats

ORIENTATIONS = 9
LEVELS = 4
_RING = ((0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1), (1, 0), (1, 1))
# The bilinear weight of each side pixel, relative to the corner pixel's.
_BESIDE = np.float32(2**0.5 - 1)


def local_binary_patterns(grey: Floats, blocks: int, *, rotations: bool = True) -> Floats:
    """Histograms of uniform LBP(8, 1), after Ojala et al. (2002): 59 bins, or 10 without rotations."""
    side = grey.shape[1]
    padded = np.pad(grey, ((0, 0), (1, 1), (1, 1)), mode="edge")
    rises = {(y, x): padded[:, 1 + y : 1 + y + side, 1 + x : 1 + x + side] - grey for y, x in _RING}
    codes = np.zeros(grey.shape, np.uint8)
    for bit, (y, x) in enumerate(_RING):
        # A diagonal point lies between pixels. Interpolating differences keeps ties exact where it is flat.
        rise = rises[y, x] + _BESIDE * (rises[y, 0] + rises[0, x]) if x and y else rises[y, x]
        codes += (rise >= 0).view(np.uint8) * np.uint8(1 << bit)
    bins = _pattern_bins(rotations)
    return _root_shares(_counts(bins.take(codes), int(bins.max()) + 1, blocks))


def oriented_gradients(grey: Floats, blocks: int) -> Floats:
    """HOG, after Dalal and Triggs (2005): nine unsigned orientations, normalised over the patch."""
    down, across = np.zeros_like(grey), np.zeros_like(grey)
    down[:, 1:-1] = grey[:, 2:] - grey[:, :-2]
    across[:, :, 1:-1] = grey[:, :, 2:] - grey[:, :, :-2]
    angles = np.arctan2(down, across) * np.float32(ORIENTATIONS / np.pi)
    # The small excess keeps level edges, at half a turn, in the first bin despite rounding.
    bins = (angles + np.float32(ORIENTATIONS + 1e-5)).astype(np.uint8) % ORIENTATIONS
    cells = _counts(bins, ORIENTATIONS, blocks, np.sqrt(down**2 + across**2))
    return _unit_length(np.minimum(_unit_length(cells), 0.2))


def colour_moments(patches: Pixels, blocks: int) -> Floats:
    """The mean and the standard deviation of each channel, on 0 to 1."""
    values = _by_block(patches, blocks).astype(np.float32)
    means = values.mean(axis=3)
    values -= means[..., None]
    spreads = np.sqrt(np.einsum("...i,...i", values, values) / values.shape[3])
    return np.concatenate((means / 255, spreads / 255), axis=2, dtype=np.float32)


def colour_histograms(patches: Pixels, blocks: int) -> Floats:
    """Four levels of each channel."""
    levels = patches // (256 // LEVELS)
    return np.concatenate([_root_shares(_counts(levels[..., c], LEVELS, blocks)) for c in range(3)], axis=2)


def block_means(maps: Floats, blocks: int) -> Floats:
    """Of maps shaped (patch, row, column, channel)."""
    return np.asarray(_by_block(maps, blocks).mean(axis=3))


def _by_block(patches: NDArray[np.uint8 | np.float32], blocks: int) -> NDArray[np.uint8 | np.float32]:
    """As (patch, block, channel, pixel)."""
    count, side, _, channels = patches.shape
    tiled = patches.reshape(count, blocks, side // blocks, blocks, side // blocks, channels)
    return tiled.transpose(0, 1, 3, 5, 2, 4).reshape(count, blocks**2, channels, -1)


def _counts(labels: NDArray[np.uint8], bins: int, blocks: int, weights: Floats | None = None) -> Floats:
    """All blocks' histograms in one pass."""
    count, side, _ = labels.shape
    slots = (_first_slots(count, side, blocks, bins) + labels).ravel()
    totals = np.bincount(slots, None if weights is None else weights.ravel(), count * blocks**2 * bins)
    return totals.reshape(count, blocks**2, bins).astype(np.float32)


@cache
def _first_slots(count: int, side: int, blocks: int, bins: int) -> NDArray[np.intp]:
    along = np.arange(side) // (side // blocks)
    return ((np.arange(count)[:, None, None] * blocks + along[:, None]) * blocks + along) * bins


@cache
def _pattern_bins(rotations: bool) -> NDArray[np.uint8]:
    """The bin of each 8-bit code. Those with more than one run of ones share the last."""
    bits = np.arange(256)[:, None] >> np.arange(8) & 1
    uniform = (bits != np.roll(bits, 1, axis=1)).sum(axis=1) <= 2
    bins = np.where(uniform, uniform.cumsum() - 1, 58) if rotations else np.where(uniform, bits.sum(1), 9)
    return bins.astype(np.uint8)


def _root_shares(counts: Floats) -> Floats:
    return np.asarray(np.sqrt(counts / counts[0, 0].sum()))


def _unit_length(cells: Floats) -> Floats:
    return np.asarray(cells / np.sqrt((cells**2).sum(axis=(1, 2), keepdims=True) + np.float32(1e-10)))
