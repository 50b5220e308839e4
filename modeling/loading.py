"""A study's features, scores and labels as a dataset for each group."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import Q

from annotation.jobs.kinds import Progress, no_progress
from annotation.labelling.results import consensus
from annotation.models import Group, Pool, Study
from annotation.snapshot import snapshot
from annotation.tasks import TASK_NAMES, TASKS
from modeling.arrays import present
from modeling.dataset import LEAST_PEOPLE, UNKNOWN, Attribute, Dataset
from modeling.features.choice import FeatureSet
from modeling.features.matrices import FeatureMatrix, study_features
from scoring.rescoring import current_scores

# Bounds a worker's memory, at 100 kB of features an instance. A larger group is learned from a fixed sample.
MOST_INSTANCES = 3000


@dataclass(frozen=True)
class Loaded:
    """`dataset` holds only what can be learned from, and `missing` says what cannot."""

    dataset: Dataset
    extractors: dict[str, str]
    missing: str


def load_study(
    study: Study, features: FeatureSet | None = None, progress: Progress = no_progress
) -> dict[str, Loaded]:
    return {group.name: load_group(group, features, progress) for group in study.groups.all()}


def load_group(group: Group, features: FeatureSet | None = None, progress: Progress = no_progress) -> Loaded:
    """Scores are brought up to date, and features extracted, if no worker has done it yet."""
    study = group.study
    with snapshot():
        pools = Pool.objects.filter(group=group).select_related("study", "group")
        by_task = {pool.task: current_scores(pool).on_main_scale() for pool in pools}
        scores = {task: by_task[task] for task in TASKS if task in by_task}
        labels = consensus(study)
        attributes = [
            Attribute(each.name, each.modality, [value.name for value in each.values.all()])
            for each in study.attributes.prefetch_related("values")
        ]
        members = study.instances.filter(Q(group=group) | Q(group=None)).order_by("pk")
        ids = _sample(list(members.values_list("pk", flat=True)), scores)
        person_of = _people(study)
    enough = any(len(own) >= LEAST_PEOPLE for own in scores.values())
    matrices = study_features(study, features, progress, instance_ids=ids) if enough else {}
    everything = Dataset(
        instance_ids=np.array(ids, np.int64),
        people=np.array([person_of.get(pk, pk) for pk in ids], np.int64),
        features={name: _aligned(matrix, ids) for name, matrix in matrices.items()},
        components={name: matrix.components for name, matrix in matrices.items()},
        scores={task: np.array([own.get(pk, np.nan) for pk in ids]) for task, own in scores.items()},
        attributes=attributes,
        labels={each.name: _codes(each, labels.get(each.name, {}), ids) for each in attributes},
    )
    dataset = everything.learnable()
    extractors = {name: matrices[name].extractor for name in dataset.features}
    return Loaded(dataset, extractors, _what_is_missing(everything, dataset, features_loaded=enough))


def _sample(ids: list[int], scores: dict[str, dict[int, float]]) -> list[int]:
    if len(ids) <= MOST_INSTANCES:
        return ids
    shuffled = np.random.default_rng(0).permutation(ids).tolist()
    shuffled.sort(key=lambda pk: -sum(pk in own for own in scores.values()))
    return sorted(shuffled[:MOST_INSTANCES])


def _people(study: Study) -> dict[int, int]:
    """Instances of a named person all get the id of that person's first."""
    first: dict[str, int] = {}
    named = study.instances.exclude(person="").order_by("pk").values_list("pk", "person")
    return {pk: first.setdefault(person, pk) for pk, person in named}


def _aligned(matrix: FeatureMatrix, ids: Sequence[int]) -> np.ndarray:
    if np.array_equal(matrix.instance_ids, ids):
        return matrix.values
    values = np.full((len(ids), matrix.values.shape[1]), np.nan, np.float32)
    values[np.searchsorted(ids, matrix.instance_ids)] = matrix.values
    return values


def _codes(attribute: Attribute, values: dict[int, str], ids: Sequence[int]) -> np.ndarray:
    code_of = {value: code for code, value in enumerate(attribute.values)}
    return np.array([code_of[values[pk]] if pk in values else UNKNOWN for pk in ids], np.intp)


def _what_is_missing(everything: Dataset, learnable: Dataset, features_loaded: bool) -> str:
    if not everything.scores:
        return "This group has no task yet. Add instances."
    lacks = []
    for task in [task for task in everything.scores if task not in learnable.scores]:
        scored = everything.count_people(present(everything.scores[task]))
        usable = everything.count_people(everything.scored(task))
        files = f", {usable} of them with usable files" if features_loaded and usable < scored else ""
        lacks.append(f"{TASK_NAMES[task]} has {scored}{files}")
    if not lacks:
        return ""
    any_scores = any(present(own).any() for own in everything.scores.values())
    need = f"A task needs scores on one scale for {LEAST_PEOPLE} different people."
    return f"{need} {'; '.join(lacks)}." if any_scores else f"{need} There are none yet."
