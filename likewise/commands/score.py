import io
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np

from annotation.errors import Refusal
from annotation.readers.rankings import RankedBatch, read_rankings
from exports.spreadsheet import Cell, write_csv
from scoring.estimators.intervals import FEWEST_RATERS, Intervals, score_intervals
from scoring.estimators.rankings import Rankings
from scoring.estimators.scores import METHODS, Scores, fit_scores

COLUMNS = ("item", "group", "task", "component", "score", "raw", "raters")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--method", type=click.Choice(METHODS), default="svm", show_default=True)
@click.option("--tau", type=float, metavar="T", help="The Ranking SVM's τ.  [default: chosen from the data]")
@click.option("--ridge", type=float, metavar="R", help="Shrinkage for the other two methods; 0 for none.")
@click.option("--intervals", is_flag=True, help="Add a 95% interval for each score, by resampling raters.")
def command(file: Path, method: str, tau: float | None, ridge: float | None, intervals: bool) -> None:
    """Score the rankings in FILE, for each group and task, and print the scores as CSV.

    FILE is a table with the columns batch, item and rank (1 is best), and optionally rater, group, task
    and excluded; or a PrefLib .soi or .soc file. Only scores with the same component share a scale.
    """
    pools: dict[tuple[str, str], list[RankedBatch]] = defaultdict(list)
    left_out = 0
    for batch in read_rankings(file):
        if batch.excluded:
            left_out += 1
        else:
            pools[batch.group, batch.task].append(batch)
    if not pools:
        raise Refusal(f"Every ranking in {file.name} is marked as excluded, so there is nothing to score.")
    if left_out:
        click.echo(f"{file.name}: batches left out as excluded: {left_out}", err=True)
    rows: list[tuple[Cell, ...]] = []
    for where, batches in pools.items():
        rankings, items, _ = Rankings.from_orders([b.items for b in batches], [b.rater for b in batches])
        scores = fit_scores(rankings, method, tau=tau, ridge=ridge)
        columns = [scores.component, scores.score, scores.raw, scores.raters]
        if bounds := score_intervals(rankings, scores) if intervals else None:
            columns += [bounds.low, bounds.high]
        order = scores.best_first()
        values = zip(order.tolist(), *(column[order].tolist() for column in columns), strict=True)
        rows += [(items[item], *where, *cells) for item, *cells in values]
        for line in _report(rankings, scores, bounds):
            click.echo(f"{' '.join(filter(None, where)) or file.name}: {line}", err=True)
    # CSV is UTF-8 whatever the terminal's locale, so that no name is lost on the way to a file.
    text = io.StringIO()
    write_csv(text, (*COLUMNS, "low", "high") if intervals else COLUMNS, rows)
    click.echo(text.getvalue().encode(), nl=False)


def _report(rankings: Rankings, scores: Scores, bounds: Intervals | None) -> Iterator[str]:
    settings = scores.settings
    setting = f"tau {settings['tau']:g}" if "tau" in settings else f"ridge {settings['ridge']:g}"
    if "gap" in scores.diagnostics:
        setting += f", objective {scores.diagnostics['objective']:.8g}, gap {scores.diagnostics['gap']:.1e}"
    yield (
        f"items {rankings.n_items}, batches {len(rankings)}, raters {rankings.n_raters}; "
        f"{settings['method']}, {setting}"
    )
    if (count := scores.component.max()) > 1:
        yield f"{count} sets of items were never compared with each other; each has its own scale."
    if bounds and (count := np.isinf(bounds.error).sum()):
        yield (
            f"intervals that span the whole scale for lack of raters: {count}. "
            f"An item needs 2 raters, and its component {FEWEST_RATERS}."
        )
