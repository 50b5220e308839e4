"""The two points by which a picture is aligned."""

import numpy as np
from PIL import Image

from annotation import detection
from exports.averages.blending import Points

# As a share of the body's height.
_HALF_A_HEAD = 0.08


def locate(picture: Image.Image, modality: str) -> Points | None:
    """The eyes of a face, or the two ends of a body, in shares of the picture's width."""
    pixels = np.asarray(picture)
    points: Points | None = None
    if modality == "face":
        if face := detection.main_face(pixels):
            points = detection.find_eyes(pixels, face)
    elif body := detection.main_person(pixels):
        top, middle = _head(pixels, body)
        points = ((middle, top), (middle, body.top + body.height))
    return [[x / picture.width, y / picture.width] for x, y in points] if points else None


def _head(pixels: detection.Pixels, body: detection.Box) -> tuple[float, float]:
    """Its top and its middle. A face, if one is found, places it more exactly than the body's box does."""
    reach = body.height / 5
    area = detection.Box(body.centre[0] - reach, body.top - reach / 2, 2 * reach, 2 * reach)
    left, top, right, bottom = area.within(pixels.shape[1], pixels.shape[0])
    if left < right and top < bottom and (faces := detection.find_faces(area.cut(pixels), smallest=0.15)):
        x, y = faces[0].centre
        return top + y - _HALF_A_HEAD * body.height, left + x
    return body.top, body.centre[0]
