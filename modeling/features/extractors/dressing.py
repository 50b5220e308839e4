"""The paper's dressing features (section 4.1.2)."""

import numpy as np

from annotation.detection import Box, Pixels, main_person
from modeling.features.extractors import blocks
from modeling.features.extractors.body import Body, standing_body
from modeling.features.extractors.cutting import cut_square, to_grey
from modeling.features.extractors.pose import PoseModel
from modeling.features.extractors.result import Description, Floats, NothingFound
from modeling.features.extractors.skin import skin_maps

SIDE = 32
BLOCKS = 4


def describe_dressing(pixels: Pixels, pose: PoseModel | None = None) -> Description:
    """Of the main person in an RGB picture."""
    body = locate_body(pixels, pose)
    return Description(describe_parts(*cut_parts(pixels, body)), body.method)


def locate_person(pixels: Pixels) -> Box:
    person = main_person(pixels)
    if person is None:
        raise NothingFound("No standing person was found.")
    return person


def locate_body(pixels: Pixels, pose: PoseModel | None) -> Body:
    person = locate_person(pixels)
    return (pose and pose.find_body(pixels, person)) or standing_body(person)


def cut_parts(pixels: Pixels, body: Body) -> tuple[Pixels, Pixels]:
    """The 30 parts, and the head."""
    parts = np.stack([cut_square(pixels, part, SIDE) for part in body.parts()])
    return parts, cut_square(pixels, body.square_at(body.nose), SIDE)


def describe_parts(parts: Pixels, head: Pixels) -> dict[str, Floats]:
    grey = to_grey(parts)
    return {
        "hog": blocks.oriented_gradients(grey, BLOCKS),
        # A block of 64 pixels is too small for 59 bins.
        "lbp": blocks.local_binary_patterns(grey, BLOCKS, rotations=False),
        "colour moments": blocks.colour_moments(parts, BLOCKS),
        "colour histogram": blocks.colour_histograms(parts, BLOCKS),
        "skin": blocks.block_means(skin_maps(parts, head), BLOCKS),
    }
