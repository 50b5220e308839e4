from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from modeling.features.status import standings


def _stale_studies() -> Iterator[Stale]:
    for standing in standings():
        if not standing.complete:
            yield Stale(standing.study_id, revision=f"{standing.revision}-{standing.turns}")


FEATURES = JobKind(
    "features",
    "Extracting features",
    "slow",
    _stale_studies,
    "modeling.features.extracting.run_job",
    min_interval=0,
)
