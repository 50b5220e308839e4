"""The one reader of labels files: `item,rater,label`, and optionally `attribute` and `excluded`."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from annotation.errors import Refusal
from annotation.labelling.estimators.labels import numbered
from annotation.labelling.estimators.majority import CANT_TELL
from annotation.labelling.spellings import respellings
from annotation.readers import cells
from annotation.readers.problems import refuse_any
from annotation.readers.tables import Table, read_judgments


@dataclass(frozen=True)
class LabelRows:
    table: Table
    excluded: list[bool]
    # The table's rows without exact repeats, which would count one answer twice.
    distinct: list[int]
    # From each spelling that was replaced to the one in the table.
    respelled: dict[str, str]


def read_labels(path: Path, respell: bool = False) -> LabelRows:
    """`respell` is for a file that has no study to say which labels and attributes exist."""
    table = read_judgments(path, ("item", "rater", "label"), ("attribute", "excluded"))
    if not len(table):
        raise Refusal(f"{path.name} has no labels under its header.")
    problems = table.blanks("item", "rater", *(["attribute"] if any(table["attribute"]) else []))
    problems += [f"{line} Leave the row out, or write: {CANT_TELL}" for line in table.blanks("label")]
    excluded = cells.flags(table, "excluded", problems)
    refuse_any(problems, f"{path.name} cannot be read as labels.")
    respelled: dict[str, str] = {}
    for column in ("attribute", "label") if respell else ():
        if usual := respellings(table[column]):
            uniform = [usual.get(cell, cell) for cell in table[column]]
            table = replace(table, columns={**table.columns, column: uniform})
            respelled |= usual
    return LabelRows(table, excluded, _distinct(table), respelled)


def is_cant_tell(label: str) -> bool:
    return label.casefold().replace("’", "'") == CANT_TELL


def _distinct(table: Table) -> list[int]:
    asked = np.zeros(len(table), np.int64)
    for column in ("attribute", "item", "rater"):
        numbers, names = numbered(table[column])
        # Numbered again at each step, so that the product cannot overflow.
        _, first, asked = np.unique(asked * len(names) + numbers, return_index=True, return_inverse=True)
    labels, raters, items = table["label"], table["rater"], table["item"]
    earliest = first[asked]
    problems = [
        f"{table.where(row)}: “{raters[row]}” gave “{items[row]}” the label “{labels[earliest[row]]}”"
        f" in row {table.row_numbers[earliest[row]]}, and now “{labels[row]}”."
        for row in np.flatnonzero(earliest != np.arange(len(table))).tolist()
        if labels[row] != labels[earliest[row]]
    ]
    refuse_any(
        problems, "Keep one answer for each rater and item, or name the questions in a column “attribute”."
    )
    rows: list[int] = np.sort(first).tolist()
    return rows
