"""How a table of the export is declared."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, NamedTuple

Kind = Literal["text", "integer", "number", "flag", "time"]
Row = Sequence[Any]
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

    def chunks(self) -> Iterator[list[Row]]:
        rows = iter(self.rows)
        while chunk := list(islice(rows, CHUNK_ROWS)):
            yield chunk


INSTANCE = Column("id", "text", "The instance.", "instances/id")
RATER = Column("rater", "text", "The rater's pseudonym.", "raters/rater")
GROUP = Column("group", "text", "The raters' group.")
TASK = Column("task", "text", "What was shown together: F is the face, D the dressing and V the voice.")
EXCLUDED = Column("excluded", "flag", "The rater is excluded, so this answer counts toward no result.")
