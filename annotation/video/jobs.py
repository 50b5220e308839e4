from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from annotation.video.models import Pick, Video


def waiting_videos() -> Iterator[Stale]:
    for study_id, pk in Video.objects.filter(state=Video.State.WAITING).values_list("study", "pk"):
        yield Stale(study_id, str(pk))


def waiting_picks() -> Iterator[Stale]:
    for study_id, pk in Pick.objects.filter(instance=None, problem="").values_list("video__study", "pk"):
        yield Stale(study_id, str(pk))


VIDEOS = JobKind(
    "video", "Scanning a video", "slow", waiting_videos, "annotation.video.extracting.extract_upload"
)
PICKS = JobKind(
    "pick",
    "Adding an instance from video",
    "slow",
    waiting_picks,
    "annotation.video.accepting.accept_pick",
    urgent=True,
)
