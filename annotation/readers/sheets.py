"""The raw rows of a CSV file or a workbook, before a header is looked for."""

import csv
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from annotation.errors import Refusal
from annotation.readers import limits
from annotation.readers.text import read_text

WORKBOOK_SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
TABLE_SUFFIXES = WORKBOOK_SUFFIXES | {".csv", ".tsv"}
_DIMENSION = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,9})"')


@dataclass(frozen=True)
class Sheet:
    """One way to see a file as rows: a worksheet, or the text split at one separator."""

    rows: Callable[[], Iterator[list[str]]]
    separator: str = ""


def read_sheets(path: Path) -> Iterator[Sheet]:
    if path.suffix.lower() in WORKBOOK_SUFFIXES:
        return _worksheets(path)
    text = read_text(path, limits.TABLE_BYTES, "row")
    _check_rows(path, text.count("\n"))
    # As bytes, because StringIO would take four bytes for each character.
    data = text.encode()
    return (Sheet(partial(_csv_rows, data, separator), separator) for separator in ",;\t")


def _check_rows(path: Path, rows: int) -> None:
    if rows > limits.TABLE_ROWS + 1:
        raise Refusal(f"{path.name} has {rows:,} rows; the limit is {limits.TABLE_ROWS:,}.")


def _csv_rows(data: bytes, separator: str) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8", newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)


def _worksheets(path: Path) -> Iterator[Sheet]:
    limits.check_size(path, limits.TABLE_BYTES)
    try:
        if zipfile.is_zipfile(path):
            _check_unpacked(path)
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        for about in workbook.sheets_metadata:
            if about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=True)
                _check_rows(path, sheet.height)
                if sheet.height:
                    yield Sheet(partial(_worksheet_rows, sheet))
    except (CalamineError, zipfile.BadZipFile, zlib.error, OSError) as error:
        raise Refusal(f"{path.name} is damaged or not a workbook ({error}).") from error


def _check_unpacked(path: Path) -> None:
    """Calamine holds a sheet's whole rectangle in memory, so measure it before it is loaded."""
    with zipfile.ZipFile(path) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.TABLE_BYTES:
            most = limits.TABLE_BYTES // limits.MB
            raise Refusal(f"{path.name} unpacks to more than the limit of {most:,} MB.")
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as part:
                corner = _DIMENSION.search(part.read(4096))
            if corner and _column_number(corner[1]) * int(corner[2]) > limits.SHEET_CELLS:
                raise Refusal(
                    f"{path.name} has a sheet that reaches cell {(corner[1] + corner[2]).decode()};"
                    f" the limit is {limits.SHEET_CELLS:,} cells. Delete what lies beyond the table."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _worksheet_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    """A cell merged down a column, as a group's name often is, counts in each of its rows."""
    first_column = sheet.start[1] if sheet.start else 0
    merged_from = defaultdict(list)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merged_from[top].append((left - first_column, bottom))
    running: list[tuple[int, int, str]] = []
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for number, cells in enumerate(rows):
        row = [_as_typed(cell) for cell in cells]
        running = [merge for merge in running if merge[1] >= number]
        for column, _, text in running:
            row[column] = text
        running += [(at, end, row[at]) for at, end in merged_from.get(number, ()) if 0 <= at < len(row)]
        yield row


def _as_typed(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(getattr(cell, "value", cell))  # An error cell reads as “#N/A”, as it does in CSV.
