import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click
import numpy as np

from annotation.errors import Refusal
from annotation.labelling.estimators.agreement import krippendorff_alpha
from annotation.labelling.estimators.dawid_skene import dawid_skene
from annotation.labelling.estimators.labels import Labels, numbered
from annotation.labelling.estimators.majority import strict_majority
from annotation.labelling.reading import is_cant_tell, read_labels
from annotation.readers.tables import Table
from exports.spreadsheet import Cell, write_csv

COLUMNS = ("item", "majority", "dawid_skene", "confidence", "answers")
MAX_VALUES = 200
_MOST_LISTED = 10


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--exact", is_flag=True, help="Keep spellings apart, such as Yes and yes, or 1 and 1.0.")
def command(file: Path, exact: bool) -> None:
    """Find each item's label from the answers in FILE, and print the labels as CSV.

    FILE is a table with the columns item, rater and label, and optionally attribute and excluded.
    "majority" is the label that more than half of an item's raters chose, and is empty where there is
    none. "dawid_skene" is an estimate that weighs raters by their skill, with its "confidence".
    """
    read = read_labels(file, respell=not exact)
    if read.respelled:
        pairs = _listed([f"“{rare}” as “{usual}”" for rare, usual in read.respelled.items()])
        click.echo(f"Read {pairs}. To keep them apart, give --exact.", err=True)
    asked = read.table["attribute"]
    rows_of = defaultdict(list)
    for row in read.distinct:
        if not read.excluded[row]:
            rows_of[asked[row]].append(row)
    if not rows_of:
        raise Refusal(f"Every label in {file.name} is marked as excluded.")
    named = "" not in rows_of
    results = [
        (*result, attribute) if named else result
        for attribute, rows in rows_of.items()
        for result in _results(read.table, rows, attribute or file.name)
    ]
    # CSV is UTF-8 whatever the terminal's locale, so that no name is lost on the way to a file.
    text = io.StringIO()
    write_csv(text, (*COLUMNS, "attribute") if named else COLUMNS, results)
    click.echo(text.getvalue().encode(), nl=False)


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_LISTED
    return (", ".join(names[:_MOST_LISTED]) or "none") + (f" and {more:,} more" if more > 0 else "")


def _results(table: Table, rows: Sequence[int], name: str) -> Iterator[tuple[Cell, ...]]:
    (item, items), (rater, raters), (answer, answers) = (
        numbered(list(map(table[column].__getitem__, rows))) for column in ("item", "rater", "label")
    )
    # Sorted, so that the order of the rows cannot decide a tie.
    values = sorted(answer for answer in answers if not is_cant_tell(answer))
    if len(values) > MAX_VALUES:
        raise Refusal(f"{name} has {len(values):,} different labels; the limit is {MAX_VALUES}.")
    value = np.array([values.index(given) if given in values else -1 for given in answers])[answer]
    labels = Labels(item, rater, value, len(items), len(raters), max(len(values), 1))
    votes, counts, estimate = labels.votes(), labels.answers(), dawid_skene(labels)
    majority, alpha = strict_majority(votes, counts), krippendorff_alpha(votes)
    click.echo(
        f"{name}: labels {len(labels)}, items {len(items)}, raters {len(raters)}, values {_listed(values)};"
        f" without a majority {(majority < 0).sum()};"
        f" alpha {'undefined' if alpha is None else f'{alpha:.3f}'};"
        f" Dawid-Skene {'converged' if estimate.converged else 'stopped'} in {estimate.iterations} steps",
        err=True,
    )
    names = np.array([*values, ""], object)
    confidence = ["" if np.isnan(share) else f"{share:.4f}" for share in estimate.confidence.tolist()]
    return zip(items, names[majority], names[estimate.value], confidence, counts.tolist(), strict=True)
