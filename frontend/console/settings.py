"""Creating a study, its settings and status, and its end."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation import design
from annotation.errors import Refusal
from annotation.models import Study
from annotation.staff import roles
from annotation.staff.models import Role
from annotation.tasks import TASKS
from frontend.console.access import StaffRequest, StudyRequest, back, staff_page, study_page
from frontend.console.forms import posted, refusals_in
from frontend.console.setting_forms import NewStudyForm, SettingsForm
from frontend.participant.preview import preview as participant_preview
from frontend.staff import designing


@staff_page(roles.authorize_creator)
def new(request: StaffRequest) -> HttpResponse:
    form = NewStudyForm(posted(request))
    if form.is_valid():
        with refusals_in(form):
            return redirect(
                "console:instances", designing.create_study(request.user, **form.cleaned_data).slug
            )
    return render(request, "console/new.html", {"form": form})


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def edit(request: StudyRequest, study: Study) -> HttpResponse:
    form = SettingsForm(study, posted(request))
    if form.is_valid():
        with refusals_in(form):
            designing.change_settings(study, request.user, **form.settings())
            messages.success(request, "The settings are saved.")
            return redirect("console:settings", study.slug)
    return render(request, "console/settings.html", {"form": form, "estimate": design.estimate(study)})


@study_page(post=Role.MANAGER)
def set_status(request: StudyRequest, study: Study) -> HttpResponse:
    task = request.POST.get("task", "")
    if task and task not in TASKS:
        raise Refusal("There is no such task.")
    designing.set_status(study, request.user, request.POST.get("status", ""), task)
    return back(request)


@study_page(get=Role.RESEARCHER)
def preview(request: StudyRequest, study: Study) -> HttpResponse:
    return participant_preview(request, study)


@study_page(get=Role.RESEARCHER)
def study_file(request: StudyRequest, study: Study) -> HttpResponse:
    return designing.study_file(study)


@study_page(post=Role.OWNER)
def erase(request: StudyRequest, study: Study) -> HttpResponse:
    designing.erase_study(study, request.user, request.POST.get("confirmation", ""))
    messages.success(request, f"“{study.name}” is erased, with its files, answers and results.")
    return redirect("console:studies")
