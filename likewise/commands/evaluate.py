import sys
from collections.abc import Sequence
from pathlib import Path

import click

from annotation.jobs.kinds import Progress
from annotation.models import Study
from annotation.studies import get_study
from exports.spreadsheet import Cell, write_csv
from likewise.progress_bar import progress_bar
from modeling import refreshing
from modeling.features.choice import FeatureSet, chosen_features
from modeling.features.matrices import resolve_features
from modeling.features.status import FeatureStatus, feature_status
from modeling.results import StoredEvaluation

Table = tuple[Sequence[str], Sequence[Sequence[Cell]]]


@click.command()
@click.argument("slug")
@click.option(
    "--features",
    metavar="paper|MODEL_ID",
    help="The paper's features, a pretrained encoder, or face=ID,voice=ID.  [default: the study's own]",
)
@click.option(
    "--table",
    type=click.Choice(["2", "3", "accuracy", "importance"]),
    default="2",
    show_default=True,
    help="Errors within groups, errors across groups, attributes' accuracy, or their importance.",
)
def command(slug: str, features: str | None, table: str) -> None:
    """Cross-validate DFAT and its baselines on study SLUG, and print the result as CSV.

    Two folds, repeated ten times. No server has to be running, and a result that is current is reused.
    """
    study = get_study(slug)
    chosen = resolve_features(features).starting_at(Path.cwd()) if features else chosen_features(study)
    try:
        with progress_bar("step") as progress:
            header, rows = _table(study, chosen, table, progress)
    finally:
        # Also when there is too little to evaluate, since the files that were left out may be why.
        _report(feature_status(study, chosen))
    write_csv(sys.stdout, header, [[round(x, 4) if isinstance(x, float) else x for x in row] for row in rows])
    if not rows:
        lack = "two groups with scores in the same task" if table == "3" else "labelled attributes"
        click.echo(f"This table is empty: it needs {lack}.", err=True)


def _report(features: FeatureStatus) -> None:
    for file in features.left_out:
        click.echo(f"Left out: {file.source_name} of {file.name}. {file.problem}", err=True)
    for each in features.modalities:
        if each.done:
            counts = f"{each.usable:,} of {each.total:,} files"
            placed = "".join(f"; parts placed by {method} in {n:,}" for method, n in each.methods.items())
            click.echo(
                f"{each.modality.capitalize()} features: {each.extractor}, {counts}{placed}.", err=True
            )


def _table(study: Study, features: FeatureSet, table: str, progress: Progress) -> Table:
    if table == "importance":
        return ("group", "task", "attribute", "importance"), refreshing.importance(study, features, progress)
    evaluation, missing = refreshing.evaluation(study, features, progress)
    for sentence in missing:
        click.echo(f"Left out of {sentence}", err=True)
    if table == "accuracy":
        return ("group", "attribute", "accuracy", "baseline"), evaluation.accuracies
    return _within_groups(evaluation) if table == "2" else _across_groups(evaluation)


def _within_groups(evaluation: StoredEvaluation) -> Table:
    return ("group", "task", "method", "mae", "r", "mae_sd", "note"), [
        (row.tested_on, row.task, row.method, row.mae, row.r, row.mae_sd, row.note)
        for row in evaluation.within_groups
    ]


def _across_groups(evaluation: StoredEvaluation) -> Table:
    return ("trained_on", "tested_on", "task", "method", "mae", "r"), [
        (row.trained_on, row.tested_on, row.task, row.method, row.mae, row.r)
        for row in evaluation.across_groups
    ]
