"""The names under which features are chosen and stored. Light enough for the web process."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

from annotation.errors import Refusal

PAPER = "paper"
# Raise a number when the extractor's output changes: all that it made is then made again.
PAPER_VERSIONS = {"face": 1, "dressing": 1, "voice": 1}
ENCODER_VERSION = 1
# Section 4.1 of the paper.
COMPONENTS = {"face": 250, "dressing": 300, "voice": 50}
LONGEST_NAME = 200


@dataclass(frozen=True)
class FeatureSet:
    """For each modality, "paper" or an encoder's model id."""

    face: str = PAPER
    dressing: str = PAPER
    voice: str = PAPER

    def __post_init__(self) -> None:
        for name in asdict(self).values():
            if not isinstance(name, str) or not re.fullmatch(rf"[^\x00-\x1f,=]{{1,{LONGEST_NAME}}}", name):
                raise Refusal(f'Features must be "paper" or a model id, not {name!r:.60}.')

    def __getitem__(self, modality: str) -> str:
        return str(getattr(self, modality))

    def __str__(self) -> str:
        return ",".join(f"{modality}={name}" for modality, name in self.encoders.items()) or PAPER

    @property
    def encoders(self) -> dict[str, str]:
        return {modality: name for modality, name in asdict(self).items() if name != PAPER}

    def starting_at(self, folder: Path) -> Self:
        """With models' folders made absolute, since vectors are cached under these names."""
        local = {modality: name for modality, name in self.encoders.items() if name.startswith(".")}
        return replace(self, **{modality: str((folder / name).resolve()) for modality, name in local.items()})


def extractor_key(modality: str, name: str, has_pose: bool) -> str:
    """Vectors can be compared exactly when their keys are equal."""
    if name != PAPER:
        return f"{name} v{ENCODER_VERSION}"
    return f"{PAPER} v{PAPER_VERSIONS[modality]}{'+pose' if has_pose and modality == 'dressing' else ''}"


def name_in(key: str) -> str:
    return key.rpartition(" v")[0]
