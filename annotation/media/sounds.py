"""Any ordinary recording as mono samples at one rate, and those as an MP3 without metadata."""

import io
import re
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain, groupby
from pathlib import Path
from typing import TYPE_CHECKING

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
_UNKNOWN_CHUNK_LENGTH = 0x7FFF0000  # Programs that write to a pipe state about 2 or 4 GB.


def read_sound(path: Path) -> Samples:
    """A whole recording, mono, at `RATE`."""
    limits.check_size(path, limits.SOUND_BYTES)
    try:
        file = soundfile.SoundFile(path)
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
        if _is_cut_short(path, file, len(samples) / RATE):
            raise Refusal(f"{path.name} is cut short: it ends before its stated length.")
    return samples


def encode_sound(samples: Samples) -> bytes:
    buffer = io.BytesIO()
    soundfile.write(buffer, samples, RATE, format="MP3", bitrate_mode="VARIABLE", compression_level=0.2)
    return buffer.getvalue()


def mono_blocks(frames: Iterable["AudioFrame"]) -> Iterator[Samples]:
    """Decoded frames as samples at `RATE`, each the mean of the channels as in other sound files."""
    # A broadcast changes its channels between programmes, and each form needs its own resampler.
    for _, run in groupby(frames, lambda frame: (frame.format.name, frame.layout.name, frame.sample_rate)):
        resampler = import_module("av").AudioResampler("fltp", rate=RATE, frame_size=RATE // 2)
        for frame in chain(run, [None]):
            if frame is not None:
                frame.pts = None  # The resampler would reject the gaps that recorders leave.
            yield from (block.to_ndarray().mean(axis=0) for block in resampler.resample(frame))


def _blocks(file: soundfile.SoundFile) -> Iterator[Samples]:
    resampler = soxr.ResampleStream(file.samplerate, RATE, 1)
    while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
        yield resampler.resample_chunk(block.mean(axis=1))
    yield resampler.resample_chunk(np.zeros(0, np.float32), last=True)


def _read_container(path: Path) -> Samples:
    with open_container(path) as container:
        if not container.streams.audio:
            raise Refusal(f"{path.name} has no sound track.")
        # Browsers' recordings state no length, and FFmpeg only estimates that of bare AAC.
        stated = (container.duration or 0) / 1e6
        _check_length(path, stated)
        samples = _join(path, mono_blocks(container.decode(audio=0)))
        if not len(samples):
            raise Refusal(f"{path.name} is damaged: none of its sound can be decoded.")
        is_exact = container.format.name != "aac" and not container.streams.video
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
    # libsndfile gives the largest integer for a length that it does not know.
    if limits.SOUND_SECONDS < seconds < 1e12:
        raise Refusal(f"{path.name} is longer than the limit of {limits.SOUND_SECONDS // 60} minutes.")


def _is_cut_short(path: Path, file: soundfile.SoundFile, seconds_read: float) -> bool:
    if chunk := _SHORT_CHUNK.search(file.extra_info):
        return 1.01 * int(chunk[2]) < int(chunk[1]) < _UNKNOWN_CHUNK_LENGTH
    if "lacks an end-of-stream bit" in file.extra_info and "Junk after the last page" in file.extra_info:
        return True  # Either alone occurs in whole Ogg files.
    if file.format == "MP3":
        with path.open("rb") as raw:
            if not re.search(rb"\0(Xing|Info)\0", raw.read(_BLOCK)):
                return False  # Without that header the stated length is an estimate.
    return bool(seconds_read < 0.95 * file.frames / file.samplerate - 0.1)
