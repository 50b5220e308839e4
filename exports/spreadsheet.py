"""CSV in which people's text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Iterable, Sequence
from typing import TextIO

Cell = str | int | float | None

# Our readers take one apostrophe off such a cell, so text that already starts with some gets one more.
_FORMULA = re.compile(r"'*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def as_text(text: str) -> str:
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """None becomes an empty cell, and numbers keep all their digits."""
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(map(as_text, header))
    writer.writerows([as_text(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
