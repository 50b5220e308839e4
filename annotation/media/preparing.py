"""From a researcher's file to the one that rankers, labellers and features all get."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from annotation.errors import Refusal
from annotation.media.faces import face_crop, mask_face
from annotation.media.fingerprints import picture_fingerprint, sound_fingerprint
from annotation.media.loudness import TARGET_LUFS, amplify, loudness
from annotation.media.pictures import LONGEST_SIDE, encode_picture, read_picture, shrink
from annotation.media.sounds import RATE, encode_sound, read_sound
from annotation.media.speech import best_stretch, fade, frame_levels, sounding_frames

SHORTEST_VOICE_SECONDS = 0.5
_SETTINGS_OF = {
    "face": ["crop_faces"],
    "dressing": ["mask_faces"],
    "voice": ["voice_seconds", "level_loudness"],
}


@dataclass(frozen=True)
class Treatment:
    """The settings of a study that shape its media."""

    voice_seconds: float = 5
    level_loudness: bool = True
    crop_faces: bool = False
    mask_faces: bool = False

    def of(self, modality: str) -> dict[str, float | bool]:
        """The settings that bear on one modality, as each file records them."""
        return {name: getattr(self, name) for name in _SETTINGS_OF[modality]}


@dataclass(frozen=True)
class Prepared:
    data: bytes
    suffix: str
    details: dict[str, Any]
    masked: bytes = b""
    # What the researcher should know about this file, though it can be used.
    notes: list[str] = field(default_factory=list)


def prepare(path: Path, modality: str, treatment: Treatment) -> Prepared:
    """Raises a refusal that begins with the file's name if it cannot be used."""
    if modality == "voice":
        return _voice(path, treatment)
    crop, mask = modality == "face" and treatment.crop_faces, modality == "dressing" and treatment.mask_faces
    # A face may be a small part of its picture, so a picture to be cropped is read larger.
    picture = read_picture(path, 3 * LONGEST_SIDE if crop else LONGEST_SIDE)
    details: dict[str, Any] = {"fingerprint": picture_fingerprint(picture)}
    masked, notes = b"", []
    if crop and (box := face_crop(picture)):
        details["crop"] = [round(edge / side, 4) for edge, side in zip(box, picture.size * 2, strict=True)]
        picture = picture.crop(box)
    elif crop:
        notes.append("no face was found, so the picture is not cropped.")
    picture = shrink(picture)
    if mask:
        covered, details["face_found"] = mask_face(picture)
        masked = encode_picture(covered)
        if not details["face_found"]:
            notes.append("the face was not surely found, so check that the mask covers it.")
    details |= {"width": picture.width, "height": picture.height}
    return Prepared(encode_picture(picture), ".jpg", details, masked, notes)


def _voice(path: Path, treatment: Treatment) -> Prepared:
    samples = read_sound(path)
    sounding = sounding_frames(frame_levels(samples))
    if len(samples) >= SHORTEST_VOICE_SECONDS * RATE and not sounding.any():
        raise Refusal(f"{path.name} is silent.")
    start, end = best_stretch(sounding, treatment.voice_seconds) if sounding.any() else (0, 0)
    if end - start < SHORTEST_VOICE_SECONDS * RATE:
        raise Refusal(f"{path.name} is too short to judge: it has under {SHORTEST_VOICE_SECONDS} s of sound.")
    clip = fade(samples[start:end] - samples[start:end].mean())
    original_lufs = loudness(clip)
    gain_db = TARGET_LUFS - original_lufs if treatment.level_loudness else 0.0
    details = {
        "start": start / RATE,
        "seconds": len(clip) / RATE,
        "original_lufs": round(original_lufs, 2),
        "gain_db": round(gain_db, 2),
        "fingerprint": sound_fingerprint(clip),
    }
    return Prepared(encode_sound(amplify(clip, gain_db) if gain_db else clip), ".mp3", details)
