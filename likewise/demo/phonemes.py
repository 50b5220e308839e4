"""The sounds of the demo's sentences, as targets for a formant synthesiser."""

from typing import NamedTuple


class Phoneme(NamedTuple):
    seconds: float
    # The first three resonances of a long vocal tract, in Hz.
    formants: tuple[int, int, int] | None
    voicing: float = 1.0
    breath: float = 0.0
    hiss: float = 0.0


PHONEMES = {
    "ee": Phoneme(0.11, (290, 2200, 2950)),
    "i": Phoneme(0.07, (400, 1900, 2570)),
    "e": Phoneme(0.09, (560, 1750, 2500)),
    "a": Phoneme(0.10, (700, 1550, 2450)),
    "ah": Phoneme(0.11, (720, 1150, 2500)),
    "aw": Phoneme(0.12, (540, 850, 2500)),
    "o": Phoneme(0.10, (520, 1000, 2400)),
    "oo": Phoneme(0.10, (330, 950, 2250)),
    "uh": Phoneme(0.07, (580, 1280, 2480)),
    "w": Phoneme(0.07, (300, 630, 2200), 0.5),
    "y": Phoneme(0.07, (260, 2150, 3000), 0.55),
    "r": Phoneme(0.08, (380, 1120, 1480), 0.7),
    "l": Phoneme(0.07, (340, 1050, 2850), 0.55),
    "m": Phoneme(0.08, (240, 1000, 2150), 0.35),
    "n": Phoneme(0.07, (240, 1550, 2600), 0.35),
    "v": Phoneme(0.06, (240, 1100, 2100), 0.18, hiss=0.015),
    # These take the shape of the mouth from their neighbours.
    "h": Phoneme(0.08, None, 0, breath=0.2),
    "s": Phoneme(0.11, None, 0, hiss=0.16),
    ",": Phoneme(0.2, None, 0),
}

# Words are set apart by spaces and their sounds by hyphens; a stressed sound ends in "!".
SENTENCES = (
    "h-uh-l-o!-oo , h-ah-oo ah!-r y-oo , w-ee m-i!-s y-oo h-ee!-r",  # Hello, how are you? We miss you here.
    "h-ah!-ee , ah-ee-m n-y-oo! h-ee-r , s-ee! y-oo s-oo!-n",  # Hi, I'm new here. See you soon.
    "h-uh-l-o!-oo , w-ee l-uh!-v uh w-aw!-r-m s-uh!-m-r",  # Hello, we love a warm summer.
    "w-e!-l , h-uh-l-o!-oo , ah-ee n-o!-oo y-aw-r n-e!-ee-m",  # Well, hello, I know your name.
)
