"""A table as CSV. Like the other formats it is written a chunk of rows at a time."""

import csv
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from exports.columns import Chunk, Kind, Table
from exports.spreadsheet import Dialect, as_text, as_time

Append = Callable[[Chunk], None]
Format = Callable[[Table], AbstractContextManager[Append]]

_SPELLINGS: dict[Kind, Callable[[Any], object]] = {"text": as_text, "flag": int, "time": as_time}


@contextmanager
def csv_file(folder: Path, table: Table) -> Iterator[Append]:
    with (folder / f"{table.name}.csv").open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, Dialect)
        writer.writerow(map(as_text, table.header))
        kinds = [column.kind for column in table.columns]
        yield lambda chunk: writer.writerows(zip(*map(_spelled, kinds, chunk), strict=True))


def _spelled(kind: Kind, cells: Sequence[Any]) -> Iterable[object]:
    """Most cells of a column repeat, so each distinct one is spelled once."""
    if kind not in _SPELLINGS:
        return cells
    return map({cell: _SPELLINGS[kind](cell) for cell in set(cells) - {None}}.get, cells)
