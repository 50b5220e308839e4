"""Streaming a video's frames and sound, upright and in square pixels."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from annotation.errors import Refusal
from annotation.media.containers import open_container
from annotation.media.sounds import RATE, Samples, mono_blocks
from annotation.readers import limits

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer
    from av.stream import Stream

SAMPLES_PER_SECOND = 3
# Changes between frames are measured on every nth pixel, about this many along the longer side.
_GLIMPSE_SIDE = 96


@dataclass(frozen=True)
class Footage:
    """`width` and `height` are as the video is shown; `seconds` is 0 if it does not state its length."""

    path: Path
    name: str
    width: int
    height: int
    seconds: float
    quarter_turns: int


@dataclass(frozen=True)
class Sample:
    """A sampled frame. `changes` holds, coarsely, how each frame since the last sample differed."""

    time: float
    changes: NDArray[np.int16]
    frame: "VideoFrame"
    converter: "Converter"

    def pixels(self, colours: str, longest_side: int = 0) -> NDArray[np.uint8]:
        """In "gray" or "rgb24"."""
        return self.converter.convert(self.frame, colours, longest_side, "AREA")


class Converter:
    """Keeps one of FFmpeg's scalers for each kind of picture, since setting one up takes long."""

    def __init__(self, footage: Footage) -> None:
        self._footage = footage
        self._scalers: dict[tuple[str, int], Any] = {}

    def convert(self, frame: "VideoFrame", colours: str, longest_side: int, method: str) -> NDArray[np.uint8]:
        size, turns = (self._footage.width, self._footage.height), self._footage.quarter_turns
        scale = min(1, longest_side / max(size)) or 1
        width, height = (max(2, round(side * scale)) for side in (size[::-1] if turns % 2 else size))
        if (colours, longest_side) not in self._scalers:
            self._scalers[colours, longest_side] = import_module("av.video.reformatter").VideoReformatter()
        scaled = self._scalers[colours, longest_side].reformat(
            frame, width, height, colours, interpolation=method, threads=1
        )
        return np.ascontiguousarray(np.rot90(scaled.to_ndarray(), turns))


def probe(path: Path, name: str, min_width: int) -> Footage:
    """Refuses, from its header and first frame, footage that cannot be used."""
    limits.check_size(path, limits.VIDEO_BYTES)
    with open_container(path, name) as container:
        stream = _picture_stream(container, name)
        seconds = (container.duration or 0) / 1e6
        _check_length(name, seconds)
        if stream.width * stream.height > limits.VIDEO_PIXELS:
            raise Refusal(f"{name} is larger than the limit of {limits.VIDEO_PIXELS:,} pixels a frame.")
        frame = next(_decoded(container, stream, name), None)
        if frame is None:
            raise Refusal(f"{name} is damaged: none of its frames can be decoded.")
        stretch = np.clip(float(stream.sample_aspect_ratio or 1), 0.25, 4)
        size, turns = (round(frame.width * stretch), frame.height), round(frame.rotation / 90) % 4
    width, height = size[::-1] if turns % 2 else size
    if width < min_width:
        raise Refusal(f"{name} is {width} pixels wide. Footage under {min_width} is too coarse to judge.")
    return Footage(path, name, width, height, seconds, turns)


def samples(footage: Footage) -> Iterator[Sample]:
    converter = Converter(footage)
    time, due, last, changes = 0.0, 0.0, None, []
    with open_container(footage.path, footage.name) as container:
        stream = _picture_stream(container, footage.name)
        stream.thread_type = "AUTO"
        # Frames that no other frame refers to are up to half of the work, and the most coarsely coded.
        stream.codec_context.skip_frame = "NONREF"
        origin = (container.start_time or 0) / 1e6
        for frame in _decoded(container, stream, footage.name):
            step = 1 / float(stream.guessed_rate or 25)
            time = time + step if frame.pts is None else max(frame.time - origin, time)
            _check_length(footage.name, time)
            glimpse = converter.convert(frame, "gray", _GLIMPSE_SIDE, "POINT").astype(np.int16)
            changes.append(np.abs(glimpse - (glimpse if last is None else last)))
            last = glimpse
            if time >= due or len(changes) > 250:
                yield Sample(time, np.array(changes), frame, converter)
                due, changes = (time * SAMPLES_PER_SECOND // 1 + 1) / SAMPLES_PER_SECOND, []
        stated = (
            float(stream.duration * stream.time_base)
            if stream.duration and stream.time_base
            else footage.seconds
        )
    if time < 0.9 * stated - 2:
        raise Refusal(f"{footage.name} is cut short: it ends after {time:.0f} of its {stated:.0f} seconds.")


def sound(footage: Footage) -> Iterator[Samples]:
    """The first sound track in consecutive blocks from the video's start; none if it is mute."""
    with open_container(footage.path, footage.name) as container:
        for stream in container.streams.audio[:1]:
            delay = (
                float((stream.start_time or 0) * (stream.time_base or 0)) - (container.start_time or 0) / 1e6
            )
            yield np.zeros(round(np.clip(delay, 0, 60) * RATE), np.float32)
            yield from map(np.nan_to_num, mono_blocks(_decoded(container, stream, footage.name)))


def _picture_stream(container: "InputContainer", name: str) -> "VideoStream":
    cover = import_module("av.stream").Disposition.attached_pic
    for stream in container.streams.video:
        if not stream.disposition & cover and stream.codec_context:
            return stream
    raise Refusal(f"{name} has no picture track that can be decoded.")


def _decoded(container: "InputContainer", stream: "Stream", name: str) -> Iterator[Any]:
    """Players pass over the odd bad packet, of which recordings from the air have some."""
    invalid, bad = import_module("av").InvalidDataError, 0
    for count, packet in enumerate(container.demux(stream)):
        try:
            yield from packet.decode()
        except invalid as error:
            bad += 1
            if bad > 30 + count / 20:
                raise Refusal(f"{name} is damaged: too much of it cannot be decoded.") from error


def _check_length(name: str, seconds: float) -> None:
    if seconds > limits.VIDEO_SECONDS:
        raise Refusal(f"{name} is longer than the limit of {limits.VIDEO_SECONDS // 3600} hours.")
