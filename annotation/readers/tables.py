"""The one reader of manifests, rankings, labels and scores, from CSV or a workbook.

Cells stay text, so that ids such as 007 and NA survive. The header is the row that names most
of the wanted columns, which also settles the separator and the worksheet without any guessing.
"""

import csv
import re
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, islice
from pathlib import Path

from annotation.errors import Refusal
from annotation.readers.problems import refuse_any
from annotation.readers.sheets import Sheet, read_sheets
from annotation.readers.text import tidy

_HEADER_WITHIN_ROWS = 50
# Rows are turned into columns in lots too small to wake the garbage collector.
_LOT = 256
_GUARDED_FORMULA = re.compile(r"'+[=+\-@]")


@dataclass(frozen=True)
class Table:
    """The wanted columns that a file has, each as long as `row_numbers`."""

    name: str
    columns: Mapping[str, list[str]]
    row_numbers: Sequence[int]
    other_headers: tuple[str, ...]
    separator: str

    def __len__(self) -> int:
        return len(self.row_numbers)

    def __getitem__(self, column: str) -> list[str]:
        """A column's cells, all empty if the file lacks it."""
        return self.columns[column] if column in self.columns else [""] * len(self)

    def where(self, index: int) -> str:
        """The file and row of a cell, numbered as a spreadsheet shows it."""
        return f"{self.name}, row {self.row_numbers[index]}"

    def blanks(self, *columns: str) -> list[str]:
        """A problem for each empty cell of these columns."""
        return [
            f"{self.where(index)}: “{column}” is empty."
            for column in columns
            if "" in self[column]
            for index, cell in enumerate(self[column])
            if not cell
        ]


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    row_number: int
    names: list[str]


class _TidyCells(dict[str, str]):
    """Tidies each distinct cell once, and lets equal cells share one string."""

    def __missing__(self, cell: str) -> str:
        text = tidy(cell)
        # Exports put an apostrophe before text that a spreadsheet would run as a formula.
        self[cell] = text = text[1:] if _GUARDED_FORMULA.match(text) else text
        return text


def read_table(path: Path, required: Sequence[str], optional: Sequence[str] = ()) -> Table:
    """Read the named columns, given in lower case with underscores, and skip empty rows."""
    wanted = [*required, *optional]
    header = _find_header(path, required, wanted)
    for name in wanted:
        if header.names.count(name) > 1:
            raise Refusal(f"{path.name}, row {header.row_number}: two columns are named “{name}”.")
    places = {name: header.names.index(name) for name in wanted if name in header.names}
    columns: dict[str, list[str]] = {name: [] for name in places}
    row_numbers = array("L")
    cells = _TidyCells()
    for numbers, rows in _lots(path.name, header):
        across = list(zip(*rows, strict=True))
        lot = [list(map(cells.__getitem__, across[place])) for place in places.values()]
        if "" in lot[0]:
            filled = [any(row) for row in zip(*lot, strict=True)]
            lot = [list(compress(column, filled)) for column in lot]
            numbers = list(compress(numbers, filled))
        row_numbers.extend(numbers)
        for column, more in zip(columns.values(), lot, strict=True):
            column += more
    others = tuple(name for name in header.names if name and name not in places)
    return Table(path.name, columns, row_numbers, others, header.sheet.separator)


def read_judgments(path: Path, required: Sequence[str], optional: Sequence[str]) -> Table:
    """`read_table`, for files whose results would change if a column such as “rater_id” were passed over."""
    table = read_table(path, required, optional)
    for name in optional:
        for header in () if name in table.columns else table.other_headers:
            if re.fullmatch(rf"(is_)?{name}?(s|_?id|_?name)?", header):
                raise Refusal(f"{path.name}: the column “{header}” may mean “{name}”. Rename or remove it.")
    return table


def _find_header(path: Path, required: Sequence[str], wanted: Sequence[str]) -> _Header:
    def fit(header: _Header) -> tuple[int, int]:
        return len({*required} & {*header.names}), len({*wanted} & {*header.names})

    best = None
    for sheet in read_sheets(path):
        for header in _possible_headers(sheet):
            if best is None or fit(header) > fit(best):
                best = header
        if best and fit(best)[0] == len(required) and not sheet.separator:
            break  # Later worksheets need not be loaded.
    if best is None:
        raise Refusal(f"{path.name} is empty. It needs the columns {', '.join(required)}.")
    if missing := [name for name in required if name not in best.names]:
        found = ", ".join(filter(None, best.names))[:200]
        raise Refusal(
            f"{path.name} has no column named {' or '.join(f'“{name}”' for name in missing)}."
            f" It needs {', '.join(required)}; row {best.row_number} has: {found}."
        )
    return best


def _possible_headers(sheet: Sheet) -> Iterator[_Header]:
    # Quotes do not parse under the wrong separator; under the right one, _lots names the row.
    with suppress(csv.Error):
        for number, row in enumerate(islice(sheet.rows(), _HEADER_WITHIN_ROWS), start=1):
            names = ["_".join(tidy(cell).casefold().split()) for cell in row]
            if any(names):
                yield _Header(sheet, number, names)


def _lots(name: str, header: _Header) -> Iterator[tuple[Sequence[int], list[list[str]]]]:
    """The rows below the header with their numbers, all made as wide as the header."""
    rows = islice(header.sheet.rows(), header.row_number, None)
    width, first, problems = len(header.names), header.row_number + 1, []
    while True:
        lot: list[list[str]] = []
        try:
            lot.extend(islice(rows, _LOT))
        except csv.Error as error:
            problems.append(f"{name}, row {first + len(lot)}: check its quotation marks ({error}).")
            break
        if not lot:
            break
        if set(map(len, lot)) != {width}:
            for number, row in enumerate(lot, start=first):
                if any(map(str.strip, row[width:])):
                    problems.append(
                        f"{name}, row {number}: {len(row)} cells under {width} headers."
                        f" Put a cell that contains “{header.sheet.separator}” in double quotes."
                    )
                row[width:] = [""] * (width - len(row))
        yield range(first, first + len(lot)), lot
        first += len(lot)
    refuse_any(problems, f"{name} cannot be read as a table.")
