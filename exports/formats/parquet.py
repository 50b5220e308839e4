"""A table as Parquet, which keeps every column's type. Needs the `parquet` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow as pa
from pyarrow.parquet import ParquetWriter

from exports.columns import Table
from exports.formats.tidy import Append

_TYPES = {
    "text": pa.string(),
    "integer": pa.int64(),
    "number": pa.float64(),
    "flag": pa.bool_(),
    "time": pa.timestamp("us", "UTC"),
}


@contextmanager
def parquet_file(folder: Path, table: Table) -> Iterator[Append]:
    schema = pa.schema(
        pa.field(column.name, _TYPES[column.kind], metadata={"description": column.meaning})
        for column in table.columns
    )
    path = folder / "parquet" / f"{table.name}.parquet"
    path.parent.mkdir(exist_ok=True)
    with ParquetWriter(path, schema) as writer:
        yield lambda chunk: writer.write_batch(pa.record_batch(chunk, schema=schema))
