"""Bringing a study's models up to date in this process, for commands that cannot count on a worker."""

from annotation.errors import Refusal
from annotation.intake.remaking import remake_stale
from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.models import Study
from modeling import evaluating, training
from modeling.features import extracting
from modeling.features.choice import FeatureSet, chosen_features
from modeling.features.status import standings
from modeling.fitting import fit_model
from modeling.loading import load_study
from modeling.results import Importance, StoredEvaluation, group_models


def refresh_models(study: Study, progress: Progress = no_progress) -> None:
    remake_stale(Stale(study.pk), progress)
    while not all(standing.complete for standing in standings(study.pk)):
        extracting.run_job(Stale(study.pk), progress)
    for group in study.groups.all():
        training.retrain(group, progress)


def refresh_evaluation(study: Study, progress: Progress = no_progress) -> StoredEvaluation | None:
    refresh_models(study, progress)
    return evaluating.advance(study, progress)


def evaluation(study: Study, features: FeatureSet, progress: Progress) -> tuple[StoredEvaluation, list[str]]:
    """With a sentence for each group that has too little data for some task."""
    result = None
    if features == chosen_features(study):
        result = refresh_evaluation(study, progress)
        missing = {model.group.name: model.missing for model in group_models(study)}
    if result is None:
        remake_stale(Stale(study.pk), progress)
        loaded = load_study(study, features, progress)
        result = evaluating.evaluate_unstored(loaded, progress)
        missing = {group: each.missing for group, each in loaded.items()}
    sentences = [f"{group}: {sentence}" for group, sentence in missing.items() if sentence]
    if not result.within_groups:
        raise Refusal("There is too little to evaluate.", sentences)
    return result, sentences


def importance(study: Study, features: FeatureSet, progress: Progress) -> list[Importance]:
    if features == chosen_features(study):
        refresh_models(study, progress)
        return [row for model in group_models(study) for row in model.importance]
    return [
        Importance(group, *row)
        for group, loaded in load_study(study, features, progress).items()
        if loaded.dataset.scores
        for row in fit_model(group, loaded.dataset).importance
    ]
