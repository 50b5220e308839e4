"""Stored errors, arranged as the models page shows them."""

from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from annotation.tasks import TASK_NAMES, TASKS
from modeling.evaluation.measures import METHOD_NAMES, ScoreError
from modeling.models import ModelVersion
from modeling.results import GroupModel, StoredEvaluation, held_out_errors


class TaskRow(NamedTuple):
    name: str
    scored: int
    error: ScoreError | None
    baseline: ScoreError | None
    leading_attributes: list[str]


class Cell(NamedTuple):
    error: ScoreError | None
    best: bool = False


@dataclass(frozen=True)
class Comparison:
    """A column for each task; a row for each method, then one for each other group's model."""

    tasks: list[tuple[str, str]]
    methods: list[tuple[str, list[Cell]]]
    other_groups: list[tuple[str, list[Cell]]]
    lacks_labels: bool


def task_rows(model: GroupModel) -> list[TaskRow]:
    assert model.version is not None
    errors, baselines = held_out_errors(model.version), held_out_errors(model.version, "mean")
    ranked = sorted(model.importance, key=lambda row: -row.importance)
    return [
        TaskRow(
            name,
            model.version.inputs["scores"][task],
            errors.get(task),
            baselines.get(task),
            [row.attribute for row in ranked if row.task == task][:3],
        )
        for task, name in TASK_NAMES.items()
        if task in model.version.inputs["scores"]
    ]


def mean_error(version: ModelVersion) -> float | None:
    errors = held_out_errors(version)
    return fmean(error.mae for error in errors.values()) if errors else None


def comparison(evaluation: StoredEvaluation, group: str) -> Comparison | None:
    own = [row for row in evaluation.within_groups if row.tested_on == group]
    within = {(row.method, row.task): row for row in own if not row.note}
    across = {
        (row.trained_on, row.task): row
        for row in evaluation.across_groups
        if row.tested_on == group and row.method == "dfat"
    }
    tasks = [task for task in TASKS if ("dfat", task) in within]
    least = {task: min(round(row.mae, 2) for row in within.values() if row.task == task) for task in tasks}

    def cell(method: str, task: str) -> Cell:
        error = within.get((method, task))
        return Cell(error, error is not None and round(error.mae, 2) == least[task])

    if not tasks:
        return None
    return Comparison(
        [(task, TASK_NAMES[task]) for task in tasks],
        [(name, [cell(method, task) for task in tasks]) for method, name in METHOD_NAMES.items()],
        [
            (other, [Cell(across.get((other, task))) for task in tasks])
            for other in dict.fromkeys(other for other, _ in across)
        ],
        lacks_labels=len(within) < len(own),
    )
