"""Whether a video file stops in the middle of one of its own blocks.

Recordings that state no length show in no other way that they are cut short, and FFmpeg passes over it.
"""

import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

# Each size of transport packet, with the place of its sync byte.
_TRANSPORT_PACKETS = ((188, 0), (192, 4), (204, 0))
_PROGRAM_PACKET = re.compile(rb"\x00\x00\x01[\xbb-\xef](..)", re.DOTALL)
_LONGEST_PROGRAM_PACKET = 6 + 0xFFFF


def breaks_off(path: Path, format_name: str) -> bool:
    """`format_name` is FFmpeg's. A cut that falls exactly between two blocks leaves no trace."""
    check = _CHECKS.get(format_name.split(",")[0])
    if check is None:
        return False
    with path.open("rb") as file:
        return check(file, path.stat().st_size)


def _transport_stream(file: BinaryIO, size: int) -> bool:
    file.seek(max(size - 1024, 0))
    tail = file.read()
    return not any(tail[sync - 4 * packet :: packet] == b"\x47" * 4 for packet, sync in _TRANSPORT_PACKETS)


def _program_stream(file: BinaryIO, size: int) -> bool:
    file.seek(max(size - _LONGEST_PROGRAM_PACKET, 0))
    tail = file.read()
    ends = [packet.end() + int.from_bytes(packet[1]) for packet in _PROGRAM_PACKET.finditer(tail)]
    # Sound can look like the start of a packet, so one that ends with the file outweighs any other.
    return bool(ends) and ends[-1] > len(tail) and len(tail) not in ends


def _matroska(file: BinaryIO, size: int) -> bool:
    while file.tell() < size:
        for _part in ("id", "length"):
            first = file.read(1)
            if first == b"\0":
                return False  # Padding or damage, of which this can say nothing.
            width = 9 - int.from_bytes(first).bit_length()
            written = first + file.read(width - 1)
            if len(written) < width:
                return True
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(written) & unknown
        # A live recording leaves lengths open. What such an element holds is then walked in turn.
        if length != unknown:
            if length > size - file.tell():
                return True
            file.seek(length, os.SEEK_CUR)
    return False


def _mp4(file: BinaryIO, size: int) -> bool:
    start = 0
    while start < size:
        file.seek(start)
        header = file.read(16)
        length = int.from_bytes(header[:4])
        if length == 1:
            length = int.from_bytes(header[8:])
        if length < 8:
            return False
        start += length
    # Phones append notes of their own, which are not boxes.
    return start > size and header[4:8] in (b"mdat", b"moof")


_CHECKS: dict[str, Callable[[BinaryIO, int], bool]] = {
    "mpegts": _transport_stream,
    "mpeg": _program_stream,
    "matroska": _matroska,
    "mov": _mp4,
}
