"""Bringing a pool's certainty up to date. It refits hundreds of times, so it stays off the scoring queue."""

from typing import Any

import numpy as np

from annotation.jobs.kinds import Progress, Stale, no_progress
from annotation.models import Pool, Study
from annotation.snapshot import snapshot
from scoring.certainty import CERTAINTY_COLUMNS, MEASURES, PoolCertainty
from scoring.estimators.intervals import score_intervals
from scoring.estimators.scores import METHODS, fit_scores
from scoring.estimators.split_half import split_half_reliability
from scoring.loading import PoolRankings, fresh_pool, load_rankings


def current_certainty(pool: Pool, progress: Progress = no_progress) -> PoolCertainty:
    """The certainty of exactly this revision: the stored one, or else computed now and not stored.

    Call it inside the `snapshot` in which `pool` was read.
    """
    return PoolCertainty.current(pool) or _resample(pool, load_rankings(pool), progress)


def resample(pool_id: int, progress: Progress = no_progress) -> None:
    with snapshot():
        if (pool := fresh_pool(pool_id)) is None:
            return
        loaded = load_rankings(pool)
    _resample(pool, loaded, progress).store()


def resample_study(study: Study, progress: Progress = no_progress) -> None:
    """Store the current certainty of all of a study's pools, without waiting for a worker."""
    stale = list(PoolCertainty.stale_pools().filter(study=study).values_list("id", flat=True))
    for done, pool_id in enumerate(stale):
        progress(done, len(stale), "Resampling raters")
        resample(pool_id)


def run_job(stale: Stale, progress: Progress) -> None:
    resample(int(stale.subject), progress)


def _resample(pool: Pool, loaded: PoolRankings, progress: Progress) -> PoolCertainty:
    rankings = loaded.rankings
    fits = {
        method: fit_scores(rankings, method, tau=pool.study.tau if method == "svm" else None)
        for method in METHODS
    }
    table = np.zeros(rankings.n_items, dtype=CERTAINTY_COLUMNS)
    table["instance"] = loaded.instance_ids
    table["component"], table["raters"] = fits["svm"].component, fits["svm"].raters
    diagnostics: dict[str, Any] = {"batches": len(rankings), "raters": rankings.n_raters}
    for done, (method, scores) in enumerate(fits.items()):
        progress(done, len(fits), method)
        bounds = score_intervals(rankings, scores)
        columns = (scores.score, scores.raw, bounds.low, bounds.high, bounds.error)
        for measure, column in zip(MEASURES, columns, strict=True):
            table[method][measure] = column
        diagnostics[method] = {**scores.diagnostics, "reliability": split_half_reliability(rankings, scores)}
        diagnostics["resamples"] = bounds.resamples
    settings = {method: scores.settings for method, scores in fits.items()}
    return PoolCertainty(pool, pool.revision, settings, diagnostics, table[fits["svm"].best_first()])
