"""A study's instances, and the uploads that add to them. The page's script sends files to the API."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.jobs import status
from annotation.models import Study
from annotation.staff.models import Role
from annotation.uploads import receiving
from annotation.uploads.jobs import UPLOADS
from frontend.console.access import StudyRequest, back, study_page
from frontend.console.forms import paginated, searched
from frontend.staff import instances


@study_page(get=Role.RESEARCHER)
def listing(request: StudyRequest, study: Study) -> HttpResponse:
    page = paginated(request, instances.listing(study, searched(request)), 48)
    jobs = {job.subject: job for job in status.unfinished_jobs(study.pk).filter(kind=UPLOADS.name)}
    uploads = list(study.uploads.order_by("-id"))
    shown = [upload for upload in uploads if upload.state != upload.State.DONE or upload == uploads[0]]
    cards = [(instance, instances.media_of(instance)) for instance in page]
    context = {
        "page": page,
        "cards": cards,
        "paired": any({"face", "dressing"} <= set(media) for _, media in cards),
        "uploads": [(upload, jobs.get(str(upload.pk))) for upload in shown],
        "outages": status.outages(),
        "groups": [group for group in study.groups.all() if not set("/\\") & set(group.name)],
    }
    return render(request, "console/instances.html", context)


@study_page(post=Role.MANAGER)
def mend_upload(request: StudyRequest, study: Study, pk: int) -> HttpResponse:
    upload = get_object_or_404(study.uploads, pk=pk)
    if "leave_out" in request.POST:
        receiving.leave_out(upload, request.POST["leave_out"])
        if not upload.problems:
            instances.start_import(upload, request.user, skip_bad=False)
    elif request.POST.get("do") == "discard":
        receiving.discard(upload)
    else:
        instances.start_import(upload, request.user, skip_bad=request.POST.get("do") == "skip")
    return redirect("console:instances", study.slug)


@study_page(post=Role.MANAGER)
def erase(request: StudyRequest, study: Study, key: str) -> HttpResponse:
    instance = get_object_or_404(study.instances, key=key)
    instances.erase(instance, request.user)
    messages.success(
        request, f"“{instance.name}” is erased, with its files and all that was derived from them."
    )
    return back(request)
