"""A pool's rankings as arrays."""

from dataclasses import dataclass

import numpy as np

from annotation.models import Instance, Pool, Ranking
from scoring.estimators.arrays import Ints
from scoring.estimators.rankings import Rankings


@dataclass(frozen=True, eq=False)
class PoolRankings:
    rankings: Rankings
    instance_ids: Ints
    pseudonyms: list[str]


def fresh_pool(pool_id: int) -> Pool | None:
    return Pool.objects.select_related("study", "group").filter(pk=pool_id).first()


def load_rankings(pool: Pool) -> PoolRankings:
    """The rankings that count. Call inside `snapshot`.

    Items and raters are numbered by the names that an export gives them, so that `likewise score` on
    the export does the very same arithmetic.
    """
    names = dict(Instance.objects.filter(study=pool.study_id).values_list("id", "name"))
    counted = Ranking.objects.filter(batch__pool=pool, batch__rater__excluded=False).order_by("batch")
    orders, raters = [], []
    for order, rater in counted.values_list("order", "batch__rater__pseudonym").iterator(5000):
        orders.append([names[instance_id] for instance_id in order])
        raters.append(rater)
    rankings, items, pseudonyms = Rankings.from_orders(orders, raters)
    ids = {name: instance_id for instance_id, name in names.items()}
    return PoolRankings(rankings, np.array([ids[name] for name in items], dtype=np.intp), pseudonyms)
