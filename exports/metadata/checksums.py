"""SHA256SUMS, in the form that `sha256sum --check` reads."""

import hashlib
import re
from pathlib import Path

CHECKSUMS = "SHA256SUMS"
_LINE = re.compile(r"^([0-9a-f]{64})  (.+)$", re.MULTILINE)


def checksum(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def write_checksums(folder: Path, sums: dict[str, str]) -> None:
    lines = (f"{digest}  {name}\n" for name, digest in sorted(sums.items()))
    (folder / CHECKSUMS).write_text("".join(lines), "utf-8", newline="")


def read_checksums(folder: Path) -> dict[str, str]:
    path = folder / CHECKSUMS
    text = path.read_text("utf-8", errors="replace") if path.is_file() else ""
    return {name: digest for digest, name in _LINE.findall(text)}
