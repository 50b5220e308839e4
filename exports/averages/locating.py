"""The two points by which a picture is aligned."""

import numpy as np
from PIL import Image

from annotation import detection
from exports.averages.blending import Points


def locate(picture: Image.Image, modality: str) -> Points | None:
    """The eyes of a face, or the two ends of a body, in shares of the picture's width."""
    pixels = np.asarray(picture)
    points: Points | None = None
    if modality == "face":
        if face := detection.main_face(pixels):
            points = detection.find_eyes(pixels, face)
    elif body := detection.main_person(pixels):
        middle = body.left + body.width / 2
        points = ((middle, body.top), (middle, body.top + body.height))
    return [[x / picture.width, y / picture.width] for x, y in points] if points else None
