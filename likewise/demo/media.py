"""Writing people's files in the folder layout that `likewise create` reads."""

from collections.abc import Sequence
from pathlib import Path

import soundfile

from annotation.tasks import MODALITIES
from likewise.demo import voices
from likewise.demo.drawing.pictures import draw_outfit, draw_portrait
from likewise.demo.people import Person


def write_media(people: Sequence[Person], folder: Path) -> None:
    for modality in MODALITIES:
        (folder / modality).mkdir(parents=True, exist_ok=True)
    for person in people:
        draw_portrait(person).save(folder / "face" / f"{person.name}.jpg", quality=95, subsampling=0)
        draw_outfit(person).save(folder / "dressing" / f"{person.name}.jpg", quality=95, subsampling=0)
        soundfile.write(folder / "voice" / f"{person.name}.wav", voices.speak(person), voices.RATE)
