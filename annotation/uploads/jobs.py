from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from annotation.uploads.models import Upload


def waiting_uploads() -> Iterator[Stale]:
    waiting = Upload.objects.filter(state=Upload.State.IMPORTING)
    for study_id, pk, tries in waiting.values_list("study", "pk", "tries"):
        yield Stale(study_id, str(pk), tries)


UPLOADS = JobKind(
    "upload",
    "Importing an upload",
    "slow",
    waiting_uploads,
    "annotation.uploads.importing.run",
    min_interval=0,
    urgent=True,
)
