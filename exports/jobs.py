"""Exports that staff have asked for, and average pictures that lag behind their scores."""

from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from exports.averages.wanted import stale_averages
from exports.models import Export


def _waiting_exports() -> Iterator[Stale]:
    waiting = Export.objects.filter(state=Export.State.WAITING).order_by("id")
    for study_id, pk, erasures in waiting.values_list("study", "id", "erasures"):
        yield Stale(study_id, str(pk), erasures)


EXPORT = JobKind("export", "Export", "slow", _waiting_exports, "exports.packing.run_job", urgent=True)
AVERAGES = JobKind(
    "averages", "Average pictures", "slow", stale_averages, "exports.averages.making.run_job", min_interval=60
)
