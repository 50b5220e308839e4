"""Finding faces, eyes and whole people in a picture, with the detectors that ship with OpenCV.

Pictures are uint8 arrays, RGB or grey. Each search runs on the smallest copy that can show what it
looks for, so its cost depends on `smallest` and not on the picture's size. Threads may call these at once.
"""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

Pixels = NDArray[np.uint8]
Point = tuple[float, float]

_FACE_WINDOW = 24
_PERSON_WINDOW = (64, 128)
# The share of the people detector's window that the body fills.
_BODY_WIDTH, _BODY_HEIGHT = 0.5, 0.78
# A panorama is searched at a coarser scale, rather than for long.
_LONGEST_SIDE = 1600


@dataclass(frozen=True)
class Box:
    """In the picture's pixels. A person's box can reach past its edges; `within` cuts that off."""

    left: float
    top: float
    width: float
    height: float
    confidence: float = 0.0

    @property
    def centre(self) -> Point:
        return self.left + self.width / 2, self.top + self.height / 2

    def grown(self, across: float, down: float | None = None) -> "Box":
        """Scaled about its centre."""
        width, height = self.width * across, self.height * (across if down is None else down)
        return Box(self.centre[0] - width / 2, self.centre[1] - height / 2, width, height, self.confidence)

    def within(self, width: int, height: int) -> tuple[int, int, int, int]:
        """Left, top, right and bottom, in whole pixels inside a picture of this size."""
        right, bottom = round(self.left + self.width), round(self.top + self.height)
        return max(0, round(self.left)), max(0, round(self.top)), min(width, right), min(height, bottom)

    def cut(self, pixels: Pixels) -> Pixels:
        left, top, right, bottom = self.within(pixels.shape[1], pixels.shape[0])
        return pixels[top:bottom, left:right]


class _Detectors(threading.local):
    """A cascade keeps state while it searches, so each thread loads its own."""

    def __init__(self) -> None:
        cascades = Path(cv2.__file__).parent / "data"
        self.faces = cv2.CascadeClassifier(str(cascades / "haarcascade_frontalface_alt2.xml"))
        self.eyes = cv2.CascadeClassifier(str(cascades / "haarcascade_eye.xml"))
        self.people = cv2.HOGDescriptor()
        self.people.setSVMDetector(np.asarray(cv2.HOGDescriptor.getDefaultPeopleDetector()))


_detectors = _Detectors()


def find_faces(pixels: Pixels, smallest: float = 0.1, step: float = 1.15) -> list[Box]:
    """Frontal faces by Viola and Jones (2004), the surest first.

    `smallest` is a share of the picture's shorter side, and `step` the ratio between the sizes tried.
    The confidence is the number of windows that agree, which falls as a face turns away.
    """
    grey, scale = _scaled_grey(pixels, min(1.0, _FACE_WINDOW / (smallest * min(pixels.shape[:2]))))
    boxes, votes = _detectors.faces.detectMultiScale2(grey, step, 3, minSize=(_FACE_WINDOW, _FACE_WINDOW))
    found = [_box(box, scale, count) for box, count in zip(boxes, votes, strict=True)]
    return sorted(found, key=lambda box: (-box.confidence, box.left, box.top))


def main_face(pixels: Pixels) -> Box | None:
    """The face that a photo is of: large and sure. Portraits are settled by a quick first look."""
    for smallest in (0.2, 0.1, 0.05):
        if faces := find_faces(pixels, smallest, step=1.1):
            return max(faces, key=lambda face: face.confidence * face.width)
    return None


def find_eyes(pixels: Pixels, face: Box) -> tuple[Point, Point] | None:
    """The centres of both eyes, the one on the picture's left first; nothing unless both are found."""
    centres = []
    for across in (0.08, 0.46):
        area = Box(face.left + across * face.width, face.top + 0.18 * face.height, *(0.46 * face.width,) * 2)
        left, top, _, _ = area.within(pixels.shape[1], pixels.shape[0])
        grey, scale = _scaled_grey(area.cut(pixels), 140 / face.width)
        boxes, votes = _detectors.eyes.detectMultiScale2(grey, 1.08, 2, maxSize=(48, 48))
        if not len(boxes):
            return None
        x, y = _box(boxes[int(np.argmax(votes))], scale, 0).centre
        centres.append((left + x, top + y))
    apart, tilt = centres[1][0] - centres[0][0], abs(centres[1][1] - centres[0][1])
    return (centres[0], centres[1]) if apart > 0.25 * face.width and tilt < 0.35 * apart else None


