"""The colours and proportions that a person's portrait and outfit share."""

from dataclasses import dataclass

import numpy as np

from likewise.demo.drawing.canvas import Colour, colours, mix
from likewise.demo.people import Person

INK, WHITE, ROSE, GOLD, _UMBER, _GREY = colours("#22181c #fffdf8 #d9545c #e8b64c #4a1c14 #d5d3d4")
_SKINS = colours("#f7cfb4 #efc09c #e4b086 #d39b6d #b97f55 #9d6745 #82533a")
_HAIRS = colours("#1b171b #291c1b #452b21 #63391f #9a4520 #a87238 #cfa152")
_EYES = colours("#3a2318 #54331d #6c4a24 #4d6b4a #4a7093")
_LIPSTICKS = colours("#c5203c #b01848 #d63a34 #9c1c3c")
_FRAMES = colours("#231f28 #4b2a1c #1f3557 #7c2434")
_BACKDROPS = colours("#d5e5e8 #e9e6d8 #dbe6d6 #e2dcec #eadfe6 #d6e0f0")
_TOPS = {
    "dark": colours("#25324f #2c2f38 #1f4a43 #54233a #3b2f5c"),
    "bright": colours("#e8503f #f2ac1d #169c8e #2f74dd #e24a86 #f07a2b"),
    "pale": colours("#fbf6ea #b9d7ee #f6c9cb #c2e2cb #d7cbef #f8e6ad"),
}
_BOTTOMS = colours("#35507a #2b2e3a #b08d5f #5b6a4c #5f83ad #7a4038 #666b78")
_SHOES = colours("#2a2428 #6b3f26 #fbf8f2 #9c3030")


@dataclass(frozen=True)
class Look:
    attributes: dict[str, str]
    broad: bool
    skin: Colour
    hair: Colour
    eyes: Colour
    lips: Colour
    frames: Colour
    top: Colour
    bottom: Colour
    shoes: Colour
    backdrop: Colour
    jaw: float
    eye_gap: float
    eye_height: float
    nose: float
    mouth: float
    # The side of the parting and of the bent arm: 1 or -1.
    side: int
    # Chooses between the cuts of one hairstyle.
    cut: int
    round_glasses: bool
    beard: bool
    earrings: bool
    skirt: bool
    hand_on_hip: bool

    @property
    def shade(self) -> Colour:
        return mix(self.skin, _UMBER, 0.6)

    @property
    def shoulder(self) -> int:
        return 80 if self.broad else 68

    @property
    def waist(self) -> int:
        return 57 if self.broad else 44

    @property
    def neck(self) -> float:
        return 18.5 if self.broad else 14.5


def look_of(person: Person) -> Look:
    rng = np.random.default_rng(person.seed)
    attributes, broad, skin = person.attributes, person.broad_build, _SKINS[person.skin_tone]

    def pick(options: list[Colour]) -> Colour:
        return options[rng.integers(len(options))]

    greying = {"young": 0, "middle-aged": 0.04, "older": rng.uniform(0.7, 0.95)}[attributes["age"]]
    natural_lips = mix(mix(skin, ROSE, 0.25 if broad else 0.36), _UMBER, 0.2)
    return Look(
        attributes=attributes,
        broad=broad,
        skin=skin,
        hair=mix(pick(_HAIRS[: max(2, 8 - 3 * person.skin_tone // 2)]), _GREY, greying),
        eyes=pick(_EYES[: max(2, 5 - person.skin_tone)]),
        lips=pick(_LIPSTICKS) if attributes["lipstick"] == "yes" else natural_lips,
        frames=pick(_FRAMES),
        top=pick(_TOPS[attributes["colour"]]),
        bottom=pick(_BOTTOMS),
        shoes=pick(_SHOES),
        backdrop=pick(_BACKDROPS),
        jaw=rng.uniform(31, 34) if broad else rng.uniform(27.5, 31),
        eye_gap=rng.uniform(15.5, 17),
        eye_height=rng.uniform(4.4, 5.8),
        nose=rng.uniform(6, 8) + broad,
        mouth=rng.uniform(11.5, 13.5),
        side=int(rng.choice([-1, 1])),
        cut=int(rng.integers(2)),
        round_glasses=rng.random() < 0.5,
        beard=broad and rng.random() < 0.45,
        earrings=not broad and rng.random() < 0.6,
        skirt=not broad and rng.random() < (0.35 if attributes["length"] == "long" else 0.8),
        hand_on_hip=rng.random() < 0.4,
    )
