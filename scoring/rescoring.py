"""Bringing a pool's scores up to date with its rankings, or with the scores imported for it."""

import numpy as np

from annotation.jobs.kinds import Progress, Stale
from annotation.models import Pool, Study
from annotation.snapshot import snapshot
from scoring.estimators.scale import HIGHEST, LOWEST, rescale
from scoring.estimators.scores import fit_scores
from scoring.loading import fresh_pool, load_rankings
from scoring.results import SCORE_COLUMNS, PoolScores


def current_scores(pool: Pool) -> PoolScores:
    """The scores of exactly this revision: the stored ones, or else computed now and not stored.

    Call it inside the `snapshot` in which `pool` was read.
    """
    return PoolScores.current(pool) or _from_imported(pool) or _from_rankings(pool)


def rescore(pool_id: int) -> None:
    with snapshot():
        if (pool := fresh_pool(pool_id)) is None:
            return
        scores = current_scores(pool)
    scores.store()


def rescore_study(study: Study) -> None:
    """Store current scores for all of a study's pools, without waiting for a worker."""
    for pool_id in list(PoolScores.stale_pools().filter(study=study).values_list("id", flat=True)):
        rescore(pool_id)


def run_job(stale: Stale, progress: Progress) -> None:
    rescore(int(stale.subject))


def _from_rankings(pool: Pool) -> PoolScores:
    loaded = load_rankings(pool)
    scores = fit_scores(loaded.rankings, tau=pool.study.tau)
    columns = [loaded.instance_ids, scores.component, scores.score, scores.raw, scores.raters]
    table = np.rec.fromarrays(columns, dtype=SCORE_COLUMNS)[scores.best_first()]
    diagnostics = {
        "batches": len(loaded.rankings),
        "raters": loaded.rankings.n_raters,
        "components": int(scores.component.max(initial=0)),
        **scores.diagnostics,
    }
    return PoolScores(pool, pool.revision, scores.settings, diagnostics, np.asarray(table))


def _from_imported(pool: Pool) -> PoolScores | None:
    """Values within 1 to 10 are the scores as they stand; any other range is stretched to that."""
    given = pool.imported_scores.order_by("-value", "instance").values_list("instance", "value")
    table = np.array([(instance, 1, value, value, 0) for instance, value in given], dtype=SCORE_COLUMNS)
    if not len(table):
        return None
    rescaled = bool(table["raw"].min() < LOWEST or table["raw"].max() > HIGHEST)
    if rescaled:
        table["score"] = rescale(table["raw"], table["component"])
    settings = {"method": "imported", "rescaled": rescaled}
    return PoolScores(pool, pool.revision, settings, {"batches": 0, "raters": 0, "components": 1}, table)
