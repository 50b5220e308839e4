"""Drawn faces from which a model can learn one thing: whether they wear glasses."""

from dataclasses import replace

import numpy as np
from PIL import Image

from likewise.demo.drawing.pictures import draw_portrait
from likewise.demo.people import invent_people

WEARS_GLASSES = np.arange(12) % 2


def draw_portraits(folder):
    """One person in several moods, in `face/`. The broad smiles are kept back in `new/`, beside a blank."""
    person = invent_people()[4]
    (folder / "face").mkdir()
    (folder / "new").mkdir()

    def draw(path, **values):
        draw_portrait(replace(person, attributes=person.attributes | values)).reduce(2).save(folder / path)

    for row, wears in enumerate(WEARS_GLASSES):
        smile, age = ("none", "slight")[row // 6], ("young", "middle-aged", "older")[row // 2 % 3]
        draw(f"face/{row}.png", glasses=("no", "yes")[wears], smile=smile, age=age)
    for glasses in ("no", "yes"):
        draw(f"new/{glasses}.png", glasses=glasses, smile="broad")
    Image.new("RGB", (99, 99)).save(folder / "new/blank.png")
    return folder
