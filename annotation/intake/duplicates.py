"""Pointing out files that are in a study twice. Raters would compare them with themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from annotation.media.fingerprints import near_pairs
from annotation.tasks import MODALITIES


class Seen(NamedTuple):
    name: str
    modality: str
    sha256: str
    fingerprint: str | None


def duplicate_notes(stored: Sequence[Seen], new: Sequence[Seen]) -> Iterator[str]:
    for modality in MODALITIES:
        files = [seen for seen in stored if seen.modality == modality and seen.fingerprint]
        first_new = len(files)
        files += [seen for seen in new if seen.modality == modality]
        for earlier, later in near_pairs([seen.fingerprint or "" for seen in files], first_new):
            same = files[earlier].sha256 == files[later].sha256
            relation = "a duplicate" if same else "a near-duplicate"
            yield f"The {modality} of “{files[later].name}” is {relation} of that of “{files[earlier].name}”."
