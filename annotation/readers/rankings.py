"""Rankings gathered anywhere: a table of `batch,rater,item,rank`, or a PrefLib file."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from annotation.errors import Refusal
from annotation.readers.cells import flags, numbers
from annotation.readers.preflib import PREFLIB_SUFFIXES, read_preflib
from annotation.readers.problems import refuse_any
from annotation.readers.tables import Table, read_judgments


class RankedBatch(NamedTuple):
    """One rater's order of two or more items, best first.

    `group` and `task` are empty where the file gives none. Where it names no rater, each batch
    counts as a rater of its own. `row` is where the batch starts in the file.
    """

    batch: str
    rater: str
    group: str
    task: str
    items: tuple[str, ...]
    excluded: bool
    row: int


def read_rankings(path: Path) -> list[RankedBatch]:
    """Every batch of the file in order of appearance, excluded ones too; never an empty list."""
    is_preflib = path.suffix.lower() in PREFLIB_SUFFIXES
    batches = list(_from_preflib(path)) if is_preflib else _from_table(path)
    if not batches:
        raise Refusal(f"{path.name} holds no rankings.")
    return batches


def unnamed_rater(batch: str) -> str:
    return f"rater of batch {batch}"


def _from_preflib(path: Path) -> Iterator[RankedBatch]:
    # Ballots that name one alternative are common in PrefLib's elections, and compare nothing.
    orders = (order for order in read_preflib(path) if len(order.items) > 1)
    ballots = (order for order in orders for _ in range(order.voters))
    for number, order in enumerate(ballots, start=1):
        yield RankedBatch(str(number), f"voter {number}", "", "", order.items, False, order.line)


def _from_table(path: Path) -> list[RankedBatch]:
    table = read_judgments(path, ("batch", "item", "rank"), ("rater", "group", "task", "excluded"))
    problems = table.blanks("batch", "item")
    ranks = numbers(table, "rank", problems)
    excluded = flags(table, "excluded", problems)
    rank_at, item_at = ranks.__getitem__, table["item"].__getitem__
    anything_excluded = any(excluded)
    batches = []
    for (batch, rater, group, task), rows in _rows_by_batch(table).items():
        first = rows[0]
        rows.sort(key=rank_at)
        items = tuple(map(item_at, rows))
        if not 1 < len(rows) == len(set(items)) == len(set(map(rank_at, rows))):
            problems.extend(_faults(table, ranks, sorted(rows)))
        if anything_excluded and len({excluded[row] for row in rows}) > 1:
            problems.append(f"{table.where(first)}: only part of batch “{batch}” is excluded.")
        rater, row = rater or unnamed_rater(batch), table.row_numbers[first]
        batches.append(RankedBatch(batch, rater, group, task, items, excluded[first], row))
    refuse_any(problems, f"{path.name} cannot be read as rankings.")
    return batches


def _rows_by_batch(table: Table) -> dict[tuple[str, str, str, str], list[int]]:
    """Batch numbers may start again for each rater, group or task, so all four make the key."""
    rows: dict[tuple[str, str, str, str], list[int]] = defaultdict(list)
    keys = zip(
        table["batch"], table["rater"], _one_case(table["group"]), _one_case(table["task"]), strict=True
    )
    start = 0
    for key, run in groupby(keys):
        end = start + len(list(run))
        rows[key] += range(start, end)
        start = end
    return rows


def _one_case(cells: list[str]) -> list[str]:
    """“Eastern” and “eastern” are one group, spelt as it first is."""
    first: dict[str, str] = {}
    spelt = {cell: first.setdefault(cell.casefold(), cell) for cell in dict.fromkeys(cells)}
    return cells if len(first) == len(spelt) else list(map(spelt.__getitem__, cells))


def _faults(table: Table, ranks: list[float], rows: list[int]) -> Iterator[str]:
    batch = table.columns["batch"][rows[0]]
    if len(rows) == 1 and batch:
        yield (
            f"{table.where(rows[0])}: batch “{batch}” has only this item. A ranking needs two or"
            " more rows with the same batch, rater, group and task."
        )
    row_of_item: dict[str, int] = {}
    row_of_rank: dict[float, int] = {}
    for row in rows:
        item, rank = table["item"][row], ranks[row]
        if item and (other := row_of_item.setdefault(item, row)) != row:
            yield (
                f"{table.where(row)}: “{item}” is in batch “{batch}” twice"
                f" (also in row {table.row_numbers[other]})."
            )
        elif not math.isnan(rank) and (other := row_of_rank.setdefault(rank, row)) != row:
            yield (
                f"{table.where(row)}: a tie at rank {rank:g} in batch “{batch}”"
                f" (with row {table.row_numbers[other]}). Rankings must be strict."
            )
