"""Turning a researcher's picture or sound into an example."""

from pathlib import Path

from annotation.labelling.examples import Example
from annotation.media import pictures, sounds
from annotation.media.formats import SOUND_SUFFIXES

_LONGEST_SIDE = 512
_SECONDS = 10


def read_example(path: Path, source: str = "") -> Example:
    """Without metadata, like a stimulus. A sound keeps its loudness, which may be what it shows."""
    if path.suffix.lower() in SOUND_SUFFIXES:
        data, suffix = sounds.encode_sound(sounds.read_sound(path)[: _SECONDS * sounds.RATE]), ".mp3"
    else:
        data, suffix = pictures.encode_picture(pictures.read_picture(path, _LONGEST_SIDE)), ".jpg"
    return Example(data, suffix, (source or path.name)[:500])
