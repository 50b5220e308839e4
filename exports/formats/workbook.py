"""All tables as one xlsx workbook. Cells are typed, so no text is ever read as a formula or a number."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from exports.columns import Chunk, Table
from exports.formats.tidy import Append, Format

SHEET_ROWS = 1_048_576
_WIDTHS = {"text": 18, "time": 20}
_OPTIONS = {
    "constant_memory": True,
    "use_zip64": True,
    "remove_timezone": True,
    "default_date_format": "yyyy-mm-dd hh:mm:ss",
}


@contextmanager
def workbook(path: Path) -> Iterator[Format]:
    with TemporaryDirectory(dir=path.parent) as scratch:
        book = Workbook(path, _OPTIONS | {"tmpdir": scratch})
        yield partial(_sheets, book)
        try:
            book.close()
        except FileCreateError as error:
            # Callers know a full disk by the system's own error.
            raise error.args[0] from None


@contextmanager
def _sheets(book: Workbook, table: Table) -> Iterator[Append]:
    """A table too long for one sheet goes on in “NAME 2”."""
    writers = _add_sheet(book, table, table.name)
    filled, sheets = 1, 1

    def append(chunk: Chunk) -> None:
        nonlocal writers, filled, sheets
        for row in zip(*chunk, strict=True):
            if filled == SHEET_ROWS:
                filled, sheets = 1, sheets + 1
                writers = _add_sheet(book, table, f"{table.name} {sheets}")
            for at, cell in enumerate(row):
                if cell is not None:
                    writers[at](filled, at, cell)
            filled += 1

    yield append


def _add_sheet(book: Workbook, table: Table, name: str) -> list[Callable[[int, int, Any], object]]:
    """Returns the function that writes each column's cells."""
    sheet, bold, plain = book.add_worksheet(name), book.add_format({"bold": True}), book.add_format()
    sheet.freeze_panes(1, 0)
    for at, column in enumerate(table.columns):
        sheet.set_column(at, at, max(len(column.name) + 2, _WIDTHS.get(column.kind, 10)))
        sheet.write_string(0, at, column.name, bold)

    def write_text(row: int, at: int, text: str) -> None:
        if text.startswith("<r>"):
            # XlsxWriter would take it for its own markup.
            sheet.write_rich_string(row, at, text[0], plain, text[1:])
        else:
            sheet.write_string(row, at, text)

    writers: dict[str, Callable[[int, int, Any], object]] = {"text": write_text}
    writers["time"] = lambda row, at, time: sheet.write_datetime(row, at, time.replace(microsecond=0))
    writers["flag"] = lambda row, at, flag: sheet.write_number(row, at, int(flag))
    return [writers.get(column.kind, sheet.write_number) for column in table.columns]
