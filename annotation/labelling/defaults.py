"""The attributes that ship with Likewise: those that the paper's text names, with values of our own."""

from typing import Any

from django.utils.translation import gettext
from django.utils.translation import gettext_noop as _

LOUDNESS = "loudness"
_NO_YES = {"no": _("No"), "yes": _("Yes")}


def _attribute(modality: str, name: str, question: str, texts: dict[str, str], **more: Any) -> dict[str, Any]:
    drawn = modality != "voice"
    values = [
        {"name": value, "text": text, "drawing": f"{name}-{value}" if drawn else ""}
        for value, text in texts.items()
    ]
    return {"name": name, "modality": modality, "question": question, "values": values, **more}


# Plain facts get three annotators, and matters of degree five.
_ATTRIBUTES = [
    _attribute(
        "face",
        "age",
        _("How old does this person look?"),
        {
            "young": _("Young: under 35"),
            "middle-aged": _("Middle-aged: 35 to 55"),
            "older": _("Older: over 55"),
        },
        ordered=True,
    ),
    _attribute(
        "face",
        "smile",
        _("Is this person smiling?"),
        {"none": _("No smile"), "slight": _("A slight smile"), "broad": _("A broad smile")},
        ordered=True,
    ),
    _attribute("face", "glasses", _("Is this person wearing glasses?"), _NO_YES, annotators=3),
    _attribute("face", "lipstick", _("Is this person wearing lipstick?"), _NO_YES),
    _attribute(
        "face",
        "hairstyle",
        _("Which hairstyle is the closest?"),
        {
            "short": _("Short or none"),
            "long": _("Long and loose"),
            "curly": _("Curly"),
            "tied": _("Tied back or up"),
        },
    ),
    _attribute(
        "face",
        "forehead",
        _("Can you see the forehead?"),
        {"visible": _("Mostly visible"), "covered": _("Mostly covered")},
        annotators=3,
    ),
    _attribute(
        "dressing",
        "collar",
        _("Which collar or neckline is the closest?"),
        {"round": _("Round neck"), "v-neck": _("V-neck"), "shirt": _("Shirt collar"), "high": _("High neck")},
    ),
    _attribute("dressing", "curling", _("Do the clothes have ruffles or frills?"), _NO_YES),
    _attribute(
        "dressing",
        "sleeve",
        _("How long are the sleeves?"),
        {"long": _("Long sleeves"), "short": _("Short sleeves"), "none": _("No sleeves")},
        ordered=True,
        annotators=3,
    ),
    _attribute(
        "dressing",
        "colour",
        _("What is the main colour of the top like?"),
        {"dark": _("Dark"), "bright": _("Bright"), "pale": _("Pale")},
    ),
    _attribute(
        "dressing",
        "pattern",
        _("Which pattern does the top have?"),
        {"plain": _("Plain"), "stripes": _("Stripes"), "dots": _("Dots or a print"), "checks": _("Checks")},
        annotators=3,
    ),
    _attribute(
        "dressing",
        "length",
        _("How long is the skirt or the pair of trousers?"),
        {
            "long": _("Long: to the ankle"),
            "normal": _("Normal: knee to calf"),
            "short": _("Short: above the knee"),
        },
        ordered=True,
    ),
    _attribute(
        "voice",
        "smoothness",
        _("How does this voice sound?"),
        {"smooth": _("Smooth and clear"), "rough": _("Rough or hoarse")},
    ),
    _attribute(
        "voice",
        LOUDNESS,
        _("How loud is this voice?"),
        {"soft": _("Soft"), "normal": _("Normal"), "loud": _("Loud")},
        ordered=True,
    ),
]
DEFAULTS = {attribute["name"]: attribute for attribute in _ATTRIBUTES}
_VALUES = [value for attribute in _ATTRIBUTES for value in attribute["values"]]
DRAWINGS = frozenset(value["drawing"] for value in _VALUES) - {""}
_TEXTS = {attribute["question"] for attribute in _ATTRIBUTES} | {value["text"] for value in _VALUES}


def translated(text: str) -> str:
    """Our own wording in the annotator's language. A study's own wording stays as it was written."""
    return gettext(text) if text in _TEXTS else text
