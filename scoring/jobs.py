"""The results that the reconciler keeps up to date. Only the scores are on the quick queue."""

from collections.abc import Iterator
from functools import partial

from annotation.jobs.kinds import JobKind, Stale
from scoring.certainty import PoolCertainty
from scoring.rater_quality import stale_studies
from scoring.results import PoolResult, PoolScores


def _stale_pools(result: type[PoolResult]) -> Iterator[Stale]:
    for study_id, pool_id, revision in result.stale_pools().values_list("study", "id", "revision"):
        yield Stale(study_id, str(pool_id), revision)


def _stale_studies() -> Iterator[Stale]:
    for study_id, revision in stale_studies().values_list("id", "answers"):
        yield Stale(study_id, "", revision)


SCORES = JobKind(
    "scores", "Scoring", "scoring", partial(_stale_pools, PoolScores), "scoring.rescoring.run_job"
)
CERTAINTY = JobKind(
    "certainty",
    "Intervals and reliability",
    "slow",
    partial(_stale_pools, PoolCertainty),
    "scoring.resampling.run_job",
    min_interval=60,
)
QUALITY = JobKind(
    "quality", "Rater quality", "slow", _stale_studies, "scoring.rater_quality.run_job", min_interval=20
)
