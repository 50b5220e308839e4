"""Stored rankings as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast

from annotation.models import Instance, Pool, Ranking, Rater
from scoring.estimators.arrays import Ints
from scoring.estimators.rankings import Rankings


@dataclass(frozen=True, eq=False)
class PoolRankings:
    rankings: Rankings
    instance_ids: Ints


def fresh_pool(pool_id: int) -> Pool | None:
    return Pool.objects.select_related("study", "group").filter(pk=pool_id).first()


def load_rankings(pool: Pool) -> PoolRankings:
    """The rankings that count. Call inside `snapshot`.

    Items and raters are numbered by the names that an export gives them, so that `likewise score` on
    the export does the very same arithmetic.
    """
    counted = Ranking.objects.filter(batch__pool=pool, batch__rater__excluded=False).order_by("batch")
    rows = comparing(counted).values_list(as_text("order"), "batch__rater")
    orders, whose = zip(*rows, strict=True) if rows else ((), ())
    ranked, lengths = parse_lists(orders)
    instances = Instance.objects.filter(study=pool.study_id).values_list("name", "id")
    panel = Rater.objects.filter(study=pool.study_id).values_list("pseudonym", "id")
    items, instance_ids = _numbered_by_name(ranked, dict(instances))
    raters, rater_ids = _numbered_by_name(np.array(whose, dtype=np.intp), dict(panel))
    return PoolRankings(Rankings(items, lengths, raters, len(instance_ids), len(rater_ids)), instance_ids)


def comparing(rankings: QuerySet[Ranking]) -> QuerySet[Ranking]:
    """Without the rankings that erasure has left with fewer than two instances."""
    return rankings.alias(text=as_text("order")).filter(text__contains=",")


def as_text(json_field: str) -> Cast:
    """For `parse_lists`. Decoding JSON row by row would cost more than fitting the scores."""
    return Cast(json_field, TextField())


def parse_lists(texts: Sequence[str]) -> tuple[Ints, Ints]:
    """Non-empty JSON lists of integers, end to end and with −1 for null, and the length of each."""
    joined = ",".join(texts).replace("[", "").replace("]", "").replace("null", "-1")
    lengths = np.array([text.count(",") + 1 for text in texts], dtype=np.intp)
    return np.fromstring(joined, dtype=np.intp, sep=","), lengths


def _numbered_by_name(ids: Ints, id_by_name: dict[str, int]) -> tuple[Ints, Ints]:
    """A number from 0 for each of `ids`, and the id that each number stands for."""
    distinct, at = np.unique(ids, return_inverse=True)
    in_order = np.array([id_by_name[name] for name in sorted(id_by_name)], dtype=np.intp)
    in_order = in_order[np.isin(in_order, distinct)]
    return np.argsort(in_order)[at], in_order
