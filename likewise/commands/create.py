from pathlib import Path

import click

from annotation.intake.creating import create_from_file
from annotation.labelling.planning import job_link
from annotation.site import absolute_url
from annotation.staff import audit
from annotation.studies import join_link
from likewise.progress_bar import progress_bar


@click.command()
@click.argument("file", metavar="STUDY.toml", type=click.Path(path_type=Path))
@click.option(
    "--skip-bad", is_flag=True, help="Add what is sound and list the rest, instead of adding nothing."
)
def command(file: Path, skip_bad: bool) -> None:
    """Create and open the study that STUDY.toml describes, or add what is new to it.

    Every problem is reported at once, and then nothing is changed. The last line of the output is the
    link for participants.
    """
    with progress_bar() as progress:
        study, outcome = create_from_file(file, progress, skip_bad=skip_bad)
    audit.record(study, None, "Applied a study file", str(outcome))
    for problem in outcome.refused:
        click.echo(f"Left out: {problem}", err=True)
    for note in outcome.notes:
        click.echo(f"Note: {note}", err=True)
    tasks = ", ".join(dict.fromkeys(study.pools.values_list("task", flat=True))) or "none yet"
    click.echo(f"{study.slug} is {study.status}. {outcome} Tasks: {tasks}.", err=True)
    for job in study.labelling_jobs.all():
        click.echo(f"Labelling, {job.name}: {absolute_url(job_link(job).path)}")
    click.echo(absolute_url(join_link(study).path))
