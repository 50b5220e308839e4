"""Joints from BlazePose (Bazarevsky et al., 2020), run by OpenCV."""

import threading
from pathlib import Path

import cv2
import numpy as np

from annotation.detection import Box, Pixels
from modeling.features.extractors.body import POSE, Body, Points
from modeling.features.extractors.cutting import cut_square
from modeling.features.pose_file import read_pose_model

_SIDE = 256
# Its landmarks for the shoulders, elbows, wrists, hips, knees and ankles: the person's right, then left.
_JOINTS = np.array([[12, 11], [14, 13], [16, 15], [24, 23], [26, 25], [28, 27]])
_NOSE = 0
_FRAMING = [33, 34]
_LOOKS = 3
_WELL_FRAMED = 0.1


class PoseModel:
    """It finds a body in almost anything, so it is only shown what the people detector has found."""

    def __init__(self, path: Path) -> None:
        self._network = cv2.dnn.readNetFromTFLite(np.frombuffer(read_pose_model(path), np.uint8))
        self._turn = threading.Lock()

    def find_body(self, pixels: Pixels, person: Box) -> Body | None:
        """Nothing if the model doubts that this is a body."""
        points = self._landmarks(pixels, person.grown(1.3), _LOOKS)
        if points is None:
            return None
        joints = points[_JOINTS]
        faces_away = joints[0, 0, 0] > joints[0, 1, 0]
        return Body(joints[:, ::-1] if faces_away else joints, points[_NOSE], POSE)

    def _landmarks(self, pixels: Pixels, view: Box, looks: int) -> Points | None:
        square = cut_square(pixels, view, _SIDE, repeat_edges=False)
        with self._turn:
            self._network.setInput(cv2.dnn.blobFromImage(square, 1 / 255))
            landmarks, presence = map(np.array, self._network.forward(["Identity", "Identity_1"]))
        if presence.item() < 0.5:
            return None
        points: Points = (landmarks.reshape(-1, 5)[:, :2] / _SIDE - 0.5) * view.height + view.centre
        # It also says how it would like the body framed, which mends a box that cuts off the head.
        middle, edge = points[_FRAMING]
        side = 2.5 * float(np.linalg.norm(edge - middle))
        off = max(abs(middle - view.centre).max(), abs(side - view.height) / 2) / view.height
        if looks == 1 or off < _WELL_FRAMED or not 0.5 < side / view.height < 2:
            return points
        return self._landmarks(pixels, Box(middle[0] - side / 2, middle[1] - side / 2, side, side), looks - 1)
