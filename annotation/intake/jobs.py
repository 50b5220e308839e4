from collections.abc import Iterator

from annotation.jobs.kinds import JobKind, Stale
from annotation.models import Study


def outdated_media() -> Iterator[Stale]:
    studies = Study.objects.filter(media_outdated=True)
    for pk, *settings in studies.values_list(
        "pk", "voice_seconds", "level_loudness", "crop_faces", "mask_faces"
    ):
        yield Stale(pk, revision=str(settings))


MEDIA = JobKind(
    "media", "Preparing media", "slow", outdated_media, "annotation.intake.remaking.remake_stale", urgent=True
)
