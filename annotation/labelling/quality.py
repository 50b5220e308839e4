"""The quality of the labels as a worker last measured it. Reading it computes nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import F, QuerySet, Sum

from annotation.labelling.items import attributes_of
from annotation.labelling.models import AnnotatorQuality, Attribute, AttributeQuality, Item
from annotation.models import Study

# In the order of the items' ids.
ESTIMATE = np.dtype([("item", "<i8"), ("value", "<i8"), ("confidence", "<f4")])
COUNTS = ("labels", "cant_tell", "compared", "agreed", "gold_asked", "gold_right")


@dataclass(frozen=True)
class AnnotatorRecord:
    labels: int
    cant_tell: int
    compared: int
    agreed: int
    gold_asked: int
    gold_right: int
    # The mean of their median times on each attribute, weighted by labels.
    seconds: float | None

    @property
    def agreement(self) -> float | None:
        """The share of other annotators' answers to the same items that equal theirs."""
        return self.agreed / self.compared if self.compared else None

    @property
    def gold_accuracy(self) -> float | None:
        return self.gold_right / self.gold_asked if self.gold_asked else None


def stale_attributes() -> QuerySet[Attribute]:
    return Attribute.objects.exclude(quality__revision=F("revision"))


def attribute_quality(study: Study) -> list[tuple[Attribute, AttributeQuality | None]]:
    """Each attribute with its values loaded, and its measures if it has any yet. They may be `pending`."""
    measured = (
        attributes_of(study).select_related("quality").defer("quality__estimates").prefetch_related("values")
    )
    return [(attribute, getattr(attribute, "quality", None)) for attribute in measured]


def annotator_records(study: Study, rater_ids: Sequence[int] | None = None) -> dict[int, AnnotatorRecord]:
    """By rater id, over all attributes, in one query. Excluded annotators are measured too."""
    measured = AnnotatorQuality.objects.filter(quality__attribute__study=study)
    if rater_ids is not None:
        measured = measured.filter(rater__in=rater_ids)
    sums = {f"all_{name}": Sum(name) for name in COUNTS}
    totals = measured.values_list("rater").annotate(**sums, time=Sum(F("median_seconds") * F("labels")))
    return {
        rater_id: AnnotatorRecord(*map(int, counts), seconds=time and time / counts[0])  # type: ignore[misc]
        for rater_id, *counts, time in totals
    }


def stored_estimates(items: Sequence[Item]) -> dict[int, tuple[int, float | None]]:
    """For each item's id that has a Dawid-Skene estimate: the value's id, and its probability."""
    stored = AttributeQuality.objects.filter(attribute__in={item.attribute_id for item in items})
    found: dict[int, tuple[int, float | None]] = {}
    for data in stored.values_list("estimates", flat=True):
        table = np.frombuffer(data, ESTIMATE)
        for item_id, value_id, confidence in table[
            np.isin(table["item"], [item.pk for item in items])
        ].tolist():
            found[item_id] = value_id, confidence
    return found
