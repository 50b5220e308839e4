"""Text files: UTF-8, with or without a byte-order mark."""

import unicodedata
from pathlib import Path

from annotation.errors import Refusal
from annotation.readers.limits import check_size

_MEND = "Save the file as UTF-8 (in Excel: “CSV UTF-8”, or xlsx)."


def read_text(path: Path, limit: int, unit: str = "line") -> str:
    """The text of a file of at most `limit` bytes; messages call its lines `unit`."""
    check_size(path, limit)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise Refusal(f"{path.name}, {unit} {line}: the encoding is not UTF-8. {_MEND}") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Refusal(f"{path.name}, {unit} {line}: a NUL character is not text. {_MEND}")
    return text


def tidy(text: str) -> str:
    """One spelling for a name: macOS stores “é” as two characters, and pasted text has no-break spaces."""
    return unicodedata.normalize("NFC", text.strip()).replace("\u00a0", " ").replace("\u202f", " ")
