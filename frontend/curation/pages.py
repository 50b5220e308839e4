from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.api.media import media_url
from annotation.jobs.status import outages, unfinished_jobs
from annotation.media.containers import INSTALL_COMMAND, has_codecs
from annotation.models import Study
from annotation.staff.models import Role
from annotation.video import library, picking
from annotation.video.jobs import PICKS, VIDEOS
from annotation.video.models import MIN_WIDTH, Video
from frontend.console.access import StudyRequest, study_page


@study_page(get=Role.MANAGER)
def videos(request: StudyRequest, study: Study) -> HttpResponse:
    jobs = {job.subject: job for job in unfinished_jobs(study.pk).filter(kind=VIDEOS.name)}
    rows = [(video, jobs.get(str(video.pk))) for video in library.counted_videos(study)]
    waiting = any(video.state == Video.State.WAITING for video, _ in rows)
    context = {
        "rows": rows,
        "outages": outages() if waiting else [],
        "install_command": "" if has_codecs() else INSTALL_COMMAND,
        "min_width": MIN_WIDTH,
    }
    return render(request, "curation/videos.html", context)


@study_page(get=Role.MANAGER)
def curate(request: StudyRequest, study: Study, video_id: int) -> HttpResponse:
    video = library.get_video(study, video_id)
    if video.state != Video.State.READY:
        return redirect("curation:videos", study.slug)
    picks = list(video.picks.select_related("instance").order_by("-pk"))
    failed = unfinished_jobs(study.pk).filter(kind=PICKS.name, state="failed")
    errors = {job.subject: job.error for job in failed}
    context = {
        "video": video,
        "has_candidates": video.candidates.exists(),
        "groups": list(study.groups.all()),
        "next_name": picking.next_name(video),
        "picks": [
            (
                pick,
                {name: media_url(pick.instance.key, name) for name in pick.choices if pick.instance},
                pick.problem or errors.get(str(pick.pk)),
            )
            for pick in picks
        ],
        "outages": outages() if any(not pick.instance and not pick.problem for pick in picks) else [],
    }
    return render(request, "curation/curate.html", context)


@study_page(post=Role.MANAGER)
def delete(request: StudyRequest, study: Study, video_id: int) -> HttpResponse:
    video = library.get_video(study, video_id)
    library.delete_video(video, request.user)
    messages.success(request, f"Deleted {video.name} and its candidates.")
    return redirect("curation:videos", study.slug)
