"""Reading stored models and evaluations. Reading fits nothing, so pages may do it freely."""

import io
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

import numpy as np

from annotation.errors import Conflict
from annotation.models import Group, Study
from modeling.evaluation.measures import Accuracy, Measures, ScoreError
from modeling.models import Evaluation, ModelArrays, ModelVersion, Training
from modeling.revisions import input_revisions


class Importance(NamedTuple):
    group: str
    task: str
    attribute: str
    # From 0 to 1 within the task.
    importance: float


@dataclass(frozen=True)
class GroupModel:
    group: Group
    version: ModelVersion | None
    # Scores, labels or instances have changed since the last training.
    pending: bool
    # Why there is no model, or none for some task.
    missing: str

    @property
    def importance(self) -> list[Importance]:
        """Figure 11."""
        by_task = self.version.importance if self.version else []
        return [Importance(self.group.name, *row) for row in by_task]


@dataclass(frozen=True)
class StoredEvaluation:
    # Table 2 and Table 3, the latter for the methods "mean" and "dfat".
    within_groups: list[ScoreError]
    across_groups: list[ScoreError]
    # Figure 10.
    accuracies: list[Accuracy]
    repeats: int
    extractors: dict[str, str]
    computed_at: datetime
    pending: bool

    @classmethod
    def of(
        cls, measures: Measures, extractors: dict[str, str], at: datetime, pending: bool
    ) -> "StoredEvaluation":
        within = [row for row in measures.errors if row.trained_on == row.tested_on]
        across = [row for row in measures.errors if row.trained_on != row.tested_on]
        return cls(within, across, measures.accuracies, measures.repeats, extractors, at, pending)

    @property
    def procedure(self) -> str:
        return "two-fold cross-validation" + (f" repeated {self.repeats} times" if self.repeats > 1 else "")


class HeldOutScore(NamedTuple):
    instance_id: int
    group: str
    task: str
    predicted: float
    version: int
    held_out_mae: float | None


def group_models(study: Study) -> list[GroupModel]:
    """Each group's current model, in a number of queries that does not grow with the study."""
    now = input_revisions(study.pk).get(study.pk)
    current = ModelVersion.objects.filter(group__study=study, state=ModelVersion.State.CURRENT)
    versions = {version.group_id: version for version in current}
    trainings = {training.group_id: training for training in Training.objects.filter(group__study=study)}
    models = []
    for group in study.groups.all():
        training = trainings.get(group.pk)
        pending = training is None or now is None or training.revision != now.groups.get(group.pk)
        models.append(
            GroupModel(group, versions.get(group.pk), pending, training.missing if training else "")
        )
    return models


def require_model(study: Study, groups: Collection[Group] | None = None) -> None:
    """Refuse, saying what is missing, unless one of the groups has a model."""
    models = [model for model in group_models(study) if not groups or model.group in groups]
    if not any(model.version for model in models):
        reasons = [f"{model.group.name}: {model.missing or 'It is not trained yet.'}" for model in models]
        raise Conflict("There is no model to predict with.", reasons)


def stored_evaluation(study: Study) -> StoredEvaluation | None:
    row = Evaluation.objects.filter(study=study).exclude(finished_at=None).first()
    if row is None or row.finished_at is None or not row.steps_done:
        return None
    now = input_revisions(study.pk).get(study.pk)
    pending = now is None or row.revision != now.whole
    return StoredEvaluation.of(Measures.from_json(row.measures), row.extractors, row.finished_at, pending)


def held_out_errors(version: ModelVersion, method: str = "dfat") -> dict[str, ScoreError]:
    """By task."""
    return {row.task: row for row in Measures.from_json(version.held_out).errors if row.method == method}


def held_out_scores(study: Study) -> Iterator[HeldOutScore]:
    """The study's own instances, each predicted by a model trained on the other half of the people."""
    stored = ModelArrays.objects.filter(version__group__study=study).defer("network")
    for arrays in stored.select_related("version__group").order_by("version__group"):
        version, table = arrays.version, np.load(io.BytesIO(arrays.held_out_scores), allow_pickle=False)
        maes = {task: error.mae for task, error in held_out_errors(version).items()}
        for task in table.dtype.names[1:]:
            for instance_id, score in table[["instance", task]][~np.isnan(table[task])].tolist():
                yield HeldOutScore(
                    instance_id, version.group.name, task, score, version.number, maes.get(task)
                )
