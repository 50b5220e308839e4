"""Streaming a video's sampled frames and its sound, as a player would show and play them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from annotation.errors import Refusal
from annotation.media.containers import open_container
from annotation.media.sounds import RATE, Samples, mono_blocks
from annotation.readers import limits
from annotation.video.showing import Converter, View, view_of
from annotation.video.tracks import picture_track, timed_frames, whole_length
from annotation.video.truncation import breaks_off

if TYPE_CHECKING:
    from av import AudioFrame, VideoFrame

SAMPLES_PER_SECOND = 3
# Changes between frames are measured on every nth pixel, about this many along the longer side.
_GLIMPSE_SIDE = 96
_HELD_SECONDS = 1
_DROPOUT_SECONDS = 0.1


@dataclass(frozen=True)
class Footage:
    path: Path
    name: str
    view: View
    seconds: float
    # What to tell people about footage that is scanned although something is wrong with it.
    warning: str


@dataclass(frozen=True)
class Sample:
    """A sampled frame. `changes` holds, coarsely, how each frame since the last sample differed."""

    time: float
    changes: NDArray[np.int16]
    frame: "VideoFrame"
    converter: Converter

    def pixels(self, colours: str, longest_side: int = 0) -> NDArray[np.uint8]:
        """In "gray" or "rgb24"."""
        return self.converter.convert(self.frame, colours, longest_side, "AREA")


def probe(path: Path, name: str, min_width: int) -> Footage:
    """Refuses footage that cannot be used, having decoded only its first frame."""
    limits.check_size(path, limits.VIDEO_BYTES)
    with open_container(path, name) as container:
        stream = picture_track(container, name)
        if stream.codec_context.width * stream.codec_context.height > limits.VIDEO_PIXELS:
            raise Refusal(f"{name} is larger than the limit of {limits.VIDEO_PIXELS:,} pixels a frame.")
        first = next(timed_frames(container, stream, name), None)
        if first is None:
            raise Refusal(f"{name} is damaged: none of its frames can be decoded.")
        view = view_of(first[1], float(stream.sample_aspect_ratio or 1))
    if view.width < min_width:
        raise Refusal(
            f"{name} is {view.width} pixels wide. Footage under {min_width} is too coarse to judge."
        )
    with open_container(path, name) as container:
        seconds = whole_length(container, name)
        cut_short = breaks_off(path, container.format.name)
    warning = f"{name} seems cut short: it breaks off after {seconds:.0f} seconds. It was scanned that far."
    return Footage(path, name, view, seconds, warning if cut_short else "")


def samples(footage: Footage) -> Iterator[Sample]:
    converter = Converter(footage.view)
    due, last, changes = 0.0, None, []
    with open_container(footage.path, footage.name) as container:
        stream = picture_track(container, footage.name)
        stream.codec_context.thread_type = "AUTO"
        if (stream.average_rate or 0) >= 20:
            # Frames that no other frame refers to are up to half of the work, and the most coarsely coded.
            stream.codec_context.skip_frame = "NONREF"
        for time, frame in _on_screen(timed_frames(container, stream, footage.name), footage.seconds):
            glimpse = converter.convert(frame, "gray", _GLIMPSE_SIDE, "POINT").astype(np.int16)
            changes.append(np.abs(glimpse - (glimpse if last is None else last)))
            last = glimpse
            if time >= due or len(changes) > 250:
                yield Sample(time, np.array(changes), frame, converter)
                due, changes = (time * SAMPLES_PER_SECOND // 1 + 1) / SAMPLES_PER_SECOND, []


def _on_screen(
    timed: Iterator[tuple[float, "VideoFrame"]], end: float
) -> Iterator[tuple[float, "VideoFrame"]]:
    """Slide shows and screen recordings hold one frame for long. It is repeated, as if it were filmed."""
    shown = next(timed, None)
    while shown:
        yield shown
        (time, frame), shown = shown, next(timed, None)
        until = shown[0] if shown else end
        if until - time > _HELD_SECONDS:
            yield from ((float(at), frame) for at in np.arange(time + 0.5, until - 0.1, 0.5))


def sound(footage: Footage) -> Iterator[Samples]:
    """The first sound track in consecutive blocks from the video's start, with silence in its gaps."""
    heard = 0
    with open_container(footage.path, footage.name) as container:
        for stream in [stream for stream in container.streams.audio if stream.codec_context][:1]:
            for start, run in groupby(
                _run_starts(timed_frames(container, stream, footage.name)), itemgetter(0)
            ):
                while (silence := min(round(start * RATE) - heard, RATE)) > 0:
                    heard += silence
                    yield np.zeros(silence, np.float32)
                for block in mono_blocks(frame for _, frame in run):
                    heard += len(block)
                    yield np.nan_to_num(block)


def _run_starts(timed: Iterable[tuple[float, "AudioFrame"]]) -> Iterator[tuple[float, "AudioFrame"]]:
    """Each frame with the time at which its unbroken run of sound began."""
    start, end = 0.0, -1.0
    for time, frame in timed:
        if time > end + _DROPOUT_SECONDS:
            start = end = time
        end += frame.samples / frame.rate
        yield start, frame
