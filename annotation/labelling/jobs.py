from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from annotation.labelling.quality import stale_attributes


def _stale() -> Iterator[Stale]:
    for study_id, attribute_id, revision in stale_attributes().values_list("study", "pk", "revision"):
        yield Stale(study_id, str(attribute_id), revision)


LABEL_QUALITY = JobKind(
    "label-quality",
    "Label quality",
    "slow",
    _stale,
    "annotation.labelling.measuring.run_job",
    min_interval=10,
)
