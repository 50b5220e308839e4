"""Rater groups, and the study's own questions to participants."""

from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from annotation import questions
from annotation.errors import Refusal
from annotation.models import Group, Study
from annotation.staff.models import Role
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import Lines, posted, refusals_in
from frontend.staff import designing

_GROUP_LABELS = {"max_raters": "Raters, at most", "batches_per_rater": "Batches per rater, at most"}


class GroupForm(forms.Form):
    def __init__(self, data: Any, group: Group | None) -> None:
        super().__init__(data, initial=forms.model_to_dict(group) if group else None)
        self.fields.update(forms.fields_for_model(Group, ["name", *_GROUP_LABELS], labels=_GROUP_LABELS))
        self.fields["name"].help_text = "Participants choose among these names."


class QuestionForm(forms.Form):
    text = forms.CharField(label="Question", max_length=300, help_text="Such as: How old are you?")
    name = forms.SlugField(label="Column in the export", max_length=40, help_text="Such as: age_band")
    options = Lines(help_text="One on each line.")
    required = forms.BooleanField(label="Participants must answer it", required=False)


@study_page(get=Role.MANAGER)
def listing(request: StudyRequest, study: Study) -> HttpResponse:
    members = dict(study.instances.values_list("group").annotate(Count("id")))
    groups = study.groups.annotate(joined=Count("raters")).order_by("id")
    context = {
        "groups": [(group, members.get(group.pk, 0)) for group in groups],
        "stray_all": len(groups) > 1 and any(group.name == "all" for group in groups),
        "shared": members.get(None, 0),
        "questions": questions.described(study),
    }
    return render(request, "console/groups.html", context)


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def edit_group(request: StudyRequest, study: Study, pk: int | None = None) -> HttpResponse:
    group = None if pk is None else get_object_or_404(study.groups, pk=pk)
    if group and request.POST.get("do") == "remove":
        designing.remove_group(group, request.user)
        return _saved(request, study)
    form = GroupForm(posted(request), group)
    if form.is_valid():
        with refusals_in(form):
            if group:
                designing.change_group(group, request.user, **form.cleaned_data)
            else:
                designing.add_group(study, request.user, **form.cleaned_data)
            return _saved(request, study)
    return _editor(request, form, "group", bool(group))


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def edit_question(request: StudyRequest, study: Study, name: str | None = None) -> HttpResponse:
    asked = questions.described(study)
    names = [question["name"] for question in asked]
    if name is not None and name not in names:
        raise Http404
    at = len(asked) if name is None else names.index(name)
    before, after = asked[:at], asked[at + 1 :]
    if request.POST.get("do") == "remove":
        designing.set_questions(study, request.user, before + after)
        return _saved(request, study)
    form = QuestionForm(posted(request), initial=asked[at] if name else None)
    if form.is_valid():
        with refusals_in(form):
            if form.cleaned_data["name"] in set(names) - {name}:
                raise Refusal("Another question has that column.")
            designing.set_questions(study, request.user, [*before, form.cleaned_data, *after])
            return _saved(request, study)
    return _editor(request, form, "question", bool(name))


def _editor(request: StudyRequest, form: forms.Form, thing: str, exists: bool) -> HttpResponse:
    context = {"form": form, "thing": thing, "exists": exists, "list": "console:groups"}
    return render(request, "console/edit.html", context)


def _saved(request: StudyRequest, study: Study) -> HttpResponse:
    messages.success(request, "The change is saved.")
    return redirect("console:groups", study.slug)
