"""The study options that act on a detected face: cropping a portrait to it, and hiding it in an outfit."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageDraw

from annotation.detection import Box, Pixels, find_faces, main_face, main_person

# Most frontal faces get this many of the detector's votes, and false ones half as many at most.
_SURE_FACE = 14
_MASK_GREY = (128, 128, 128)


def portrait_box(face: Box) -> Box:
    """A 4:5 frame around a detected face, from above the hair to below the chin."""
    return replace(face, top=face.top - 0.06 * face.height).grown(1.56, 1.95)


def face_crop(picture: Image.Image) -> tuple[int, int, int, int] | None:
    face = main_face(np.asarray(picture))
    return portrait_box(face).within(*picture.size) if face else None


def mask_face(picture: Image.Image) -> tuple[Image.Image, bool]:
    """The picture with a plain oval over the wearer's face, and whether that face was surely found.

    If none was found, a larger oval goes where the head of a standing person would be.
    """
    pixels = np.asarray(picture)
    whole = Box(0, 0, *picture.size).grown(1, 0.86)
    person = main_person(pixels) or whole
    face = _face_of(pixels, person) or _face_of(pixels, whole) or _close_up(pixels)
    if face:
        oval = face.grown(1.15, 1.4)
    else:
        # The people detector sometimes takes the legs and hips for a whole, smaller person.
        body = person if person.top < 0.15 * picture.height or person.confidence > 2 else whole
        side = 0.22 * body.height
        oval = Box(body.centre[0] - side / 2, body.top - 0.03 * body.height, side, side)
    masked = picture.copy()
    corners = oval.left, oval.top, oval.left + oval.width, oval.top + oval.height
    ImageDraw.Draw(masked).ellipse(corners, _MASK_GREY)
    return masked, face is not None and face.confidence > _SURE_FACE / 2


def _face_of(pixels: Pixels, person: Box) -> Box | None:
    """Only where a head can be, since patterned clothes pass for faces too."""
    side = 0.44 * person.height
    area = Box(person.centre[0] - side / 2, person.top - 0.14 * person.height, side, side)
    return face_in(pixels, area, 0.065 * person.height, step=1.05)


def _close_up(pixels: Pixels) -> Box | None:
    """A small face away from the wearer's head is a passer-by's."""
    face = main_face(pixels)
    return face if face and face.confidence >= _SURE_FACE and face.height > 0.12 * len(pixels) else None


def face_in(pixels: Pixels, area: Box, smallest: float, step: float) -> Box | None:
    """The surest face in one part of a picture, of at least `smallest` pixels."""
    left, top, right, bottom = area.within(pixels.shape[1], pixels.shape[0])
    side = min(right - left, bottom - top)
    faces = find_faces(area.cut(pixels), smallest / side, step) if side > smallest else []
    return replace(faces[0], left=faces[0].left + left, top=faces[0].top + top) if faces else None
