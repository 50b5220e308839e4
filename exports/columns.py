"""How a table of the export is declared."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import isfinite
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "integer", "number", "flag", "time"]
Row = Sequence[Any]
# Some rows of a table, column by column.
Chunk = list[Sequence[Any]]
CHUNK_ROWS = 5000


class Column(NamedTuple):
    """None is a missing value of any kind. A flag is a bool, and a time a datetime in UTC."""

    name: str
    kind: Kind
    meaning: str
    refers_to: str = ""  # "table/column"


@dataclass(frozen=True)
class Table:
    """`rows` can be read once. `size` is about their number, for tables that take a while."""

    name: str
    meaning: str
    columns: Sequence[Column]
    rows: Iterable[Row]
    size: int = 0

    @property
    def header(self) -> list[str]:
        return [column.name for column in self.columns]

    def chunks(self) -> Iterator[Chunk]:
        """A number that is not finite becomes a missing value, which every format can hold."""
        rows = iter(self.rows)
        while lot := list(islice(rows, CHUNK_ROWS)):
            yield [
                [*map(_finite, cells)] if column.kind == "number" else cells
                for column, cells in zip(self.columns, zip(*lot, strict=True), strict=True)
            ]


def _finite(number: float | None) -> float | None:
    return number if number is not None and isfinite(number) else None


INSTANCE = Column("id", "text", "The instance.", "instances/id")
RATER = Column("rater", "text", "The rater's pseudonym.", "raters/rater")
GROUP = Column("group", "text", "The raters' group.")
TASK = Column("task", "text", "What was shown together: F is the face, D the dressing and V the voice.")
EXCLUDED = Column("excluded", "flag", "The rater is excluded, so this answer counts toward no result.")
