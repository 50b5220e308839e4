from pathlib import Path

import click

from annotation.studies import get_study
from frontend.staff.importing import import_file

_slug = click.argument("slug")
_file = click.argument("file", type=click.Path(path_type=Path))
_group = click.option("--group", default="", help="The raters' group, where the file gives none.")
_task = click.option("--task", default="", help="F, D, V, FD, FV or FDV, where the file gives none.")


@click.group()
def command() -> None:
    """Take in judgments gathered elsewhere. Importing a file twice adds nothing."""


@command.command()
@_slug
@_file
@_group
@_task
def rankings(slug: str, file: Path, group: str, task: str) -> None:
    """Add the rankings in FILE to study SLUG.

    FILE is a table with the columns batch, item and rank (1 is best), and optionally rater, group, task
    and excluded; or a PrefLib .soi or .soc file. Its items are the ids of the study's instances.
    """
    click.echo(import_file(get_study(slug), None, "rankings", file, group, task))


@command.command()
@_slug
@_file
@_group
@_task
def scores(slug: str, file: Path, group: str, task: str) -> None:
    """Give study SLUG the finished scores in FILE, for tasks that have no rankings.

    FILE is a table with the columns id and score, and optionally group and task. Rescoring never
    changes these scores, and raters are no longer offered their tasks.
    """
    click.echo(import_file(get_study(slug), None, "scores", file, group, task))


@command.command()
@_slug
@_file
@click.option("--attribute", default="", help="What the labels answer, where the file does not say.")
def labels(slug: str, file: Path, attribute: str) -> None:
    """Add the labels in FILE to study SLUG.

    FILE is a table with the columns item, attribute, rater and label, and optionally excluded. Its items
    are the ids of the study's instances, and its labels the attributes' values or "can't tell".
    """
    click.echo(import_file(get_study(slug), None, "labels", file, attribute=attribute))
