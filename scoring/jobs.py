"""The results that the reconciler keeps up to date."""

from collections.abc import Iterator
from functools import partial

from annotation.jobs.kinds import JobKind, Stale
from scoring.models import Result
from scoring.results import stale_pools


def _stale(kind: Result.Kind) -> Iterator[Stale]:
    for study_id, pool_id, revision in stale_pools(kind).values_list("study", "id", "revision"):
        yield Stale(study_id, str(pool_id), revision)


SCORES = JobKind(
    "scores", "Scoring", "scoring", partial(_stale, Result.Kind.SCORES), "scoring.rescoring.run_job"
)
