from pathlib import Path

import click

from annotation.models import Study
from annotation.staff import audit
from likewise.backups.saving import save_backup
from likewise.progress_bar import progress_bar


@click.command()
@click.argument("file", metavar="FILE.zip", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Write all studies, answers, accounts and media to one new file. Raters can go on working.

    The file is not encrypted, and it keeps whatever is erased later.
    """
    with progress_bar() as progress:
        manifest = save_backup(file, progress)
    studies = list(Study.objects.all())
    click.echo(f"Backed up. Studies: {len(studies)}. Media files: {len(manifest.media):,}.", err=True)
    click.echo(file)
    # Last, since a full disk is a good reason for a backup, and takes no entry.
    for study in studies:
        audit.record(study, None, "Made a backup")
