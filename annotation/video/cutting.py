"""Cutting a crop or a stretch out of a candidate's file, without further loss."""

from collections.abc import Sequence
from pathlib import Path

import soundfile
from PIL import Image


def cut_out(file: Path, extent: Sequence[float], edges: Sequence[float], stem: Path) -> Path:
    """`extent` says what the file holds, in the same terms as `edges`. Returns `stem` with its suffix."""
    if len(edges) == 2:
        samples, rate = soundfile.read(file)
        start, end = (max(round((edge - extent[0]) * rate), 0) for edge in edges)
        soundfile.write(target := stem.with_name(f"{stem.name}.flac"), samples[start:end], rate)
    else:
        left, top, right, bottom = (round(edge - extent[at % 2]) for at, edge in enumerate(edges))
        with Image.open(file) as still:
            still.crop((left, top, right, bottom)).save(target := stem.with_name(f"{stem.name}.png"))
    return target
