"""Building the demo study. Each step is skipped once it is done, so an interrupted build carries on."""

from collections.abc import Callable
from importlib.resources import files
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation import studies
from annotation.intake.creating import create_from_file
from annotation.labelling.planning import create_job
from annotation.labelling.review import set_gold
from annotation.labelling.simulation import Annotators
from annotation.locking import locked
from annotation.models import Rater, Study
from annotation.models.studies import Status
from annotation.simulation.annotators import simulate_labelling
from annotation.simulation.raters import Crowd, simulate_raters
from annotation.staff import audit
from likewise.demo import truth
from likewise.demo.media import write_media
from likewise.demo.taste import GROUP_TASTES
from scoring.rescoring import rescore_study

# Fewer than the study's quota, which leaves work in every task for visitors.
CROWD = Crowd(raters=10, noise=0.8, careless=0.1, seed=0)
# Too few for a majority everywhere, which leaves some labels too.
ANNOTATORS = Annotators(count=4, seed=0)


def build_demo(tell: Callable[[str], object]) -> Study:
    study = Study.objects.filter(generated=True).order_by("pk").first() or studies.create_study(
        slug=_free_slug(), groups=list(GROUP_TASTES), generated=True, trial=True, adults_with_rights=True
    )
    if study.status == Status.DRAFT:
        tell(f"Drawing {len(truth.cast())} people and synthesising their voices…")
        study = _add_people(study)
    if study.hands_out_work and not study.raters.exists():
        tell("Simulating raters and annotators…")
        with locked(study):
            raters = list(simulate_raters(study, CROWD, truth.merit))
            raters += _label(study)
            audit.record(study, None, "Built the demo", f"{len(raters)} simulated raters and annotators")
        rescore_study(study)
    return study


def _label(study: Study) -> list[Rater]:
    create_job(study)
    for attribute in study.attributes.all():
        set_gold(attribute, {name: truth.attribute(name, attribute.name) for name in list(truth.cast())[:2]})
    return simulate_labelling(study, ANNOTATORS, truth.attribute)


def _free_slug() -> str:
    """A study of the user's own may already be called "demo"."""
    taken = set(Study.objects.values_list("slug", flat=True))
    slugs = ("demo" if number == 1 else f"demo-{number}" for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


def _add_people(study: Study) -> Study:
    with TemporaryDirectory() as scratch:
        write_media(list(truth.cast().values()), Path(scratch, "people"))
        settings = files("likewise.demo").joinpath("study.toml").read_text("utf-8")
        study_file = Path(scratch, "study.toml")
        study_file.write_text(f'slug = "{study.slug}"\n{settings}', "utf-8")
        return create_from_file(study_file)[0]
