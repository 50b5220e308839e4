"""Unpacking zips, and the names under which uploaded files may be written."""

import re
import shutil
import stat
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from annotation.errors import Refusal
from annotation.readers import limits
from annotation.readers.problems import refuse_any
from annotation.readers.text import tidy

_SYSTEM_FILES = frozenset({"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon"})
# What the zip format's own code page makes of other scripts: Greek, mathematics and box drawing.
_NOT_WESTERN = re.compile("[\u0391-\u03c9\u2200-\u25a0]")
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800


def safe_path(name: str) -> PurePosixPath:
    """A name from an archive or a browser, as a path that stays inside the folder it is joined to."""
    path = PurePosixPath(tidy(name).replace("\\", "/"))
    # Windows ignores a name's final dots and spaces, and takes “C:” for a drive wherever it stands.
    if path.is_absolute() or any(re.fullmatch(r"[. ]+|[A-Za-z]:.*", part) for part in path.parts):
        raise Refusal(f"The path “{name}” leads out of its archive or upload.")
    if not path.parts or "\0" in name or len(path.parts) > 30 or max(map(_length, path.parts)) > 255:
        raise Refusal(f"“{name[:100]}” cannot be the name of a file.")
    return path


def is_hidden(path: PurePosixPath) -> bool:
    """Whether macOS, Windows or Office put this file there, rather than a person."""
    return any(
        part.startswith((".", "~$")) or part.strip().casefold() in _SYSTEM_FILES for part in path.parts
    )


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip into `folder`, without its hidden files: all of it or, after a refusal, nothing."""
    limits.check_size(archive, limits.ARCHIVE_UNPACKED_BYTES)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        opened = zipfile.ZipFile(archive)
    except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
        raise Refusal(f"{archive.name} is damaged, cut short or not a zip file.") from error
    with opened, TemporaryDirectory(dir=folder, prefix=".unpacking-") as scratch:
        members = _members(archive, opened.infolist(), folder)
        problems = []
        for path, member in members.items():
            target = Path(scratch, path)
            target.parent.mkdir(parents=True, exist_ok=True)
            try:
                with opened.open(member) as packed, target.open("wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)  # zipfile stops at the stated size.
            except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
                problems.append(f"{path} is damaged.")
        refuse_any(problems, f"{archive.name} cannot be unpacked.")
        for path in members:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, path).replace(folder / path)


def _members(
    archive: Path, listed: list[zipfile.ZipInfo], folder: Path
) -> dict[PurePosixPath, zipfile.ZipInfo]:
    """The files to write, judged from the zip's directory alone."""
    if len(listed) > limits.ARCHIVE_FILES:
        raise Refusal(f"{archive.name} holds {len(listed):,} files; the limit is {limits.ARCHIVE_FILES:,}.")
    size = sum(member.file_size for member in listed)
    for most, what in (
        (limits.ARCHIVE_UNPACKED_BYTES, "the limit"),
        (shutil.disk_usage(folder).free, "the free disk space"),
    ):
        if size > most:
            raise Refusal(
                f"{archive.name} unpacks to {size / limits.MB:,.0f} MB; {what} is {most / limits.MB:,.0f} MB."
            )
    members, problems = {}, []
    for member in listed:
        if member.filename.endswith(("/", "\\")):
            continue
        try:
            path = safe_path(_name(member))
            if not is_hidden(path):
                _check_member(member, path, taken=path in members or (folder / path).is_dir())
                members[path] = member
        except Refusal as refusal:
            problems.append(str(refusal))
    folders = {parent for path in members for parent in path.parents}
    problems += [
        f"{path} is the name of both a file and a folder."
        for path in folders
        if path in members or (folder / path).is_file()
    ]
    refuse_any(problems, f"{archive.name} cannot be unpacked.")
    return members


def _check_member(member: zipfile.ZipInfo, path: PurePosixPath, taken: bool) -> None:
    if stat.S_ISLNK(member.external_attr >> 16):
        raise Refusal(f"{path} is a link, which could lead out of the archive. Zip the file itself.")
    if member.flag_bits & _ENCRYPTED:
        raise Refusal(f"{path} is locked with a password. Zip it without one.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{path} is packed by an unusual method. Zip it with Deflate, or upload the folder.")
    if member.file_size > limits.ARCHIVE_MEMBER_BYTES:
        most = limits.ARCHIVE_MEMBER_BYTES // limits.MB
        raise Refusal(f"{path} unpacks to {member.file_size // limits.MB:,} MB; the limit is {most:,} MB.")
    if taken:
        raise Refusal(f"{path} is there twice.")


def _name(member: zipfile.ZipInfo) -> str:
    """Without the UTF-8 flag, macOS still writes UTF-8, and Windows the code page of its language."""
    if member.flag_bits & _UTF8_NAME:
        return member.filename
    with suppress(UnicodeError):
        return member.filename.encode("cp437").decode()
    if not _NOT_WESTERN.search(member.filename):
        return member.filename
    try:
        return member.filename.encode("cp437").decode("gb2312")
    except UnicodeError as error:
        raise Refusal(
            f"The name “{member.filename}” is in an unknown encoding. Give the folder instead of a zip."
        ) from error


def _length(part: str) -> int:
    return len(part.encode(errors="replace"))
