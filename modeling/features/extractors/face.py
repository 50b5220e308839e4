"""The paper's facial features (section 4.1.1)."""

import cv2
import numpy as np

from annotation.detection import Box, Pixels, find_eyes, main_face
from modeling.features.extractors import blocks
from modeling.features.extractors.cutting import resize_square, to_grey
from modeling.features.extractors.gabor import gabor_magnitudes
from modeling.features.extractors.result import Description, NothingFound

SIDE = 128
TEXTURE_CELLS = 8
COLOUR_BLOCKS = 4
# In face widths: how far apart the eyes are and how far down, in the cut face and in the detector's box.
_EYES_APART, _EYES_DOWN, _EYES_DOWN_IN_BOX = 0.38, 0.36, 0.39


def describe_face(pixels: Pixels) -> Description:
    """Of the main face in an RGB picture."""
    return describe_crop(cut_face(pixels))


def locate_face(pixels: Pixels) -> Box:
    face = main_face(pixels)
    if face is None:
        raise NothingFound("No frontal face was found.")
    return face


def cut_face(pixels: Pixels) -> Pixels:
    """The main face at 128 × 128, with its eyes level and in fixed places where both are found."""
    face = locate_face(pixels)
    middle = np.array([face.centre[0], face.top + _EYES_DOWN_IN_BOX * face.height])
    across, down = _EYES_APART * face.width, 0.0
    if eyes := find_eyes(pixels, face):
        middle, (across, down) = np.mean(eyes, axis=0), np.subtract(eyes[1], eyes[0])
    side = round(np.hypot(across, down) / _EYES_APART)
    turn = cv2.getRotationMatrix2D(tuple(middle), np.degrees(np.arctan2(down, across)), 1)
    turn[:, 2] += side * np.array([0.5, _EYES_DOWN]) - middle
    upright = cv2.warpAffine(pixels, turn, (side, side), borderMode=cv2.BORDER_REPLICATE)
    return resize_square(np.asarray(upright, np.uint8), SIDE)


def describe_crop(face: Pixels) -> Description:
    """Of a face that is already cut to 128 × 128."""
    grey = to_grey(face[None])
    return Description(
        {
            "lbp": blocks.local_binary_patterns(grey, TEXTURE_CELLS),
            "gabor": np.sqrt(blocks.block_means(gabor_magnitudes(grey[0])[None], TEXTURE_CELLS)),
            "colour moments": blocks.colour_moments(face[None], COLOUR_BLOCKS),
        }
    )
