"""A video's decoded frames, each with the time at which a player shows it."""

from collections import defaultdict
from collections.abc import Iterator
from importlib import import_module
from typing import TYPE_CHECKING, Any

from annotation.errors import Refusal
from annotation.readers import limits

if TYPE_CHECKING:
    from av import VideoStream
    from av.container import InputContainer
    from av.stream import Stream


class _Clock:
    """Seconds from the start. A broadcast's stamps jump where recordings were joined; this does not."""

    def __init__(self, container: "InputContainer") -> None:
        self._offset = -(container.start_time or 0) / 1e6
        self._may_jump = container.format.flags & import_module("av.format").Flags.ts_discont.value
        self.now = self.end = 0.0

    def tick(self, stamp: float | None, lasting: float) -> float:
        time = self.end if stamp is None else stamp + self._offset
        if self._may_jump and not -1 < time - self.now < 10:
            self._offset, time = self._offset + self.end - time, self.end
        self.now, self.end = max(self.now, time), max(self.end, time + lasting)
        return self.now


def picture_track(container: "InputContainer", name: str) -> "VideoStream":
    cover = import_module("av.stream").Disposition.attached_pic
    for stream in container.streams.video:
        if not stream.disposition & cover and stream.codec_context:
            return stream
    raise Refusal(f"{name} has no picture track that can be decoded.")


def whole_length(container: "InputContainer", name: str) -> float:
    """The seconds that the file really holds, without decoding. Refuses one that states more."""
    stated, picture = (container.duration or 0) / 1e6, picture_track(container, name)
    if container.format.name == "avi":
        # FFmpeg shortens an AVI's stated length to suit the file's size, but not its count of frames.
        stated = float(picture.frames * (picture.time_base or 0))
    _check_length(name, stated)
    clocks: dict[int, _Clock] = defaultdict(lambda: _Clock(container))
    # Any track may be the longest: sound often outlasts the last change of picture.
    for packet in container.demux(picture, *container.streams.audio, *container.streams.subtitles):
        if packet.size and packet.time_base:
            unit = float(packet.time_base)
            stamp = None if packet.dts is None else packet.dts * unit
            _check_length(name, clocks[packet.stream_index].tick(stamp, (packet.duration or 0) * unit))
    held = max((clock.end for clock in clocks.values()), default=0)
    if held < 0.95 * stated - 1:
        raise Refusal(f"{name} is cut short: it ends after {held:.0f} of its {stated:.0f} seconds.")
    return held


def timed_frames(container: "InputContainer", stream: "Stream", name: str) -> Iterator[tuple[float, Any]]:
    """Players pass over the odd bad packet, of which recordings from the air have some."""
    invalid, bad, clock = import_module("av").InvalidDataError, 0, _Clock(container)
    for count, packet in enumerate(container.demux(stream)):
        try:
            frames: list[Any] = packet.decode()
        except invalid as error:
            bad += 1
            if bad > 30 + count / 20:
                raise Refusal(f"{name} is damaged: too much of it cannot be decoded.") from error
            continue
        for frame in frames:
            lasting = frame.samples / frame.rate if stream.type == "audio" else _frame_seconds(stream)
            _check_length(name, clock.tick(frame.time, lasting))
            yield clock.now, frame


def _frame_seconds(stream: Any) -> float:
    return 1 / float(stream.guessed_rate or 25)


def _check_length(name: str, seconds: float) -> None:
    if seconds > limits.VIDEO_SECONDS:
        raise Refusal(f"{name} is longer than the limit of {limits.VIDEO_SECONDS // 3600} hours.")
