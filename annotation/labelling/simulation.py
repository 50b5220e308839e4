"""Simulated annotators who join a trial study's job and label through the same code as people."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from annotation import erasing, joining
from annotation.labelling import asking, planning
from annotation.labelling.models import LabellingJob
from annotation.locking import locked_rater
from annotation.models import Rater
from annotation.simulation.judges import is_careless

# The true value's name, given the instance's name and the attribute's.
Truth = Callable[[str, str], str]
_CAREFUL_MS, _CARELESS_MS = 1700, 350


@dataclass(frozen=True)
class Annotators:
    """`accuracy` is how often a careful one gives the true value; a careless one answers at random."""

    count: int = 7
    accuracy: float = 0.85
    cant_tell: float = 0.02
    careless: float = 0.0
    seed: int | None = None


def simulate_annotators(
    job: LabellingJob, truth: Truth, crowd: Annotators, labels: int | None = None
) -> list[Rater]:
    """They take turns until no work is left for them, or until they have given `labels` answers in all."""
    rng = np.random.default_rng(crowd.seed)
    link, groups = planning.job_link(job), [group.name for group in job.groups.all()] or [""]
    name_of = dict(job.study.instances.values_list("key", "name"))
    raters = [
        joining.join(link, consent=True, adult=True, group=groups[turn % len(groups)], simulated=True).rater
        for turn in range(crowd.count)
    ]
    given, before = 0, -1
    try:
        while given > before:
            before = given
            for turn, rater in enumerate(raters):
                careless = is_careless(turn, crowd.careless)
                with locked_rater(rater):
                    # An instance that arrives meanwhile has no truth here.
                    asks = [ask for ask in asking.next_asks(rater).asks if ask.key in name_of]
                    for ask in asks[: None if labels is None else labels - given]:
                        value = _answer(
                            ask, truth(name_of[ask.key], ask.attribute.name), crowd, careless, rng
                        )
                        time = (_CARELESS_MS if careless else _CAREFUL_MS) * rng.lognormal(0, 0.35)
                        asking.store_label(rater, ask.id, value, round(time))
                        given += 1
    finally:
        for rater in raters:
            joining.finish(rater)
            if rater.active_at is None:
                erasing.erase_rater(rater)
    return [rater for rater in raters if rater.active_at]


def _answer(
    ask: asking.Ask, true: str, crowd: Annotators, careless: bool, rng: np.random.Generator
) -> str | None:
    names = [value.name for value in ask.attribute.values.all()]
    if careless:
        return names[rng.integers(len(names))]
    chance = rng.random()
    if chance < crowd.accuracy:
        return true
    if chance < crowd.accuracy + crowd.cant_tell:
        return None
    # On a scale, a mistake is a neighbouring step.
    reach = 1 if ask.attribute.ordered else len(names)
    wrong = [name for place, name in enumerate(names) if 0 < abs(place - names.index(true)) <= reach]
    return wrong[rng.integers(len(wrong))]
