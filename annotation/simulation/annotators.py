"""Simulated annotators for all of a trial study's open labelling jobs."""

from collections.abc import Callable

from annotation.errors import Refusal
from annotation.labelling.simulation import Annotators, simulate_annotators
from annotation.models import Rater, Study
from annotation.models.studies import Status
from annotation.simulation.raters import arbitrary_merit, check_trial

# An instance's value of an attribute, given both their names, where it is known.
Known = Callable[[str, str], str | None]


def simulate_labelling(study: Study, crowd: Annotators, known: Known = lambda *_: None) -> list[Rater]:
    """Where no value is known, the true one has the highest arbitrary merit for that instance."""
    check_trial(study)
    jobs = list(study.labelling_jobs.filter(status=Status.OPEN))
    if not jobs:
        raise Refusal(f"{study.slug!r} has no open labelling job for annotators to join.")
    values = {each.name: [value.name for value in each.values.all()] for each in study.attributes.all()}

    def truth(name: str, attribute: str) -> str:
        value = known(name, attribute)
        if value is not None and value in values[attribute]:
            return value
        return max(values[attribute], key=lambda value: arbitrary_merit(name, f"{attribute}={value}", ""))

    return [annotator for job in jobs for annotator in simulate_annotators(job, truth, crowd)]
