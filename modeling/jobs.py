"""The models, evaluations and predictions that the reconciler keeps up to date."""

from collections.abc import Iterator
from datetime import timedelta

from django.utils import timezone

from annotation.jobs.kinds import JobKind, Stale
from modeling.models import Evaluation, PredictionRequest, Training
from modeling.requests import expired
from modeling.revisions import input_revisions

RETRAINING_REST_SECONDS = 30
# An evaluation costs dozens of trainings, so it is repeated only once the answers have paused this long.
QUIET = timedelta(seconds=60)


def _stale_models() -> Iterator[Stale]:
    trained = dict(Training.objects.values_list("group", "revision"))
    for study_id, revisions in input_revisions().items():
        for group_id, revision in revisions.groups.items():
            if trained.get(group_id) != revision:
                yield Stale(study_id, str(group_id), revision)


def _stale_evaluations() -> Iterator[Stale]:
    trainings = {row.group_id: row for row in Training.objects.defer("missing")}
    evaluations = list(Evaluation.objects.defer("measures", "extractors"))
    for study_id, revisions in input_revisions().items():
        own = [row for row in evaluations if row.study_id == study_id]
        current = next((row for row in own if row.revision == revisions.whole), None)
        trained = [
            trainings[group].finished_at
            for group, revision in revisions.groups.items()
            if group in trainings and trainings[group].revision == revision
        ]
        if len(trained) < len(revisions.groups) or (current and current.finished_at):
            continue
        if current or not any(row.extractors for row in own) or timezone.now() - max(trained) > QUIET:
            yield Stale(study_id, "", f"{revisions.whole}:{current.steps_done if current else 0}")


def _unanswered_requests() -> Iterator[Stale]:
    for study_id, key in PredictionRequest.objects.filter(answer__isnull=True).values_list("study", "key"):
        yield Stale(study_id, key)


def _expired_requests() -> Iterator[Stale]:
    for study_id, last in dict(expired().order_by("pk").values_list("study", "pk")).items():
        yield Stale(study_id, "", last)


MODELS = JobKind(
    "models", "Training a model", "slow", _stale_models, "modeling.training.run_job", RETRAINING_REST_SECONDS
)
EVALUATION = JobKind(
    "evaluation",
    "Evaluating models",
    "slow",
    _stale_evaluations,
    "modeling.evaluating.run_job",
    min_interval=0,
)
PREDICTION = JobKind(
    "prediction", "Predicting", "slow", _unanswered_requests, "modeling.predicting.run_job", urgent=True
)
FORGETTING = JobKind(
    "old-predictions",
    "Deleting old predictions",
    "slow",
    _expired_requests,
    "modeling.requests.forget_expired",
)
