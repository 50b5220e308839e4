"""The paper's facial features (section 4.1.1)."""

import numpy as np

from annotation.detection import Box, Pixels, main_face
from modeling.features.extractors import blocks
from modeling.features.extractors.cutting import cut_square, to_grey
from modeling.features.extractors.gabor import gabor_magnitudes
from modeling.features.extractors.result import Description, NothingFound

SIDE = 128
TEXTURE_CELLS = 8
COLOUR_BLOCKS = 4


def describe_face(pixels: Pixels) -> Description:
    """Of the main face in an RGB picture."""
    return describe_crop(cut_square(pixels, locate_face(pixels), SIDE))


def locate_face(pixels: Pixels) -> Box:
    face = main_face(pixels)
    if face is None:
        raise NothingFound("No frontal face was found.")
    return face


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
