"""Candidates as plain files, for choosing among them without a study."""

from collections.abc import Callable
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from annotation.video.cutting import cut_out
from annotation.video.footage import Footage
from annotation.video.scanning import scan


class Written(NamedTuple):
    """`start` and `end` are those of the run that a picture was chosen from, or of the speech."""

    video: str
    modality: str
    time: float
    start: float
    end: float
    file: str


def write_candidates(
    footage: Footage, folder: Path, progress: Callable[[int, int, str], None]
) -> list[Written]:
    """Into `face/`, `dressing/` and `voice/`, each file named after the video and its time."""
    folder.mkdir(parents=True, exist_ok=True)
    written, prefix = [], _free_prefix(footage.path.stem, folder)
    with TemporaryDirectory(dir=folder, prefix=".scanning-") as scratch:
        for number, finding in enumerate(scan(footage, Path(scratch), progress), start=1):
            minutes, seconds = divmod(int(finding.time), 60)
            stem = folder / finding.modality / f"{prefix}-{number:04}-{minutes}m{seconds:02}s"
            stem.parent.mkdir(exist_ok=True)
            file = cut_out(finding.file, finding.extent, finding.proposal, stem)
            time, start, end = (round(time, 2) for time in (finding.time, finding.start, finding.end))
            written.append(Written(footage.name, finding.modality, time, start, end, str(file)))
    return written


def _free_prefix(stem: str, folder: Path) -> str:
    """Cameras give the same name to different clips, whose files must not replace each other."""
    taken = {file.name.rsplit("-", 2)[0].casefold() for file in folder.glob("*/*")}
    prefixes = chain([stem], (f"{stem}_{number}" for number in count(2)))
    return next(prefix for prefix in prefixes if prefix.casefold() not in taken)
