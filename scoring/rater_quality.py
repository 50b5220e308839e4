"""Measuring a study's raters over all their tasks, excluded raters too. Pages read `rater.quality`."""

import math
from typing import Any, NamedTuple

import numpy as np
from django.db.models import F, QuerySet, Sum

from annotation.jobs.kinds import Progress, Stale
from annotation.locking import locked
from annotation.models import Ranking, Study
from annotation.snapshot import snapshot
from scoring.estimators import quality
from scoring.estimators.rankings import Rankings
from scoring.models import QualityRun, RaterQuality

_FIELDS = ("seconds", "agreement", "position", *RaterQuality.FLAGS)


class _Answer(NamedTuple):
    rater: int
    pool: int
    order: list[int]
    positions: list[int]
    seconds: float


def stale_studies() -> QuerySet[Any]:
    """The studies whose measures are pending, each with the `answers` revision that they must reach."""
    studies = Study.objects.annotate(answers=Sum("pools__revision")).filter(answers__isnull=False)
    return studies.filter(quality_run=None) | studies.exclude(quality_run__revision=F("answers"))


def measure_raters(study: Study) -> None:
    with snapshot():
        revision = study.pools.aggregate(total=Sum("revision", default=0))["total"]
        excluded = set(study.raters.filter(excluded=True).values_list("id", flat=True))
        answers = _load_answers(study)
    measured = _measure(answers, excluded)
    rows = RaterQuality.objects.filter(rater__study=study)
    with locked(study):
        present = set(study.raters.values_list("id", flat=True))
        stored = {rater: tuple(values) for rater, *values in rows.values_list("rater", *_FIELDS)}
        changed = [
            RaterQuality(rater_id=rater, **dict(zip(_FIELDS, values, strict=True)))
            for rater, values in measured.items()
            if rater in present and stored.get(rater) != values
        ]
        RaterQuality.objects.bulk_create(
            changed, update_conflicts=True, update_fields=_FIELDS, unique_fields=["rater"]
        )
        rows.filter(rater__in=stored.keys() - measured.keys()).delete()
        QualityRun.objects.update_or_create(study=study, defaults={"revision": revision})


def run_job(stale: Stale, progress: Progress) -> None:
    if study := Study.objects.filter(pk=stale.study_id).first():
        measure_raters(study)


def _load_answers(study: Study) -> list[_Answer]:
    columns = ("batch__rater", "batch__pool", "batch__cards", "batch__import_key", "batch__issued_at")
    rankings = Ranking.objects.filter(batch__pool__study=study).order_by("batch")
    answers = []
    for rater, pool, cards, imported, issued_at, order, times, created_at in rankings.values_list(
        *columns, "order", "times", "created_at"
    ).iterator(5000):
        if len(order) < 2:
            continue
        if imported:
            answers.append(_Answer(rater, pool, order, [-1] * len(order), math.nan))
        else:
            seconds = max(times) / 1000 if times else (created_at - issued_at).total_seconds()
            answers.append(_Answer(rater, pool, order, [cards.index(card) for card in order], seconds))
    return answers


def _measure(answers: list[_Answer], excluded: set[int]) -> dict[int, tuple[Any, ...]]:
    """The values of `_FIELDS` by rater, rounded so that one more answer rewrites few rows."""
    if not answers:
        return {}
    # An instance is a different item in each pool.
    orders = [[answer.pool << 40 | instance for instance in answer.order] for answer in answers]
    rankings, _, raters = Rankings.from_orders(orders, [answer.rater for answer in answers])
    pools = np.unique([answer.pool for answer in answers], return_inverse=True)[1]
    measures = (
        quality.pace(rankings, np.array([answer.seconds for answer in answers]), pools),
        quality.agreement(rankings, np.array([rater not in excluded for rater in raters])),
        quality.position_reliance(rankings, np.array([at for answer in answers for at in answer.positions])),
    )
    values = [[None if math.isnan(v) else round(v, 2) for v in m.values.tolist()] for m in measures]
    flags = [measure.flagged.tolist() for measure in measures]
    return dict(zip(raters, zip(*values, *flags, strict=True), strict=True))
