"""Simulated raters who join a trial study and rank through the same code as participants."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from annotation import batches, erasing, joining, studies
from annotation.errors import Conflict, Refusal
from annotation.models import Group, Rater, Study
from annotation.simulation.judges import Judge, careless_judge, is_careless, noisy_judge
from annotation.tasks import MODALITIES, TASKS

# How much a group likes one modality of an instance, given (instance's name, modality, group's name).
Merit = Callable[[str, str, str], float]


@dataclass(frozen=True)
class Crowd:
    """Whom to add to each group. Without a number, raters come until no work is left."""

    raters: int | None = None
    noise: float = 1.25
    careless: float = 0.0
    seed: int | None = None


def arbitrary_merit(name: str, modality: str, group: str) -> float:
    """A standard normal value that depends on the name alone, so that raters of every run share a taste."""
    digest = hashlib.sha256(f"{modality}/{name}".encode()).digest()
    return float(np.random.default_rng(list(digest)).normal())


def check_trial(study: Study) -> None:
    if not study.trial:
        raise Refusal(
            f"{study.slug!r} is a real study, and simulated raters must never mix with real ones. "
            "Create a copy of it with another slug and `trial = true`."
        )
    if not study.hands_out_work:
        raise Conflict(f"{study.slug!r} is not handing out work at the moment. Open it first.")


def simulate_raters(study: Study, crowd: Crowd, merit: Merit = arbitrary_merit) -> Iterator[Rater]:
    """Yields each rater once they have done all that they can."""
    check_trial(study)
    instances = list(study.instances.order_by("name").values_list("key", "name"))
    number_of = {key: number for number, (key, _) in enumerate(instances)}
    for place, group in enumerate(study.groups.all()):
        parts = {each: [merit(name, each, group.name) for _, name in instances] for each in MODALITIES}
        merits = {task: np.sum([parts[each] for each in shown], axis=0) for task, shown in TASKS.items()}
        # Counted in, so that a second run with the same seed brings new people and not twins.
        earlier = group.raters.filter(source=Rater.Source.SIMULATED, link__activity="rank").count()
        for turn in count() if crowd.raters is None else range(crowd.raters):
            rng = np.random.default_rng(None if crowd.seed is None else [crowd.seed, place, earlier + turn])
            if is_careless(turn, crowd.careless):
                judges = {task: careless_judge(len(instances), rng) for task in TASKS}
            else:
                judges = {task: noisy_judge(merits[task], crowd.noise, rng) for task in TASKS}
            rater = _take_part(group, judges, number_of, rng)
            if rater is None:
                break
            yield rater


def _take_part(
    group: Group, judges: dict[str, Judge], number_of: dict[str, int], rng: np.random.Generator
) -> Rater | None:
    """None if the group has no room or no work for another rater."""
    link = studies.join_link(group.study)
    try:
        rater = joining.join(link, consent=True, adult=True, group=group.name, simulated=True).rater
    except Conflict:
        return None
    try:
        turn = batches.next_batch(rater)
        # Instances that arrive meanwhile have no merit here; they are left to the next run.
        while turn.batch is not None and number_of.keys() >= set(turn.keys):
            judge, key_of = judges[turn.batch.pool.task], {number_of[key]: key for key in turn.keys}
            order = [key_of[number] for number in judge.rank(list(key_of))]
            turn = batches.submit_ranking(rater, turn.batch.pk, order, judge.click_times(len(order), rng))
    finally:
        joining.finish(rater)
    if not rater.batches_done:
        erasing.erase_rater(rater)
        return None
    return rater
