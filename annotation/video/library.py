"""A study's videos: receiving one, looking at them, and deleting one."""

from functools import partial

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from annotation.errors import Missing, Refusal
from annotation.intake.storing import delete_stored, scratch_folder, storing
from annotation.locking import locked
from annotation.media.containers import require_codecs
from annotation.models import Study
from annotation.readers import limits
from annotation.readers.archives import safe_path
from annotation.staff import audit
from annotation.tasks import MODALITIES
from annotation.uploads.receiving import Stream, save_stream
from annotation.video.models import MIN_WIDTH, Pick, Video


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
    """With the number of candidates of each modality, as `video.face` and so on, and `video.picked`."""
    counts = {name: Count("candidates", filter=Q(candidates__modality=name)) for name in MODALITIES}
    picks = (
        Pick.objects.filter(video=OuterRef("pk"), problem="")
        .order_by()
        .values("video")
        .annotate(n=Count("pk"))
    )
    picked = Coalesce(Subquery(picks.values("n")), 0)
    return Video.objects.filter(study=study).annotate(**counts, picked=picked).order_by("-pk")


def get_video(study: Study, video_id: int) -> Video:
    if video := Video.objects.filter(study=study, pk=video_id).first():
        return video
    raise Missing("This study has no such video. It may have been deleted.")


def delete_video(video: Video, user: User) -> None:
    """Its candidates go too. Instances that were made from them stay, and still record their source."""
    with locked(video.study):
        names = [name for pair in video.candidates.values_list("file", "preview") for name in pair]
        transaction.on_commit(partial(delete_stored, [video.upload, *names]))
        video.delete()
        audit.record(video.study, user, "Deleted a video", video.name)
