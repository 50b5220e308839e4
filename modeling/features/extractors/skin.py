"""How much each pixel looks like bare skin, for skin of any tone.

Pigment and light change how bright skin is far more than its hue, so brightness decides nothing here.
"""

import cv2
import numpy as np

from annotation.detection import Pixels
from modeling.features.extractors.cutting import convert
from modeling.features.extractors.result import Floats

# How far a body's skin strays from its face's colour, in hue and in saturation, both on 0 to 255.
_SPREAD = (8.0, 40.0)
_LEVELS = np.arange(256)
# Hues are turned so that red, where the circle closes, lies in the middle.
_TURN = 128
_ANY_HUE = np.interp((_LEVELS - _TURN) * 360 / 256, [-25, -5, 45, 60], [0, 1, 1, 0]).astype(np.float32)
_ANY_SATURATION = np.interp(_LEVELS / 255, [0.03, 0.07, 0.7, 0.85], [0, 1, 1, 0]).astype(np.float32)


def skin_maps(patches: Pixels, head: Pixels) -> Floats:
    """Two values from 0 to 1 for each pixel: likeness to anybody's skin, and to this person's own face."""
    hue, saturation = _hue_and_saturation(patches)
    anybody = _ANY_HUE.take(hue) * _ANY_SATURATION.take(saturation)
    own_hue, own_saturation = (
        np.exp(-0.5 * ((_LEVELS - middle) / spread) ** 2, dtype=np.float32)
        for middle, spread in zip(face_colour(head), _SPREAD, strict=True)
    )
    return np.stack((anybody, anybody * own_hue.take(hue) * own_saturation.take(saturation)), axis=-1)


def face_colour(head: Pixels) -> tuple[float, float]:
    """The median hue and saturation of what could be skin in the middle of a head."""
    edge = len(head) // 4
    hue, saturation = _hue_and_saturation(head[None, edge:-edge, edge:-edge])
    skin = _ANY_HUE[hue] * _ANY_SATURATION[saturation] > 0.5
    if not skin.any():
        return _TURN + 14, 90  # The face is hidden: the middle of the human range.
    return float(np.median(hue[skin])), float(np.median(saturation[skin]))


def _hue_and_saturation(patches: Pixels) -> tuple[Pixels, Pixels]:
    hsv = convert(patches, cv2.COLOR_RGB2HSV_FULL)
    return hsv[..., 0] + np.uint8(_TURN), hsv[..., 1]
