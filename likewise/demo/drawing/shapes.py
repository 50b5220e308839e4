"""Outlines, as arrays of points."""

import re
from collections.abc import Sequence
from functools import lru_cache
from math import comb

import numpy as np
from numpy.typing import NDArray

Shape = NDArray[np.float64]
_STEPS = np.linspace(0, 1, 15)[1:, None]
_TURN = np.linspace(0, 2 * np.pi, 48)


@lru_cache(maxsize=512)
def path(text: str) -> Shape:
    """The points along an SVG path made of absolute M, L, Q and C commands."""
    runs: list[Shape] = []
    for command, numbers in re.findall(r"([MLQC])([^MLQC]*)", text):
        points = np.array(numbers.replace(",", " ").split(), float).reshape(-1, 2)
        if command in "QC":
            controls, degree = np.vstack([runs[-1][-1], points]), len(points)
            orders = np.arange(degree + 1)
            weights = [comb(degree, order) for order in range(degree + 1)]
            points = (weights * _STEPS**orders * (1 - _STEPS) ** (degree - orders)) @ controls
        runs.append(points)
    return np.vstack(runs)


def flipped(shape: Shape, side: int = -1) -> Shape:
    return shape * (side, 1)


def symmetric(right_half: str) -> Shape:
    half = path(right_half)
    return np.vstack([half, flipped(half)[::-1]])


def ellipse(x: float, y: float, across: float, down: float | None = None) -> Shape:
    return np.column_stack([x + across * np.cos(_TURN), y + (down or across) * np.sin(_TURN)])


def ribbon(spine: Shape, radii: Sequence[float] | NDArray[np.float64]) -> Shape:
    """A band along a line, its half-width passing through the given values at even steps."""
    along = np.gradient(spine, axis=0)
    normal = along[:, ::-1] * (1, -1) / np.hypot(*along.T)[:, None]
    width = np.interp(np.linspace(0, 1, len(spine)), np.linspace(0, 1, len(radii)), radii)[:, None]
    return np.vstack([spine + normal * width, (spine - normal * width)[::-1]])


def rounded(joints: Sequence[tuple[float, float, float]]) -> NDArray[np.float64]:
    """A limb's (x, y, radius) at a hundred even steps, with the corners at its joints softened."""
    steps = np.linspace(0, len(joints) - 1, 100)
    columns = [np.interp(steps, range(len(joints)), column) for column in zip(*joints, strict=True)]
    padded = np.pad(columns, ((0, 0), (7, 7)), "reflect", reflect_type="odd")
    window = np.hanning(15) / np.hanning(15).sum()
    return np.column_stack([np.convolve(column, window, "valid") for column in padded])


def limb(steps: NDArray[np.float64], ease: float = 0) -> Shape:
    return ribbon(steps[:, :2], steps[:, 2] + ease)
