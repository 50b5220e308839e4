"""What the demo's simulated raters like. These tastes are made up, and say nothing about real people."""

from collections.abc import Mapping

_CHARM = 0.35

_SHARED: dict[str, dict[tuple[str, str], float]] = {
    "face": {("smile", "broad"): 1.9, ("smile", "slight"): 1.0, ("forehead", "visible"): 0.4},
    "dressing": {("colour", "bright"): 0.9, ("collar", "shirt"): 0.7, ("sleeve", "long"): 0.8},
    "voice": {("smoothness", "smooth"): 1.3, ("loudness", "normal"): 0.7, ("loudness", "loud"): 0.7},
}
# Where the groups differ, so that comparing them shows something.
GROUP_TASTES: dict[str, dict[str, dict[tuple[str, str], float]]] = {
    "north": {
        "face": {("glasses", "yes"): 0.9},
        "dressing": {("colour", "dark"): 1.3, ("length", "long"): 0.9},
        "voice": {("loudness", "loud"): 0.9},
    },
    "south": {
        "face": {("hairstyle", "curly"): 0.8, ("lipstick", "yes"): 0.5},
        "dressing": {("colour", "bright"): 0.8, ("pattern", "plain"): -0.7},
        "voice": {("smoothness", "smooth"): 0.6, ("loudness", "soft"): 0.4},
    },
}


def appeal(
    attributes: Mapping[str, str], charm: Mapping[str, float], modality: str, group: str = ""
) -> float:
    """How much a group likes one modality of a person; the spread between people is about 1."""
    likes = [*_SHARED[modality].items(), *GROUP_TASTES.get(group, {}).get(modality, {}).items()]
    return _CHARM * charm[modality] + sum(
        worth for (name, value), worth in likes if attributes[name] == value
    )
