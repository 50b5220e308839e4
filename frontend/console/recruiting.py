"""The links by which participants come."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from annotation import links
from annotation.errors import Missing
from annotation.labelling.models import LabellingJob
from annotation.models import Group, Link, Study
from annotation.staff.models import Role
from frontend.console.access import StudyRequest, back, study_page
from frontend.console.forms import paginated, posted, refusals_in
from frontend.staff import recruiting
from frontend.staff.addresses import only_local

CODES = ("completion_code", "screen_out_code", "no_work_code")
FIELDS: dict[str, tuple[str, ...]] = {
    Link.Kind.OPEN: ("name", "completion_code"),
    Link.Kind.INVITATION: ("name", "completion_code"),
    Link.Kind.PROLIFIC: ("name", *CODES),
    Link.Kind.SONA: ("name", "credit_url"),
}
LABELS = {
    "screen_out_code": "Screen-out code",
    "no_work_code": "No-work code",
    "credit_url": "Completion URL",
}


class ByName(forms.ModelChoiceField):  # type: ignore[type-arg]
    def label_from_instance(self, obj: Group | LabellingJob) -> str:
        return obj.name if isinstance(obj, Group) else f"Labelling: {obj.name}"


class LinkForm(forms.Form):
    def __init__(self, kind: str, data: Any, link: Link | None = None) -> None:
        super().__init__(data, initial=forms.model_to_dict(link) if link else None)
        self.fields.update(forms.fields_for_model(Link, FIELDS[kind], labels=LABELS))
        self.fields["name"].help_text = "Optional. Only staff see it."
        for name in {Link.Kind.PROLIFIC: CODES[:2], Link.Kind.SONA: ("credit_url",)}.get(Link.Kind(kind), ()):
            self.fields[name].required = True


class NewLinkForm(LinkForm):
    def __init__(self, study: Study, kind: str, data: Any) -> None:
        super().__init__(kind, data)
        if study.labelling_jobs.exists():
            self.fields["job"] = ByName(
                study.labelling_jobs.all(), label="Work", empty_label="Ranking", required=False
            )
        if study.groups.count() > 1:
            self.fields["group"] = ByName(
                study.groups.all(), empty_label="Participants declare their own", required=False
            )
        if kind == Link.Kind.INVITATION:
            self.fields["count"] = forms.IntegerField(
                label="How many", min_value=1, max_value=links.MAX_INVITATIONS, initial=20
            )


@study_page(get=Role.MANAGER)
def listing(request: StudyRequest, study: Study) -> HttpResponse:
    inviting = request.GET.get("view") == "invitations"
    every = recruiting.listing(study)
    page = paginated(request, (every.filter if inviting else every.exclude)(kind=Link.Kind.INVITATION))
    context = {
        "page": page,
        "rows": [(link, recruiting.address(request, link), recruiting.state_of(link)) for link in page],
        "inviting": inviting,
        "only_local": only_local(request),
    }
    return render(request, "console/recruit.html", context)


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def new(request: StudyRequest, study: Study) -> HttpResponse:
    kind = request.GET.get("kind", Link.Kind.OPEN)
    if kind not in FIELDS:
        raise Missing("There is no such kind of link.")
    form = NewLinkForm(study, kind, posted(request))
    if form.is_valid():
        with refusals_in(form):
            made = recruiting.create(study, request.user, kind=kind, **form.cleaned_data)
            if len(made) == 1:
                return redirect("console:link", study.slug, made[0].code)
            messages.success(request, f"{len(made):,} invitations are ready.")
            return redirect(reverse("console:recruit", args=[study.slug], query={"view": "invitations"}))
    return render(request, "console/new_link.html", {"form": form, "kind": Link.Kind(kind)})


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def detail(request: StudyRequest, study: Study, code: str) -> HttpResponse:
    link = get_object_or_404(recruiting.listing(study), code=code)
    if request.POST.get("do") == "revoke":
        recruiting.revoke(link, request.user)
        messages.success(request, "Nobody new can join by that link. Those who already have can go on.")
        return back(request)
    form = LinkForm(link.kind, posted(request), link)
    if form.is_valid():
        with refusals_in(form):
            recruiting.change(link, request.user, **form.cleaned_data)
            messages.success(request, "The link is saved.")
            return redirect("console:link", study.slug, code)
    context = {
        "link": link,
        "kind": link.kind,
        "form": form,
        "address": recruiting.address(request, link),
        "state": recruiting.state_of(link),
        "only_local": only_local(request),
    }
    return render(request, "console/link.html", context)


@study_page(get=Role.MANAGER)
def qr_code(request: StudyRequest, study: Study, code: str) -> HttpResponse:
    return recruiting.qr_code(request, get_object_or_404(study.links, code=code))


@study_page(get=Role.MANAGER)
def invitations_file(request: StudyRequest, study: Study) -> HttpResponse:
    return recruiting.invitations_file(request, study)
