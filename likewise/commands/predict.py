import sys
from collections.abc import Iterator
from pathlib import Path

import click

from annotation.errors import Refusal
from annotation.intake.sources import Reading, list_source
from annotation.intake.storing import scratch_folder
from annotation.models import Group, Study
from annotation.studies import get_study
from exports.spreadsheet import Cell, write_csv
from likewise.progress_bar import progress_bar
from modeling.predicting import Prediction, Predictor
from modeling.refreshing import refresh_models

HEADER = (
    "id",
    "group",
    "task",
    "attribute",
    "predicted",
    "held_out_mae",
    "held_out_r",
    "baseline_mae",
    "held_out_accuracy",
    "version",
)
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.argument("slug")
@click.argument("source", required=False, type=click.Path(exists=True, path_type=Path))
@click.option("--face", type=_FILE, help="One instance's portrait.")
@click.option("--dressing", type=_FILE, help="Its full-length picture.")
@click.option("--voice", type=_FILE, help="Its recording.")
@click.option("--group", help="Whose judgments to predict.  [default: every group's]")
def command(slug: str, source: Path | None, group: str | None, **files: Path | None) -> None:
    """Predict how the raters of study SLUG would judge new files, as CSV.

    Give one instance's files as options, or many in SOURCE: a folder, zip or manifest as `likewise create`
    reads them. A stale model is retrained first. Nothing about the new files is stored.
    """
    study = get_study(slug)
    given = {modality: path for modality, path in files.items() if path}
    if bool(source) == bool(given):
        raise click.UsageError("Give either SOURCE, or some of --face, --dressing and --voice.")
    groups = [_find_group(study, group)] if group else None
    rows: list[tuple[Cell, ...]] = []
    with scratch_folder() as scratch, progress_bar("instance") as progress:
        instances, problems = (
            _read(study, source, scratch) if source else ({next(iter(given.values())).stem: given}, [])
        )
        refresh_models(study, progress)
        predictor = Predictor(study, groups)
        for done, (name, own) in enumerate(instances.items()):
            progress(done, len(instances), "Predicting")
            predictions, lacks = predictor.predict(own)
            problems += lacks
            rows += [(name, *row) for prediction in predictions for row in _rows(prediction)]
    if not rows:
        raise Refusal("Nothing could be predicted.", problems or ["No pictures or sound files were found."])
    write_csv(sys.stdout, HEADER, [[round(x, 3) if isinstance(x, float) else x for x in row] for row in rows])
    for problem in problems:
        click.echo(f"Left out: {problem}", err=True)


def _find_group(study: Study, name: str) -> Group:
    groups = {group.name.casefold(): group for group in study.groups.all()}
    if name.casefold() not in groups:
        raise Refusal(
            f"There is no group {name!r}. The groups: {', '.join(g.name for g in groups.values())}."
        )
    return groups[name.casefold()]


def _read(study: Study, source: Path, scratch: Path) -> tuple[dict[str, dict[str, Path]], list[str]]:
    listing = list_source(source, Reading(list(study.groups.values_list("name", flat=True))), scratch)
    instances = {
        entry.name: {key: file.path for key, file in entry.files.items()} for entry in listing.entries
    }
    return instances, listing.problems


def _rows(prediction: Prediction) -> Iterator[tuple[Cell, ...]]:
    group, version = prediction.group, prediction.version
    for score in prediction.scores:
        errors = score.held_out_mae, score.held_out_r, score.baseline_mae
        yield group, score.task, None, score.predicted, *errors, None, version
    for label in prediction.attributes:
        yield (
            group,
            None,
            label.attribute,
            label.predicted,
            None,
            None,
            None,
            label.held_out_accuracy,
            version,
        )
