"""Video, m4a and webm, through PyAV. It is an optional extra because it is large and bundles GPL codecs."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from annotation.errors import Refusal

if TYPE_CHECKING:
    from av.container import InputContainer

INSTALL_COMMAND = 'pip install "likewise[video]"'
# FFmpeg also reads playlists, through which an uploaded file could name other files or addresses.
_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,mxf,dv,ogg,aac,amr,wav,mp3,flac,caf",
    "protocol_whitelist": "file",
}


def has_codecs() -> bool:
    return find_spec("av") is not None


def require_codecs(what: str) -> None:
    if not has_codecs():
        raise Refusal(f"{what} needs the video extra. Install it with: {INSTALL_COMMAND}")


@contextmanager
def open_container(path: Path, name: str = "") -> Iterator["InputContainer"]:
    """Open a file; whatever FFmpeg cannot decode inside the block becomes a refusal that names it."""
    name = name or path.name
    require_codecs(f"Reading {name}")
    av = import_module("av")
    try:
        with av.open(str(path.resolve()), container_options=_OPTIONS) as container:
            yield container
    except av.FFmpegError as error:
        raise Refusal(f"{name} is damaged, cut short or in an unknown format ({error.strerror}).") from error
