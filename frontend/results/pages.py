"""The console's pages for analyses and exports."""

from django.contrib import messages
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render

from annotation.jobs.status import outages
from annotation.models import Study
from annotation.staff.models import Role
from exports import extras, stored
from exports.analyses.exhibits import METHOD_NAMES
from exports.analyses.sections import SECTIONS, find_section, findings_of
from frontend.console.access import StudyRequest, study_page
from frontend.results import downloads
from frontend.results.choices import read_choices


@study_page(get=Role.RESEARCHER)
def analysis(request: StudyRequest, study: Study, section: str = SECTIONS[0].name) -> HttpResponse:
    current, choices = find_section(section), read_choices(request.GET)
    findings = findings_of(study, current, choices)
    context = {
        "analyses": SECTIONS,
        "current": current,
        "choices": choices,
        "methods": METHOD_NAMES,
        "findings": findings,
        "outages": outages() if findings.pending else [],
    }
    return render(request, "results/analysis.html", context)


@study_page(get=Role.RESEARCHER)
def exhibit(request: StudyRequest, study: Study, section: str, file: str) -> HttpResponseBase:
    return downloads.exhibit(request, study, section, file)


@study_page(get=Role.RESEARCHER)
def report(request: StudyRequest, study: Study) -> HttpResponseBase:
    return downloads.report(study, request.user)


@study_page(get=Role.RESEARCHER, post=Role.RESEARCHER)
def exports(request: StudyRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        stored.request_export(study, request.user, request.POST.getlist("extras"))
        return redirect("results:exports", study.slug)
    listed = stored.list_exports(study)
    context = {
        "extras": extras.EXTRAS,
        "usual": extras.USUAL,
        "no_parquet": "" if extras.has_parquet() else extras.NO_PARQUET,
        "exports": listed,
        "kept": stored.KEPT,
        "outages": outages() if any(each.state == "waiting" for each in listed) else [],
    }
    return render(request, "results/exports.html", context)


@study_page(get=Role.RESEARCHER)
def export_file(request: StudyRequest, study: Study, pk: int) -> HttpResponseBase:
    return downloads.export(request, study, request.user, pk)


@study_page(post=Role.MANAGER)
def delete_export(request: StudyRequest, study: Study, pk: int) -> HttpResponse:
    stored.delete_export(get_object_or_404(study.exports, pk=pk), request.user)
    messages.success(request, "The export is deleted.")
    return redirect("results:exports", study.slug)


@study_page(get=Role.OWNER)
def recruits(request: StudyRequest, study: Study) -> HttpResponseBase:
    return downloads.recruits(study, request.user)