def find_people(pixels: Pixels, smallest: float = 0.5, least_confidence: float = 0.5) -> list[Box]:
    """Upright whole bodies by Dalal and Triggs (2005), the surest first, each boxed from head to foot.

    `smallest` is a share of the picture's height. The confidence is the classifier's margin.
    """
    body = _BODY_HEIGHT * _PERSON_WINDOW[1]
    grey, scale = _scaled_grey(pixels, body / (smallest * pixels.shape[0]))
    # The detector wants room around a body, which a well-framed photo does not leave.
    down = round(0.16 * grey.shape[0])
    across = max(16, (grey.shape[0] // 2 + down - grey.shape[1]) // 2 + 8)
    framed = np.asarray(cv2.copyMakeBorder(grey, down, down, across, across, cv2.BORDER_REPLICATE), np.uint8)
    return [
        _box(np.subtract(window, (across, down, 0, 0)), scale, margin).grown(_BODY_WIDTH, _BODY_HEIGHT)
        for window, margin in _merged(_person_windows(framed))
        if margin >= least_confidence and _has_edges(_box(window, 1, 0).cut(framed))
    ]


def main_person(pixels: Pixels) -> Box | None:
    """The person that a photo is of: tall and sure."""
    for smallest in (0.55, 0.3):
        if people := find_people(pixels, smallest):
            return max(people, key=lambda person: person.confidence * person.height**2)
    return None


def _person_windows(grey: Pixels) -> NDArray[np.float64]:
    """Left, top, width, height and margin of each window, at any size, that looks like a person."""
    windows = []
    level, scale = grey, 1.0
    while level.shape[1] >= _PERSON_WINDOW[0] and level.shape[0] >= _PERSON_WINDOW[1]:
        corners, margins = _detectors.people.detect(level, winStride=(8, 8))
        for corner, margin in zip(corners, np.ravel(margins), strict=True):
            windows.append([*np.divide([*corner, *_PERSON_WINDOW], scale), margin])
        level, scale = _scaled_grey(grey, scale / 1.06)
    return np.reshape(windows, (-1, 5))


def _merged(windows: NDArray[np.float64]) -> Iterator[tuple[NDArray[np.float64], float]]:
    """One window for each person. OpenCV's own merging lets weak hits on the legs pull it off the head."""
    while len(windows):
        best = windows[windows[:, 4].argmax()]
        offsets = abs(windows[:, :2] + windows[:, 2:4] / 2 - best[:2] - best[2:4] / 2)
        same = (offsets < np.maximum(windows[:, 2:4], best[2:4]) * (0.3, 0.4)).all(axis=1)
        weights = (windows[same, 4] + 1e-6) ** 2 * windows[same, 3] ** 2
        yield np.average(windows[same, :4], axis=0, weights=weights), best[4]
        windows = windows[~same]


def _has_edges(grey: Pixels) -> bool:
    """HOG ignores contrast, so it sees people in faint blurs. Those measure about 4 here, people 100."""
    return bool(np.percentile(abs(np.asarray(cv2.Laplacian(grey, cv2.CV_32F), np.float32)), 98) > 15)


def _scaled_grey(pixels: Pixels, scale: float) -> tuple[Pixels, float]:
    scale = min(scale, _LONGEST_SIDE / max(pixels.shape))
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels
    size = max(1, round(grey.shape[1] * scale)), max(1, round(grey.shape[0] * scale))
    resized = cv2.resize(grey, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR)
    return np.asarray(resized, np.uint8), scale


def _box(rectangle: "cv2.typing.Rect | NDArray[np.float64]", scale: float, confidence: float) -> Box:
    left, top, width, height = (float(value) / scale for value in rectangle)
    return Box(left, top, width, height, float(confidence))
