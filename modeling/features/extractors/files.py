"""The extractor of a given name, as a function from a file to its description."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

import numpy as np

from annotation.detection import Box, Pixels
from annotation.media.pictures import read_picture
from annotation.media.sounds import read_sound
from modeling.features.extractors.cutting import cut_square
from modeling.features.extractors.dressing import describe_dressing, locate_person
from modeling.features.extractors.encoders import Encoder
from modeling.features.extractors.face import describe_face, locate_face
from modeling.features.extractors.names import PAPER
from modeling.features.extractors.pose import PoseModel
from modeling.features.extractors.result import Description
from modeling.features.extractors.voice.describing import describe_voice, locate_speech
from modeling.features.extractors.voice.frames import cut_frames, resample

Extractor = Callable[[Path], Description]

# Encoders learned from photos with some room around their subject, hair included.
FACE_ROOM, BODY_ROOM = 1.6, 1.15
_ENCODED_SIDE = 448

_encoder = lru_cache(maxsize=2)(Encoder)
_pose_model = lru_cache(maxsize=1)(PoseModel)


def load_extractor(modality: str, name: str = PAPER, pose_file: Path | None = None) -> Extractor:
    """`name` is "paper" or a model id. The extractor raises `Refusal` for a file that it cannot describe."""
    if name != PAPER:
        return _encoding(modality, name)
    if modality == "voice":
        return lambda path: describe_voice(read_sound(path))
    if modality == "face":
        return lambda path: describe_face(read_pixels(path))
    pose = _pose_model(pose_file) if pose_file else None
    return lambda path: describe_dressing(read_pixels(path), pose)


def read_pixels(path: Path) -> Pixels:
    return np.asarray(read_picture(path))


def _encoding(modality: str, model_id: str) -> Extractor:
    encoder = _encoder(model_id, "sound" if modality == "voice" else "picture")

    def voice(path: Path) -> Description:
        clip = read_sound(path)
        locate_speech(cut_frames(resample(clip)))
        return encoder.describe_sound(clip)

    def picture(path: Path) -> Description:
        pixels = read_pixels(path)
        return encoder.describe_picture(cut_square(pixels, _subject(pixels, modality), _ENCODED_SIDE))

    return voice if modality == "voice" else picture


def _subject(pixels: Pixels, modality: str) -> Box:
    return (
        locate_face(pixels).grown(FACE_ROOM) if modality == "face" else locate_person(pixels).grown(BODY_ROOM)
    )
