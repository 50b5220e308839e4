"""Invented people. Their attributes are known exactly, so labels and models can be checked against them."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from likewise.demo.taste import GROUP_TASTES, appeal

CAST_SIZE = 50
SKIN_TONES = 7

# Each modality's attributes, and how common each value is.
ATTRIBUTES: dict[str, dict[str, dict[str, int]]] = {
    "face": {
        "age": {"young": 2, "middle-aged": 2, "older": 1},
        "smile": {"none": 1, "slight": 1, "broad": 1},
        "glasses": {"no": 2, "yes": 1},
        "lipstick": {"no": 2, "yes": 1},
        "hairstyle": {"short": 3, "long": 3, "curly": 2, "tied": 2},
        "forehead": {"visible": 2, "covered": 1},
    },
    "dressing": {
        "collar": {"round": 1, "v-neck": 1, "shirt": 1, "high": 1},
        "curling": {"no": 3, "yes": 1},
        "sleeve": {"long": 2, "short": 2, "none": 1},
        "colour": {"dark": 1, "bright": 1, "pale": 1},
        "pattern": {"plain": 3, "stripes": 1, "dots": 1, "checks": 1},
        "length": {"long": 2, "normal": 2, "short": 1},
    },
    "voice": {
        "smoothness": {"smooth": 3, "rough": 2},
        "loudness": {"soft": 1, "normal": 1, "loud": 1},
    },
}


@dataclass(frozen=True)
class Person:
    name: str
    attributes: dict[str, str]
    # Per modality: the part of their appeal that no attribute explains.
    charm: dict[str, float]
    skin_tone: int
    broad_build: bool
    # Settles all that is left open: eye colour, pose, pitch and so on.
    seed: int


def invent_people(count: int = CAST_SIZE, seed: int = 0) -> list[Person]:
    rng = np.random.default_rng(seed)
    columns = {
        name: _deal(shares, count, rng) for group in ATTRIBUTES.values() for name, shares in group.items()
    }
    attributes = [{name: column[index] for name, column in columns.items()} for index in range(count)]
    charms = [{modality: float(rng.normal()) for modality in ATTRIBUTES} for _ in range(count)]
    appeals = [
        [appeal(own, charm, modality, group) for modality in ATTRIBUTES for group in GROUP_TASTES]
        for own, charm in zip(attributes, charms, strict=True)
    ]
    tones = _tones_apart_from(np.array(appeals), rng)
    return [
        Person(
            name=f"person-{index + 1:02}",
            attributes=own,
            charm=charms[index],
            skin_tone=tones[index],
            broad_build=own["lipstick"] == "no" and rng.random() < _BROAD_SHARE[own["hairstyle"]],
            seed=int(rng.integers(2**32)),
        )
        for index, own in enumerate(attributes)
    ]


_BROAD_SHARE = {"short": 0.95, "curly": 0.8, "tied": 0.3, "long": 0.15}


def _deal(shares: dict[str, int], count: int, rng: np.random.Generator) -> list[str]:
    """Values in their exact proportions, so that even a small cast shows every one."""
    deck = [value for value, share in shares.items() for _ in range(share)]
    return [deck[index % len(deck)] for index in rng.permutation(count)]


def _tones_apart_from(appeals: NDArray[np.float64], rng: np.random.Generator) -> list[int]:
    """The least correlated with appeal of many deals: in a small cast, chance alone would tie the two."""
    deals = rng.permuted(np.tile(np.arange(len(appeals)) % SKIN_TONES, (2000, 1)), axis=1)
    covariances = deals @ (appeals - appeals.mean(axis=0))
    return [int(tone) for tone in deals[np.abs(covariances).max(axis=1).argmin()]]
