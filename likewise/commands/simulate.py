import math

import click
from tqdm import tqdm

from annotation.labelling.simulation import Annotators
from annotation.models import Study
from annotation.simulation.annotators import simulate_labelling
from annotation.simulation.raters import Crowd, arbitrary_merit, simulate_raters
from annotation.staff import audit
from annotation.studies import get_study
from likewise.demo import truth


def _a_number(context: click.Context, option: click.Parameter, value: float) -> float:
    if math.isnan(value):
        raise click.BadParameter("give a number.")
    return value


@click.command(context_settings={"show_default": True})
@click.argument("slug")
@click.option(
    "--raters",
    type=click.IntRange(1),
    help="How many to add to each group.  [default: until no work is left]",
)
@click.option(
    "--noise",
    type=click.FloatRange(0, 1000),
    default=Crowd.noise,
    callback=_a_number,
    help="A rater's error, as a multiple of the spread between instances.",
)
@click.option(
    "--careless",
    type=click.FloatRange(0, 1),
    default=Crowd.careless,
    callback=_a_number,
    help="The share of raters who click at random.",
)
@click.option("--seed", type=click.IntRange(0), help="Fixes the raters' opinions.")
@click.option(
    "--annotators",
    type=click.IntRange(1, 1000),
    help="How many to add to each open labelling job. Raters then come only with --raters.",
)
def command(
    slug: str, raters: int | None, noise: float, careless: float, seed: int | None, annotators: int | None
) -> None:
    """Add simulated raters or annotators to the trial study SLUG. A real study refuses them."""
    study = get_study(slug)
    if annotators:
        _label(study, Annotators(annotators, careless=careless, seed=seed))
    if raters or not annotators:
        _rank(study, Crowd(raters, noise, careless, seed))


def _label(study: Study, crowd: Annotators) -> None:
    added = (
        simulate_labelling(study, crowd, truth.attribute)
        if study.generated
        else simulate_labelling(study, crowd)
    )
    summary = f"Simulated annotators added: {len(added):,}."
    audit.record(study, None, "Added simulated annotators", f"{summary} {crowd}")
    click.echo(summary)


def _rank(study: Study, crowd: Crowd) -> None:
    arriving = simulate_raters(study, crowd, truth.merit if study.generated else arbitrary_merit)
    added = list(tqdm(arriving, "Simulating", unit=" raters", disable=None, leave=False))
    if not added:
        click.echo("Nobody was added: no group has both work and room for another rater.")
        return
    summary = (
        f"Simulated raters added: {len(added):,}. Batches ranked: {sum(r.batches_done for r in added):,}."
    )
    audit.record(study, None, "Added simulated raters", f"{summary} {crowd}")
    click.echo(summary)
    if crowd.raters is not None and len(added) < crowd.raters * study.groups.count():
        click.echo("That is fewer than you asked for: there was no work or no room for more.", err=True)
