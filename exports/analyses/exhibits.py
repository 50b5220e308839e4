"""What an analysis yields: figures and tables, which pages, the API and the report all show."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from exports.charts.drawing import COLOURS, Drawing
from exports.spreadsheet import Cell
from scoring.results import PoolResult

METHOD_NAMES = {"svm": "Ranking SVM", "thurstone": "Thurstone", "plackett-luce": "Plackett-Luce"}


class Choices(NamedTuple):
    """What a reader may set: the estimator, and the reliability to aim for."""

    method: str = "svm"
    target: float = 0.9


class Shown(NamedTuple):
    text: str
    numeric: bool


@dataclass(frozen=True)
class Exhibit:
    """A table or, if it has a drawing, a figure. A figure's rows are the numbers behind it."""

    name: str
    title: str
    caption: str
    header: Sequence[str] = ()
    rows: Sequence[Sequence[Cell]] = ()
    drawing: Drawing | None = None

    @property
    def svg(self) -> str:
        return self.drawing.svg(self.title) if self.drawing else ""

    @property
    def shown(self) -> list[list[Shown]]:
        """The header, then the rows, as people read them. A study without groups gets no column for them."""
        first = int(self.header[0] == "Group" and all(row[0] == "all" for row in self.rows))
        header, *rows = (row[first:] for row in (self.header, *self.rows))
        numeric = [not any(isinstance(row[at], str) for row in rows) for at in range(len(header))]
        if header[0] == "Group":
            # Named once, above its run of rows.
            rows[1:] = [("", *row[1:]) if row[0] == above[0] else row for above, row in pairwise(rows)]
        return [list(map(Shown, map(_readable, row), numeric)) for row in (header, *rows)]


@dataclass
class Findings:
    """`notes` say what is left out and why; `pending`, that newer answers are not in these results yet."""

    exhibits: list[Exhibit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    pending: bool = False
    paragraphs: list[str] = field(default_factory=list)
    references: list[str] = field(default_factory=list)

    @property
    def empty(self) -> bool:
        return not self.exhibits and not self.paragraphs


def _readable(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:z.2f}".replace("-", "−")
    return "–" if cell is None else f"{cell:,}" if isinstance(cell, int) else str(cell)


def group_names(results: Iterable[PoolResult]) -> list[str]:
    return list(dict.fromkeys(result.pool.group.name for result in results))


def in_sets(
    name: str, series: Sequence[str], size: int = len(COLOURS)
) -> Iterator[tuple[str, Sequence[str]]]:
    """One figure can tell only so many series apart. Yields each figure's name and series."""
    for number, first in enumerate(range(0, len(series), size), start=1):
        yield (name if number == 1 else f"{name}-{number}"), series[first : first + size]


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listed(words: Sequence[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
