"""A table as CSV. Like the other formats it is written a chunk of rows at a time."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import partial
from pathlib import Path

from exports.columns import Row, Table
from exports.spreadsheet import write_rows

Append = Callable[[list[Row]], None]
Format = Callable[[Table], AbstractContextManager[Append]]


@contextmanager
def csv_file(folder: Path, table: Table) -> Iterator[Append]:
    with (folder / f"{table.name}.csv").open("w", encoding="utf-8", newline="") as stream:
        write_rows(stream, [table.header])
        yield partial(write_rows, stream)
