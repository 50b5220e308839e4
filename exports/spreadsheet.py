"""CSV in which people's text stays text when a spreadsheet opens it."""

import csv
import re
from collections.abc import Callable, Iterable, Sequence
from datetime import datetime
from functools import lru_cache
from itertools import chain
from typing import Any, TextIO

Cell = str | int | float | datetime | None

# Our readers take one apostrophe off such a cell, so text that already starts with some gets one more.
_FORMULA = re.compile(r"(?:'*|\s*)[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


class Dialect(csv.excel):
    lineterminator = "\n"


@lru_cache(4096)
def as_text(text: str) -> str:
    # Before Python 3.13 the csv module leaves a lone carriage return unquoted, where it would end the row.
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def as_time(time: datetime) -> str:
    return time.isoformat(timespec="seconds").replace("+00:00", "Z")


_SPELLINGS: dict[type, Callable[[Any], Cell]] = {str: as_text, bool: int, datetime: as_time}


def write_csv(stream: TextIO, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """None becomes an empty cell, a bool 0 or 1, and numbers keep all their digits."""
    spelling = _SPELLINGS.get
    csv.writer(stream, Dialect).writerows(
        [spell(cell) if (spell := spelling(type(cell))) else cell for cell in row]
        for row in chain([header], rows)
    )
