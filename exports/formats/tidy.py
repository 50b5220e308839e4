"""A table as CSV. Like the other formats it is written a chunk of rows at a time."""

import csv
from collections.abc import Callable, Iterator, Sequence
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
        spellings = [_SPELLINGS.get(column.kind) for column in table.columns]

        def append(chunk: Chunk) -> None:
            columns = (
                _spelled(cells, spell) if spell else cells
                for spell, cells in zip(spellings, chunk, strict=True)
            )
            writer.writerows(zip(*columns, strict=True))

        yield append


def _spelled(cells: Sequence[Any], spell: Callable[[Any], object]) -> Iterator[object]:
    """Most cells of a column repeat, so each distinct one is spelled once."""
    spellings = {cell: None if cell is None else spell(cell) for cell in dict.fromkeys(cells)}
    return map(spellings.__getitem__, cells)
