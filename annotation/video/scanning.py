"""From footage to candidate faces, outfits and voices, written to a folder as they are found."""

import threading
from bisect import bisect
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import Path

import soundfile
from PIL import Image

from annotation.media.faces import portrait_box
from annotation.media.pictures import encode_picture, shrink
from annotation.media.sounds import RATE
from annotation.video.footage import Footage, Sample, samples, sound
from annotation.video.runs import Run, finished_runs
from annotation.video.talking import speech_stretches

_PREVIEW_SIDE = 192
_POSTER_SECONDS = 2
_SAMPLES_AHEAD = 8


@dataclass(frozen=True)
class Finding:
    """`file` holds `extent`, within which a curator may move the `proposal`.

    Both are (left, top, right, bottom) in the frame's pixels, or for a voice (start, end) in seconds.
    `time` is that of the chosen frame, and `start` and `end` are those of the run that it was chosen from.
    """

    modality: str
    time: float
    start: float
    end: float
    proposal: tuple[float, ...]
    extent: tuple[float, ...]
    file: Path
    preview: Path


def scan(
    footage: Footage, folder: Path, progress: Callable[[int, int, str], None], voice_seconds: float = 5
) -> list[Finding]:
    """The findings in order of time. `progress` counts seconds of footage."""
    posters: list[tuple[float, Path]] = []

    def watched() -> Iterator[Sample]:
        for sample in _read_ahead(samples(footage)):
            # A voice is shown by what was on screen, which is known only once both tracks are read.
            if not posters or sample.time >= posters[-1][0] + _POSTER_SECONDS:
                poster = Image.fromarray(sample.pixels("rgb24", _PREVIEW_SIDE))
                posters.append((sample.time, folder / f"screen-{len(posters)}.jpg"))
                posters[-1][1].write_bytes(encode_picture(poster))
                progress(int(sample.time), int(max(footage.seconds, sample.time)), footage.name)
            yield sample

    failed = threading.Event()
    with ThreadPoolExecutor(1) as listener:
        heard = listener.submit(_voices, footage, folder, max(voice_seconds, 5), failed)
        try:
            found = [_still(run, folder / f"still-{n}") for n, run in enumerate(finished_runs(watched()))]
        except BaseException:
            failed.set()
            raise
    for voice in heard.result():
        before = bisect(posters, voice.time + _POSTER_SECONDS / 2, key=lambda poster: poster[0])
        found.append(replace(voice, preview=posters[max(before - 1, 0)][1]))
    return sorted(found, key=lambda finding: finding.time)


def _read_ahead(sampled: Iterator[Sample]) -> Iterator[Sample]:
    """Decodes in a thread of its own, a few samples ahead, so that it goes on during a search."""
    with ThreadPoolExecutor(1) as decoder:
        coming = deque(decoder.submit(next, sampled, None) for _ in range(_SAMPLES_AHEAD))
        while sample := coming.popleft().result():
            coming.append(decoder.submit(next, sampled, None))
            yield sample


def _still(run: Run, stem: Path) -> Finding:
    frame = Image.fromarray(run.sample.pixels("rgb24"))
    if run.modality == "face":
        framed = portrait_box(run.box)
        room = framed.grown(1.75, 1.4)
    else:
        framed = run.box.grown(1.8, 1.2)
        room = framed.grown(2, 1.25)
    proposal, extent = framed.within(*frame.size), room.within(*frame.size)
    file, preview = stem.with_suffix(".jpg"), stem.with_suffix(".small.jpg")
    frame.crop(extent).save(file, quality=95, subsampling=0)
    preview.write_bytes(encode_picture(shrink(frame.crop(proposal), _PREVIEW_SIDE)))
    return Finding(run.modality, run.sample.time, run.start, run.end, proposal, extent, file, preview)


def _voices(footage: Footage, folder: Path, seconds: float, failed: threading.Event) -> list[Finding]:
    found: list[Finding] = []
    for stretch in speech_stretches(takewhile(lambda _: not failed.is_set(), sound(footage)), seconds):
        file = folder / f"voice-{len(found)}.flac"
        soundfile.write(file, stretch.samples.clip(-1, 1), RATE)
        cut = stretch.start, stretch.end
        extent = stretch.offset, stretch.offset + len(stretch.samples) / RATE
        found.append(Finding("voice", sum(cut) / 2, *cut, cut, extent, file, file))
    return found
