from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from annotation.staff import audit
from annotation.studies import get_study
from exports.dataset import export_study
from exports.extras import EXTRAS
from likewise.progress_bar import progress_bar


def _extra_options(function: Callable[..., Any]) -> Callable[..., Any]:
    for name, holds in reversed(EXTRAS.items()):
        function = click.option(f"--{name}", is_flag=True, help=f"{holds}.")(function)
    return function


@click.command()
@click.argument("slug")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@_extra_options
def command(slug: str, folder: Path, **chosen: bool) -> None:
    """Write the dataset of study SLUG into DIR, and list what was written.

    It holds scores with intervals, rankings, labels, instances and pseudonymous raters as CSV, the rankings
    as PrefLib, a codebook, Croissant metadata and checksums. The options add to that.

    The results are brought up to date first, so no server or worker has to be running. An earlier export
    in DIR is replaced; other files, and those that you have edited, never are.
    """
    study = get_study(slug)
    extras = [name for name in EXTRAS if chosen[name]]
    with progress_bar("item") as progress:
        written = export_study(study, folder, extras, progress)
    audit.record(study, None, "Exported the dataset", ", ".join(extras))
    for path in written:
        click.echo(path)
