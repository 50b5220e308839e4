"""Where the 30 parts of an outfit lie, given the joints of the person who wears it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from annotation.detection import Box

Points = NDArray[np.float64]

POSE, LAYOUT = "pose model", "body layout"
UPPER_PARTS, LOWER_PARTS = 20, 10
# An adult who stands facing the camera, in body heights: distance from the midline, and below the crown.
_STANDING = {
    "shoulder": (0.10, 0.19),
    "elbow": (0.12, 0.36),
    "wrist": (0.11, 0.50),
    "hip": (0.055, 0.49),
    "knee": (0.045, 0.72),
    "ankle": (0.035, 0.93),
}
_NOSE = 0.09
_PART_SIDE = 0.11


@dataclass(frozen=True)
class Body:
    """Points are (x, y) in pixels. `joints` is shaped (joint, side, 2): shoulder, elbow, wrist, hip,
    knee and ankle, with the side on the picture's left first."""

    joints: Points
    nose: Points
    method: str

    @property
    def height(self) -> float:
        """Measured along the trunk and legs, so that it is the same for someone who bends."""
        chain = self.joints[[0, 3, 4, 5]].mean(axis=1)
        length = np.linalg.norm(np.diff(chain, axis=0), axis=1).sum()
        return float(length / (_STANDING["ankle"][1] - _STANDING["shoulder"][1]))

    def part_centres(self) -> Points:
        """The neckline, a 3 × 3 grid on the trunk, five points down each arm, and five down each leg."""
        shoulders, hips = self.joints[0], self.joints[3]
        rows = [shoulders + down * (hips - shoulders) for down in (0.25, 0.5, 0.75)]
        trunk = [left + across * (right - left) for left, right in rows for across in (0.15, 0.5, 0.85)]
        limbs = [
            point
            for top, middle, end in (self.joints[:3], self.joints[3:])
            for pair in (top, (top + middle) / 2, middle, (middle + end) / 2, end)
            for point in pair
        ]
        return np.array([shoulders.mean(axis=0), *trunk, *limbs])

    def parts(self) -> list[Box]:
        return [self.square_at(centre) for centre in self.part_centres()]

    def square_at(self, centre: Points) -> Box:
        side = _PART_SIDE * self.height
        return Box(centre[0] - side / 2, centre[1] - side / 2, side, side)


def standing_body(person: Box) -> Body:
    """The usual proportions, fitted to a detected person."""
    crown = np.array([person.centre[0], person.top])
    offsets = np.array([[(-across, down), (across, down)] for across, down in _STANDING.values()])
    return Body(crown + person.height * offsets, crown + person.height * np.array([0, _NOSE]), LAYOUT)
