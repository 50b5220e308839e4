"""Any ordinary recording as mono samples at one rate, and those as an MP3 without metadata."""

import io
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

import numpy as np
import soundfile
import soxr
from numpy.typing import NDArray

from annotation.errors import Refusal
from annotation.media.containers import has_codecs, open_container
from annotation.media.formats import SOUND_SUFFIXES_IN_CORE
from annotation.readers import limits

if TYPE_CHECKING:
    from av import AudioFrame

Samples = NDArray[np.float32]

# The lowest rate of MPEG-1, which every browser plays. It keeps all of a voice, up to 16 kHz.
RATE = 32_000
_BLOCK = 1 << 16
# libsndfile reads what is left of a cut file without complaint, and only notes it in its log.
_SHORT_CHUNK = re.compile(r"(?:data|SSND) : (\d+) \(should be (\d+)\)")
_MP3_TRAILER_BYTES = 2048
_UNKNOWN_SECONDS = 1e12  # libsndfile gives the largest integer for a length that it does not know.
_UNKNOWN_CHUNK_LENGTH = 0x7FFF0000  # Programs that write to a pipe state about 2 or 4 GB.


class _Streamed(soundfile.SoundFile):  # type: ignore[misc]
    def seekable(self) -> bool:
        """Or soundfile seeks after each block, which garbles MP3 and fails in FLAC of unknown length."""
        return False


def read_sound(path: Path) -> Samples:
    """A whole recording, mono, at `RATE`."""
    limits.check_size(path, limits.SOUND_BYTES)
    try:
        with path.open("rb") as raw:
            return _read(path, raw)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from error


def _read(path: Path, raw: BinaryIO) -> Samples:
    try:
        file = _Streamed(raw)
    except soundfile.LibsndfileError as error:
        if path.suffix.lower() in SOUND_SUFFIXES_IN_CORE and not has_codecs():
            raise Refusal(
                f"{path.name} is damaged, or is not the kind of sound file it is named as."
            ) from error
        return _read_container(path)
    with file:
        _check_length(path, file.frames / file.samplerate)
        try:
            samples = _join(path, _blocks(file))
        except soundfile.LibsndfileError as error:
            raise Refusal(f"{path.name} is damaged or cut short ({error.error_string.strip()})") from error
        if file.format == "MP3" and not _has_length_header(path):
            # libsndfile stops at the length that it estimates, which is too early if the bit rate varies.
            stopped_early = raw.tell() < path.stat().st_size - _MP3_TRAILER_BYTES
            return _read_container(path) if stopped_early else samples
        if _is_cut_short(file, len(samples) / RATE):
            raise Refusal(f"{path.name} is cut short: it ends before its stated length.")
    return samples


def encode_sound(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, RATE, format="MP3", bitrate_mode="VARIABLE", compression_level=0.2)
    return buffer.getvalue()


def mono_blocks(frames: Iterable["AudioFrame"]) -> Iterator[Samples]:
    """Decoded frames as mono samples at `RATE`."""
    # A broadcast changes its channels between programmes, and each form needs its own resampler.
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = import_module("av").AudioResampler("fltp", rate=RATE, frame_size=RATE // 2)
        for frame in chain(run, [None]):
            if frame is not None:
                frame.pts = None  # The resampler would reject the gaps that recorders leave.
            yield from (_mono(block.to_ndarray()) for block in resampler.resample(frame))


def _mono(channels: NDArray[Any]) -> Samples:
    if len(channels) != 2:
        return np.asarray(channels.mean(axis=0), np.float32)
    added, subtracted = channels[0] + channels[1], channels[0] - channels[1]
    # A balanced microphone in a stereo socket gives opposite channels, whose sum is silence.
    opposite = np.square(subtracted).sum() > 10 * np.square(added).sum()
    return np.asarray((subtracted if opposite else added) / 2, np.float32)


def _blocks(file: soundfile.SoundFile) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
    while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
        yield resampler.resample_chunk(_mono(block.T))
    yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def _read_container(path: Path) -> Samples:
    with open_container(path) as container:
        if not container.streams.audio:
            raise Refusal(f"{path.name} has no sound track.")
        # Browsers' recordings state no length, and FFmpeg only estimates that of bare AAC or MP3.
        stated = (container.duration or 0) / 1e6
        _check_length(path, stated)
        samples = _join(path, mono_blocks(container.decode(audio=0)))
        if not len(samples):
            raise Refusal(f"{path.name} is damaged: none of its sound can be decoded.")
        is_exact = container.format.name not in ("aac", "mp3") and not container.streams.video
        if is_exact and len(samples) / RATE < 0.9 * stated - 0.2:
            raise Refusal(f"{path.name} is cut short: it ends before its stated length.")
    return samples


def _join(path: Path, blocks: Iterable[Samples]) -> Samples:
    kept, length = [np.zeros(0, np.float32)], 0
    for block in blocks:
        kept.append(block)
        length += len(block)
        _check_length(path, length / RATE)
    samples = np.concatenate(kept)
    if not np.isfinite(samples).all():
        raise Refusal(f"{path.name} is damaged: some of its samples are not numbers.")
    return samples


def _check_length(path: Path, seconds: float) -> None:
    if limits.SOUND_SECONDS < seconds < _UNKNOWN_SECONDS:
        raise Refusal(f"{path.name} is longer than the limit of {limits.SOUND_SECONDS // 60} minutes.")


def _has_length_header(mp3: Path) -> bool:
    with mp3.open("rb") as raw:
        return bool(re.search(rb"\0(Xing|Info)\0", raw.read(_BLOCK)))


def _is_cut_short(file: soundfile.SoundFile, seconds_read: float) -> bool:
    if chunk := _SHORT_CHUNK.search(file.extra_info):
        return 1.01 * int(chunk[2]) < int(chunk[1]) < _UNKNOWN_CHUNK_LENGTH
    if "lacks an end-of-stream bit" in file.extra_info and "Junk after the last page" in file.extra_info:
        return True  # Either alone occurs in whole Ogg files.
    return bool(seconds_read < 0.95 * file.frames / file.samplerate - 0.1 < _UNKNOWN_SECONDS)
