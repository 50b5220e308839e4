"""Evaluating a study: at once for a command, or by a worker in slices, so that other jobs get their turn."""

import time
from collections.abc import Callable
from dataclasses import asdict

from django.utils import timezone

from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.locking import locked
from annotation.models import Study
from modeling.evaluation.crossvalidation import REPEATS, plan
from modeling.evaluation.measures import Measures
from modeling.loading import Loaded, load_study
from modeling.models import Evaluation
from modeling.results import StoredEvaluation
from modeling.revisions import input_revisions

SLICE_SECONDS = 5.0
_NOTE = "Cross-validating"


def run_job(stale: Stale, progress: Progress) -> None:
    if study := Study.objects.filter(pk=stale.study_id).first():
        advance(study, progress, SLICE_SECONDS)


def advance(
    study: Study, progress: Progress = no_progress, seconds: float = float("inf")
) -> StoredEvaluation | None:
    """Carry the stored evaluation on, for about that long or to its end. Returns it if it is finished."""
    revisions = input_revisions(study.pk).get(study.pk)
    if revisions is None:
        return None
    with locked(study):
        study.evaluations.filter(finished_at=None).exclude(revision=revisions.whole).delete()
        row, _ = Evaluation.objects.get_or_create(study=study, revision=revisions.whole)
    if row.finished_at:
        return StoredEvaluation.of(Measures.from_json(row.measures), row.extractors, row.finished_at, False)
    steps, extractors = _plan(load_study(study, progress=progress))
    measures, done, deadline = Measures.from_json(row.measures), row.steps_done, time.monotonic() + seconds
    for step in steps[done:]:
        progress(done, len(steps), _NOTE)
        measures.extend(step())
        done += 1
        if time.monotonic() > deadline:
            break
    finished, now = done >= len(steps), timezone.now()
    if finished:
        measures = measures.averaged(REPEATS)
    with locked(study):
        # Erasure deletes the row, as does an evaluation of newer data, and then this stores nothing.
        stored = Evaluation.objects.filter(pk=row.pk, finished_at=None).update(
            extractors=extractors,
            steps_done=done,
            measures=asdict(measures),
            finished_at=now if finished else None,
        )
        if stored and finished:
            study.evaluations.exclude(pk=row.pk).delete()
    return StoredEvaluation.of(measures, extractors, now, pending=False) if finished else None


def evaluate_unstored(loaded: dict[str, Loaded], progress: Progress) -> StoredEvaluation:
    """For other features than the study's own."""
    steps, extractors = _plan(loaded)
    measures = Measures()
    for done, step in enumerate(steps):
        progress(done, len(steps), _NOTE)
        measures.extend(step())
    return StoredEvaluation.of(measures.averaged(REPEATS), extractors, timezone.now(), pending=False)


def _plan(loaded: dict[str, Loaded]) -> tuple[list[Callable[[], Measures]], dict[str, str]]:
    extractors = {
        name: key for each in loaded.values() if each.dataset.scores for name, key in each.extractors.items()
    }
    return plan(
        {name: each.dataset for name, each in loaded.items() if each.dataset.scores}, REPEATS
    ), extractors
