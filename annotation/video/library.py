"""A study's videos: receiving one, looking at them, and deleting one."""

from functools import partial

from django.db import transaction
from django.db.models import Count, Q, QuerySet

from annotation.errors import Refusal
from annotation.intake.storing import delete_stored, scratch_folder, storing
from annotation.locking import locked
from annotation.media.containers import require_codecs
from annotation.models import Study
from annotation.readers import limits
from annotation.readers.archives import safe_path
from annotation.tasks import MODALITIES
from annotation.uploads.receiving import Stream, save_stream
from annotation.video.models import MIN_WIDTH, Video


def receive_video(study: Study, name: str, stream: Stream, length: int, min_width: int = MIN_WIDTH) -> Video:
    """Store an upload for a worker to scan."""
    name = safe_path(name).name
    require_codecs(f"Reading {name}")
    if not length:
        raise Refusal(f"{name} is empty.")
    with scratch_folder() as scratch, storing(study) as store:
        save_stream(stream, length, scratch / name, limits.VIDEO_BYTES)
        upload = store(scratch / name, move=True)
        with locked(study):
            return Video.objects.create(study=study, name=name, upload=upload, min_width=min_width)


def counted_videos(study: Study) -> QuerySet[Video]:
    """With the number of candidates of each modality, as `video.face` and so on."""
    counts = {name: Count("candidates", filter=Q(candidates__modality=name)) for name in MODALITIES}
    return Video.objects.filter(study=study).annotate(**counts).order_by("-pk")


def delete_video(video: Video) -> None:
    """Its candidates go too. Instances that were made from them stay, and still record their source."""
    with locked(video.study):
        names = [name for pair in video.candidates.values_list("file", "preview") for name in pair]
        transaction.on_commit(partial(delete_stored, [video.upload, *names]))
        video.delete()
