from pathlib import Path

import click

from annotation.staff import audit
from annotation.studies import get_study
from exports.dataset import export_study


@click.command()
@click.argument("slug")
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def command(slug: str, folder: Path) -> None:
    """Write the scored dataset of study SLUG into DIR.

    The scores are brought up to date first, so no server or worker has to be running.
    """
    study = get_study(slug)
    for path in export_study(study, folder):
        click.echo(path)
    audit.record(study, None, "Exported the dataset")
