"""Every ranking, read in a stream."""

from array import array
from collections.abc import Iterator
from itertools import groupby, repeat
from operator import itemgetter

import numpy as np
from django.db.models import QuerySet

from annotation.models import Batch, Ranking
from exports.columns import EXCLUDED, GROUP, RATER, TASK, Column, Row, Table
from exports.moment import Moment

_FETCH = 1000


def rankings(moment: Moment) -> Table:
    columns = [
        Column("batch", "integer", "The batch.", "batches/batch"),
        RATER,
        Column("item", "text", "The instance.", "instances/id"),
        Column("rank", "integer", "Its place in the rater's order. 1 is best."),
        GROUP,
        TASK,
        EXCLUDED,
        Column("position", "integer", "Its card's place on the page, from 1. Empty if imported."),
        Column("liked_ms", "integer", "Milliseconds from the start of the batch to its Like, if recorded."),
        Column("met_before", "flag", "The rater had ranked it in another task. Empty if imported."),
    ]
    meaning = "One row for each instance in each ranking, those of excluded raters included."
    size = _rankings(moment).count() * moment.study.batch_size
    return Table("rankings", meaning, columns, _ranking_rows(moment), size)


def batches(moment: Moment) -> Table:
    columns = [
        Column("batch", "integer", "Its number. Batches were handed out in this order."),
        RATER,
        GROUP,
        TASK,
        EXCLUDED,
        Column("items", "integer", "Instances in the ranking."),
        Column("bridge", "flag", "It set instances that were added late beside earlier ones."),
        Column(
            "issued_at",
            "time",
            "When it was handed out, which can be while the batch before it was on show. Empty if imported.",
        ),
        Column("answered_at", "time", "When the ranking arrived. Empty if imported."),
    ]
    meaning = "One row for each ranking."
    return Table("batches", meaning, columns, _batch_rows(moment), _rankings(moment).count())


def _rankings(moment: Moment) -> QuerySet[Ranking]:
    # In this order `likewise score` repeats the scoring's arithmetic to the last digit.
    return Ranking.objects.filter(batch__pool__study=moment.study).order_by("batch")


def _answers(moment: Moment, *fields: str) -> Iterator[Row]:
    """Each ranking's batch, rater, (group, task, excluded), order and whether imported, then `fields`."""
    places = {pool.pk: (pool.group.name, pool.task) for pool in moment.pools}
    always = (
        "batch__rater__pseudonym",
        "batch__pool",
        "batch__rater__excluded",
        "order",
        "batch__import_key",
    )
    rows = _rankings(moment).values_list("batch", *always, *fields).iterator(_FETCH)
    for batch, rater, pool, excluded, order, import_key, *rest in rows:
        # Erasure can leave a single instance, which compares nothing.
        if len(order) > 1:
            yield batch, rater, (*places[pool], excluded), order, bool(import_key), *rest


def _ranking_rows(moment: Moment) -> Iterator[Row]:
    names, reunions = moment.names, _Reunions(moment)
    for batch, rater, where, order, imported, cards, times in _answers(moment, "batch__cards", "times"):
        met_at = 0 if imported else reunions.positions(batch)
        for rank, (instance, liked) in enumerate(zip(order, times or repeat(None), strict=False), start=1):
            if imported:
                yield batch, rater, names[instance], rank, *where, None, None, None
            else:
                at = cards.index(instance)
                yield batch, rater, names[instance], rank, *where, at + 1, liked, bool(met_at >> at & 1)


def _batch_rows(moment: Moment) -> Iterator[Row]:
    fields = ("batch__anchoring", "batch__issued_at", "created_at")
    for batch, rater, where, order, imported, anchoring, *times in _answers(moment, *fields):
        yield batch, rater, *where, len(order), anchoring > 0, *((None, None) if imported else times)


class _Reunions:
    """Which cards of each batch the rater had ranked before, in another task.

    Raters are read one at a time and a batch is kept as two numbers, so that memory stays small.
    """

    def __init__(self, moment: Moment) -> None:
        ranked = Batch.objects.filter(pool__study=moment.study, state=Batch.State.ANSWERED, import_key="")
        rows = ranked.order_by("rater", "id").values_list("rater", "id", "pool", "cards").iterator(_FETCH)
        ids, masks = array("q"), array("q")
        for _, own in groupby(rows if len({pool.task for pool in moment.pools}) > 1 else (), itemgetter(0)):
            first_pool: dict[int | None, int] = {}
            for _, batch, pool, cards in own:
                met = (at for at, card in enumerate(cards) if first_pool.setdefault(card, pool) != pool)
                if mask := sum(1 << at for at in met):
                    ids.append(batch)
                    masks.append(mask)
        order = np.argsort(ids)
        self._ids, self._masks = np.asarray(ids)[order], np.asarray(masks)[order]

    def positions(self, batch: int) -> int:
        """A bit for each card."""
        at = self._ids.searchsorted(batch)
        return int(self._masks[at]) if at < len(self._ids) and self._ids[at] == batch else 0
