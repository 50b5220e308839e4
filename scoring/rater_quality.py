"""Measuring a study's raters over all their tasks, excluded raters too. Pages read `rater.quality`."""

import math
from collections.abc import Sequence
from datetime import timedelta
from typing import Any, NamedTuple

import numpy as np
from django.db.models import Case, F, QuerySet, Sum, When

from annotation.jobs.kinds import Progress, Stale
from annotation.locking import locked
from annotation.models import Ranking, Study
from annotation.snapshot import snapshot
from scoring.estimators import quality
from scoring.estimators.arrays import Floats, Ints
from scoring.estimators.rankings import Rankings
from scoring.loading import as_text, comparing, parse_lists
from scoring.models import QualityRun, RaterQuality

_FIELDS = ("seconds", "agreement", "position", *RaterQuality.FLAGS)


class _Answers(NamedTuple):
    """`positions` has a value for each entry, `pools` and `seconds` one for each batch."""

    rankings: Rankings
    rater_ids: Ints
    pools: Ints
    positions: Ints
    seconds: Floats


def stale_studies() -> QuerySet[Any]:
    """The studies whose measures are pending, each with the `answers` revision that they must reach."""
    studies = Study.objects.annotate(answers=Sum("pools__revision")).filter(answers__isnull=False)
    return studies.filter(quality_run=None) | studies.exclude(quality_run__revision=F("answers"))


def measure_raters(study: Study) -> None:
    with snapshot():
        revision = study.pools.aggregate(total=Sum("revision", default=0))["total"]
        excluded = list(study.raters.filter(excluded=True).values_list("id", flat=True))
        answers = _load_answers(study)
    measured = _measure(answers, excluded) if answers else {}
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


def _load_answers(study: Study) -> _Answers | None:
    rows = comparing(Ranking.objects.filter(batch__pool__study=study)).values_list(
        "batch__rater",
        "batch__pool",
        "batch__import_key",
        *map(as_text, ("order", "batch__cards", "times")),
        Case(When(times__isnull=True, batch__import_key="", then=F("created_at") - F("batch__issued_at"))),
    )
    if not rows:
        return None
    whose, where, import_keys, orders, cards, times, waits = zip(*rows, strict=True)
    (rater_ids, raters), (_, pools) = (np.unique(ids, return_inverse=True) for ids in (whose, where))
    ranked, lengths = parse_lists(orders)
    # An instance is a different item in each pool.
    distinct, items = np.unique(_paired(pools, lengths, ranked), return_inverse=True)
    rankings = Rankings(items, lengths, raters, len(distinct), len(rater_ids))
    imported = rankings.spread(np.array([bool(key) for key in import_keys]))
    positions = np.where(imported, -1, _positions(ranked, lengths, cards))
    return _Answers(rankings, rater_ids, pools, positions, _seconds(times, waits))


def _paired(owners: Ints, lengths: Ints, instance_ids: Ints) -> Ints:
    """One number for each entry's instance and its batch's owner."""
    return (np.repeat(owners, lengths) << 40) + instance_ids


def _positions(ranked: Ints, lengths: Ints, cards: Sequence[str]) -> Ints:
    shown, widths = parse_lists(cards)
    batches = np.arange(len(lengths))
    keys = _paired(batches, widths, shown)
    rising = np.argsort(keys, kind="stable")
    found = rising[np.searchsorted(keys[rising], _paired(batches, lengths, ranked))]
    return found - np.repeat(np.cumsum(widths) - widths, lengths)


def _seconds(times: Sequence[str | None], waits: Sequence[timedelta | None]) -> Floats:
    """Until the last Like, or else from handing out to answer. NaN for imported batches."""
    clicks, counts = parse_lists([text or "[0]" for text in times])
    last = np.maximum.reduceat(clicks, np.cumsum(counts) - counts) / 1000
    waited = [math.nan if wait is None else wait.total_seconds() for wait in waits]
    return np.where([text is not None for text in times], last, waited)


def _measure(answers: _Answers, excluded: list[int]) -> dict[int, tuple[Any, ...]]:
    """The values of `_FIELDS` by rater, rounded so that one more answer rewrites few rows."""
    measures = (
        quality.pace(answers.rankings, answers.seconds, answers.pools),
        quality.agreement(answers.rankings, ~np.isin(answers.rater_ids, excluded)),
        quality.position_reliance(answers.rankings, answers.positions),
    )
    values = [[None if math.isnan(v) else round(v, 2) for v in m.values.tolist()] for m in measures]
    flags = [measure.flagged.tolist() for measure in measures]
    return dict(zip(answers.rater_ids.tolist(), zip(*values, *flags, strict=True), strict=True))
