"""All tables as one xlsx workbook (ECMA-376). Cells are typed, so no text is read as a formula or a number.

The XML is written here, a column of a chunk at a time, because a library's call for each cell took
most of an export's time.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from html import escape
from itertools import count, islice, repeat
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.template.loader import render_to_string

from exports.columns import Chunk, Kind, Table
from exports.formats.tidy import Append, Format, spelled

SHEET_ROWS = 1_048_576
_CELL_CHARACTERS = 32_767
_WIDTHS = {"text": 18, "time": 20}
_EPOCH, _DAY = datetime(1899, 12, 30, tzinfo=UTC), timedelta(days=1)
# Places in the cellXfs of styles.xml.
_BOLD, _TIME = 1, 2
_PARTS = {
    "[Content_Types].xml": "types",
    "_rels/.rels": "package",
    "xl/workbook.xml": "workbook",
    "xl/_rels/workbook.xml.rels": "relations",
    "xl/styles.xml": "styles",
}
_MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# The format spells what XML cannot hold as _xHHHH_, so text that looks like that is spelled so too.
_UNSPELLABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


@contextmanager
def workbook(path: Path) -> Iterator[Format]:
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        book = _Book(archive)
        yield book.sheets
        book.finish()


class _Strings(dict[str, str]):
    """The end of each text's cell. The workbook holds every distinct text once, and cells refer to it."""

    def __missing__(self, text: str) -> str:
        self[text] = cell = f' t="s"><v>{len(self)}</v></c>'
        return cell

    def xml(self) -> Iterator[str]:
        yield f"{_DECLARATION}<sst {_MAIN}>"
        for text in self:
            safe = _UNSPELLABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_CELL_CHARACTERS])
            yield f'<si><t xml:space="preserve">{escape(safe, quote=False)}</t></si>'
        yield "</sst>"


def _number(value: float) -> str:
    # Adding 0 turns a flag into 0 or 1.
    return f"><v>{value + 0}</v></c>"


def _time(time: datetime) -> str:
    return f' s="{_TIME}"{_number((time.replace(microsecond=0) - _EPOCH) / _DAY)}'


def _letters(column: int) -> str:
    """A for 0, Z for 25, AA for 26."""
    before, last = divmod(column, 26)
    return (_letters(before - 1) if before else "") + chr(ord("A") + last)


class _Book:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._strings = _Strings()
        self._names: list[str] = []

    @contextmanager
    def sheets(self, table: Table) -> Iterator[Append]:
        """A table too long for one sheet goes on in “NAME 2”."""
        special: dict[Kind, Callable[[Any], str]] = {"text": self._strings.__getitem__, "time": _time}
        spellings = [special.get(column.kind, _number) for column in table.columns]
        cells = "".join(f'<c r="{_letters(at)}{{0}}"{{{at + 1}}}' for at in range(len(spellings)))
        row = f'<row r="{{0}}">{cells}</row>'.format
        header = row(1, *(f' s="{_BOLD}"{self._strings[name]}' for name in table.header))
        further_names = (f"{table.name} {number}" for number in count(2))
        with ExitStack() as open_sheet:
            stream, filled = open_sheet.enter_context(self._sheet(table, table.name, header)), 1

            def append(chunk: Chunk) -> None:
                nonlocal stream, filled
                columns = list(map(spelled, chunk, spellings, repeat("/>")))
                left = len(chunk[0])
                while left:
                    if filled == SHEET_ROWS:
                        open_sheet.close()
                        sheet = self._sheet(table, next(further_names), header)
                        stream, filled = open_sheet.enter_context(sheet), 1
                    fitting = min(left, SHEET_ROWS - filled)
                    stream.write("".join(islice(map(row, count(filled + 1), *columns), fitting)).encode())
                    filled, left = filled + fitting, left - fitting

            yield append

    @contextmanager
    def _sheet(self, table: Table, name: str, header: str) -> Iterator[IO[bytes]]:
        self._names.append(name)
        widths = "".join(
            f'<col min="{at}" max="{at}" width="{max(len(each.name) + 2, _WIDTHS.get(each.kind, 10))}"'
            ' customWidth="1"/>'
            for at, each in enumerate(table.columns, start=1)
        )
        frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
        views = f'<sheetViews><sheetView workbookViewId="0">{frozen}</sheetView></sheetViews>'
        with self._archive.open(f"xl/worksheets/sheet{len(self._names)}.xml", "w") as stream:
            stream.write(f"{_DECLARATION}<worksheet {_MAIN}>{views}<cols>{widths}</cols>".encode())
            stream.write(f"<sheetData>{header}".encode())
            yield stream
            stream.write(b"</sheetData></worksheet>")

    def finish(self) -> None:
        self._archive.writestr("xl/sharedStrings.xml", "".join(self._strings.xml()))
        for part, template in _PARTS.items():
            xml = render_to_string(f"exports/workbook/{template}.xml", {"sheets": self._names})
            self._archive.writestr(part, _DECLARATION + xml)
