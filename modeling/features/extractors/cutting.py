"""Cutting squares of a fixed size out of a picture."""

import cv2
import numpy as np

from annotation.detection import Box, Pixels
from modeling.features.extractors.result import Floats


def cut_square(pixels: Pixels, box: Box, side: int, *, repeat_edges: bool = True) -> Pixels:
    """The square around a box, undistorted. What lies outside the picture repeats its edge, or is black."""
    reach = max(1, round(max(box.width, box.height)))
    left, top = (round(middle - reach / 2) for middle in box.centre)
    border = cv2.BORDER_REPLICATE if repeat_edges else cv2.BORDER_CONSTANT
    shift = np.array([[1.0, 0, -left], [0, 1, -top]])
    square = cv2.warpAffine(pixels, shift, (reach, reach), flags=cv2.INTER_NEAREST, borderMode=border)
    return resize_square(np.asarray(square, np.uint8), side)


def resize_square(square: Pixels, side: int) -> Pixels:
    # Averaging by area keeps fine patterns from aliasing.
    interpolation = cv2.INTER_AREA if len(square) > side else cv2.INTER_LINEAR
    return np.asarray(cv2.resize(square, (side, side), interpolation=interpolation), np.uint8)


def convert(patches: Pixels, code: int) -> Pixels:
    """`cv2.cvtColor` on a whole stack of patches."""
    converted = cv2.cvtColor(patches.reshape(-1, *patches.shape[2:]), code)
    return np.asarray(converted, np.uint8).reshape(len(patches), -1, *converted.shape[1:])


def to_grey(patches: Pixels) -> Floats:
    return convert(patches, cv2.COLOR_RGB2GRAY).astype(np.float32)
