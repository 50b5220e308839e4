"""Measuring one attribute's labels: agreement, the Dawid-Skene estimate and each annotator's record."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from django.db.models import Count
from django.utils import timezone
from numpy.typing import NDArray

from annotation.jobs.kinds import Progress, Stale
from annotation.labelling.estimators.agreement import agreement_with_others, krippendorff_alpha
from annotation.labelling.estimators.dawid_skene import DawidSkene, dawid_skene
from annotation.labelling.estimators.labels import Indices, Labels
from annotation.labelling.models import AnnotatorQuality, Attribute, AttributeQuality, Item, Label, Value
from annotation.labelling.quality import COUNTS, ESTIMATE, stale_attributes
from annotation.locking import locked
from annotation.models import Rater, Study
from annotation.snapshot import snapshot


@dataclass(frozen=True)
class Measures:
    """`item_ids` rise, and number the rows of `votes`, `answers` and `estimate`; `values` their columns."""

    item_ids: Indices
    values: list[Value]
    votes: Indices
    answers: Indices
    estimate: DawidSkene
    # Not saved.
    quality: AttributeQuality
    annotators: list[AnnotatorQuality]


def measure(attribute: Attribute) -> Measures:
    """From the labels as they are now. It writes nothing; call it inside `snapshot`."""
    values = list(attribute.values.all())
    position = {value.pk: place for place, value in enumerate(values)}
    items = list(attribute.items.order_by("pk").values_list("pk", "state", "value"))
    item_ids = np.array([pk for pk, _, _ in items], np.intp)
    gold = np.array(
        [position[value] if state == Item.State.GOLD else -1 for _, state, value in items], np.intp
    )

    answered = Label.objects.filter(item__attribute=attribute, state=Label.State.ANSWERED)
    found = list(answered.values_list("item", "rater", "value", "milliseconds"))
    rater_ids, rater = np.unique(np.array([row[1] for row in found], np.intp), return_inverse=True)
    item = np.searchsorted(item_ids, [row[0] for row in found])
    value = np.array([position.get(row[2], -1) for row in found], np.intp)
    labels = Labels(item, rater, value, len(item_ids), len(rater_ids), len(values))
    seconds = np.array([row[3] for row in found], float) / 1000
    excluded = Rater.objects.filter(study=attribute.study_id, excluded=True).values_list("pk", flat=True)
    included = ~np.isin(rater_ids, list(excluded))

    counted = labels.where(included[labels.rater])
    votes, estimate = counted.votes(), dawid_skene(counted)
    known = estimate.value >= 0
    value_ids = np.array(list(position), np.intp)[estimate.value[known]]
    quality = AttributeQuality(
        attribute=attribute,
        revision=attribute.revision,
        computed_at=timezone.now(),
        labels=len(counted),
        cant_tell=int((counted.value < 0).sum()),
        alpha=krippendorff_alpha(votes, attribute.ordered),
        distribution=_distribution(attribute, values),
        estimates=np.rec.fromarrays(
            [item_ids[known], value_ids, estimate.confidence[known]], dtype=ESTIMATE
        ).tobytes(),
        diagnostics={name: getattr(estimate, name) for name in ("iterations", "converged", "log_likelihood")},
    )
    annotators = [
        AnnotatorQuality(
            quality=quality, rater_id=rater_id, median_seconds=median, **dict(zip(COUNTS, own, strict=True))
        )
        for rater_id, own, median in zip(
            rater_ids.tolist(),
            _counts(labels, included, gold).tolist(),
            _medians(labels, seconds),
            strict=True,
        )
    ]
    return Measures(item_ids, values, votes, counted.answers(), estimate, quality, annotators)


def _distribution(attribute: Attribute, values: list[Value]) -> dict[str, dict[str, int]]:
    names = {value.pk: value.name for value in values}
    counts: dict[str, dict[str, int]] = defaultdict(lambda: dict.fromkeys(names.values(), 0))
    decided = attribute.items.exclude(value=None).values_list("instance__group__name", "value")
    for group, value_id, count in decided.annotate(Count("pk")):
        counts[group or ""][names[value_id]] = count
    return dict(counts)


def _counts(labels: Labels, included: NDArray[np.bool_], gold: Indices) -> Indices:
    """Annotators × `COUNTS`."""

    def each(kept: NDArray[np.bool_]) -> Indices:
        return np.bincount(labels.rater[kept], minlength=labels.n_raters)

    truth = gold[labels.item]
    on_gold = truth >= 0
    return np.column_stack(
        [
            each(np.ones(len(labels), bool)),
            each(labels.value < 0),
            *agreement_with_others(labels, included),
            each(on_gold),
            each(on_gold & (labels.value == truth)),
        ]
    )


def _medians(labels: Labels, seconds: NDArray[np.float64]) -> list[float | None]:
    times = defaultdict(list)
    timed = ~np.isnan(seconds)
    for rater, time in zip(labels.rater[timed].tolist(), seconds[timed].tolist(), strict=True):
        times[rater].append(time)
    return [float(np.median(times[rater])) if rater in times else None for rater in range(labels.n_raters)]


def measure_study(study: Study) -> None:
    """Bring the stored measures up to date without a worker."""
    for attribute_id in stale_attributes().filter(study=study).values_list("pk", flat=True):
        _refresh(attribute_id)


def run_job(stale: Stale, progress: Progress) -> None:
    _refresh(int(stale.subject))


def _refresh(attribute_id: int) -> None:
    with snapshot():
        attribute = Attribute.objects.select_related("study").filter(pk=attribute_id).first()
        if attribute is None:
            return
        measures = measure(attribute)
    with locked(attribute.study):
        raters = set(attribute.study.raters.values_list("pk", flat=True))
        # Somebody was erased meanwhile. The revision has moved on, so this will be run again.
        if not raters >= {record.rater_id for record in measures.annotators}:
            return
        if not Attribute.objects.filter(pk=attribute_id).exists() or (
            attribute.items.filter(pk__lte=measures.item_ids.max(initial=0)).count() < len(measures.item_ids)
        ):
            return
        AttributeQuality.objects.filter(attribute=attribute).delete()
        measures.quality.save(force_insert=True)
        AnnotatorQuality.objects.bulk_create(measures.annotators, batch_size=100)
