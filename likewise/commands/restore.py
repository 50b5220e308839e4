from pathlib import Path

import click

from annotation.models import Study
from annotation.staff import audit
from likewise.backups.restoring import restore_backup
from likewise.progress_bar import progress_bar


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Fill an installation that has no studies or accounts from a backup, made on either database.

    Join links, raters' tokens and passwords go on working. Prints the slug of each study.
    """
    with progress_bar() as progress:
        manifest = restore_backup(file, progress)
    click.echo(f"Restored the backup of {manifest.created_at}.", err=True)
    for study in Study.objects.order_by("pk"):
        audit.record(study, None, "Restored from a backup", f"Made at {manifest.created_at}")
        click.echo(study.slug)
