"""Labelling jobs, their progress and quality, the review queue and the annotators."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation.api.media import media_url
from annotation.labelling import items, planning, quality, review
from annotation.labelling.models import Attribute, AttributeQuality, Item, LabellingJob
from annotation.models import Link, Study
from annotation.staff.models import Role
from frontend.console.access import StudyRequest, back, study_page
from frontend.console.forms import Lines, paginated, posted, refusals_in
from frontend.staff import labelling, recruiting

_LABELS = {"labels_per_annotator": "Labels per annotator, at most", "gold_share": "Share of gold questions"}
QUEUES = {"unresolved": "Unresolved", "settled": "Settled by staff", "agreed": "Majority", "gold": "Gold"}


class JobForm(forms.Form):
    def __init__(self, study: Study, data: Any, job: LabellingJob | None) -> None:
        usual = {"name": "" if study.labelling_jobs.exists() else planning.USUAL_NAME}
        super().__init__(data, initial=planning.describe_job(job) if job else usual)
        self.fields.update(forms.fields_for_model(LabellingJob, ("name", *_LABELS), labels=_LABELS))
        if job:
            self.fields["status"] = forms.ChoiceField(
                choices=[(s, s.title()) for s in ("open", "paused", "closed")]
            )
        for name, rows, meaning in (
            ("attributes", items.attributes_of(study), "With none ticked: all of them."),
            ("groups", study.groups.all(), "With none ticked: anyone who has the link."),
        ):
            if choices := [(row.name, row.name) for row in rows]:
                self.fields[name] = forms.MultipleChoiceField(
                    choices=choices, required=False, help_text=meaning, widget=forms.CheckboxSelectMultiple
                )
        self.fields["instances"] = Lines(
            required=False, help_text="Ids, one on each line. Empty: all of them."
        )


@study_page(get=Role.RESEARCHER)
def progress(request: StudyRequest, study: Study) -> HttpResponse:
    general = study.links.filter(kind=Link.Kind.OPEN, group=None, revoked=False).order_by("-id")
    links = {
        job_id: recruiting.address(request, Link(code=code))
        for job_id, code in general.values_list("labelling_jobs", "code")
        if request.role.covers(Role.MANAGER)
    }
    counts = planning.attribute_progress(study)
    measures = quality.attribute_quality(study)
    context = {
        "jobs": [(job, done, links.get(job.pk)) for job, done in labelling.jobs_with_progress(study, counts)],
        "attributes": [
            (attribute, counts.get(attribute.pk), measured, _distribution(attribute, measured))
            for attribute, measured in measures
        ],
        "pending": any(measured and measured.pending for _, measured in measures),
    }
    return render(request, "console/labelling.html", context)


def _distribution(attribute: Attribute, measured: AttributeQuality | None) -> list[tuple[str, int, int]]:
    """Each value's name, how many instances have it, and how many have any."""
    groups = measured.distribution.values() if measured else ()
    counts = {
        value.name: sum(group.get(value.name, 0) for group in groups) for value in attribute.values.all()
    }
    return [(name, count, sum(counts.values())) for name, count in counts.items()]


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def edit_job(request: StudyRequest, study: Study, pk: int | None = None) -> HttpResponse:
    job = None if pk is None else get_object_or_404(study.labelling_jobs, pk=pk)
    if job and request.POST.get("do") == "remove":
        labelling.remove_job(job, request.user)
        return redirect("console:labelling", study.slug)
    form = JobForm(study, posted(request), job)
    if form.is_valid():
        with refusals_in(form):
            if job:
                labelling.change_job(job, request.user, **form.cleaned_data)
            else:
                labelling.create_job(study, request.user, **form.cleaned_data)
            messages.success(request, "The labelling job is saved.")
            return redirect("console:labelling", study.slug)
    note = (
        "" if "attributes" in form.fields else "The study has no attributes yet, so it gets the default ones."
    )
    context = {
        "form": form,
        "thing": "labelling job",
        "exists": bool(job),
        "note": note,
        "list": "console:labelling",
    }
    return render(request, "console/edit.html", context)


@study_page(get=Role.RESEARCHER)
def queue(request: StudyRequest, study: Study) -> HttpResponse:
    state = request.GET.get("state", "")
    state = state if state in QUEUES else Item.State.UNRESOLVED
    page = paginated(request, review.queue(study, state), 20)
    cases = [
        (case, list(case.votes.items()), {modality: media_url(case.item.instance.key, modality)})
        for case in review.cases(page)
        for modality in [case.item.attribute.modality]
    ]
    context = {"page": page, "cases": cases, "state": state, "queues": QUEUES}
    return render(request, "console/review.html", context)


@study_page(post=Role.MANAGER)
def settle(request: StudyRequest, study: Study, pk: int) -> HttpResponse:
    labelling.settle(review.get_item(study, pk), request.user, request.POST.get("value") or None)
    return back(request)


@study_page(get=Role.RESEARCHER)
def annotators(request: StudyRequest, study: Study) -> HttpResponse:
    page = paginated(request, labelling.annotators(study))
    records = quality.annotator_records(study, [rater.pk for rater in page])
    context = {
        "page": page,
        "rows": [(rater, records.get(rater.pk)) for rater in page],
        "pending": quality.stale_attributes().filter(study=study).exists(),
    }
    return render(request, "console/annotators.html", context)
