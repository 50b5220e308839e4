"""SPSS syntax that opens each CSV file with its types and variable labels. GNU PSPP runs it too."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TextIO

from exports.columns import Chunk, Table
from exports.formats.tidy import Append, Format
from exports.spreadsheet import as_text

_FORMATS = {"integer": "F12.0", "number": "F25.4", "flag": "F1.0", "time": "A20"}
_RESERVED = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
_LABEL_BYTES = 200
_OPENING = """\
* Encoding: UTF-8.
* Opens each table as a dataset of its own name. First use CD to go to the folder of this file.
SET DECIMAL=DOT.
"""


@contextmanager
def syntax(path: Path) -> Iterator[Format]:
    with path.open("w", encoding="utf-8") as stream:
        stream.write(_OPENING)
        yield partial(_dataset, stream)


@contextmanager
def _dataset(stream: TextIO, table: Table) -> Iterator[Append]:
    """SPSS must be told how long each text can be, so the rows are watched as they are written."""
    widths = {at: 1 for at, column in enumerate(table.columns) if column.kind == "text"}
    has_rows = has_line_breaks = False

    def watch(chunk: Chunk) -> None:
        nonlocal has_rows, has_line_breaks
        has_rows = True
        for at in widths:
            for text in map(as_text, set(chunk[at]) - {None}):
                widths[at] = max(widths[at], len(text.encode()))
                has_line_breaks |= "\n" in text

    yield watch
    if has_line_breaks:
        stream.write(f"\n* SPSS cannot read the line breaks in {table.name}.csv; use the workbook.\n")
    elif has_rows:
        stream.writelines(f"{line}\n" for line in _commands(table, widths))


def _commands(table: Table, widths: dict[int, int]) -> Iterator[str]:
    names = [_variable(column.name, at) for at, column in enumerate(table.columns)]
    yield f"\nGET DATA /TYPE=TXT /FILE='{table.name}.csv' /ENCODING='UTF8' /ARRANGEMENT=DELIMITED"
    yield "  /FIRSTCASE=2 /DELIMITERS=',' /QUALIFIER='\"' /VARIABLES="
    for at, (name, column) in enumerate(zip(names, table.columns, strict=True)):
        end = "." if at == len(names) - 1 else ""
        yield f"  {name} {f'A{widths[at]}' if at in widths else _FORMATS[column.kind]}{end}"
    for name, column in zip(names, table.columns, strict=True):
        yield f"VARIABLE LABELS {name} {_quoted(column.meaning)}."
    # With DATASET NAME, PSPP would read the next table over this one.
    yield f"EXECUTE.\nDATASET COPY {table.name}."


def _variable(name: str, at: int) -> str:
    """Researchers name their own questions, and SPSS allows few names."""
    allowed = re.fullmatch(r"[A-Za-z]\w{0,62}(?<!_)", name, re.ASCII) and name.lower() not in _RESERVED
    return name if allowed else f"column.{at + 1}"


def _quoted(text: str) -> str:
    line = " ".join(text.split()).encode()[:_LABEL_BYTES].decode(errors="ignore")
    return "'" + line.replace("'", "''") + "'"
