"""The page that takes in judgments gathered elsewhere."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.labelling.items import attributes_of
from annotation.models import Study
from annotation.readers import limits
from annotation.staff.models import Role
from annotation.tasks import TASK_NAMES
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import posted, refusals_in
from frontend.staff import importing


class ImportForm(forms.Form):
    kind = forms.ChoiceField(
        label="The file holds", choices=[(kind, kind.capitalize()) for kind in importing.KINDS]
    )
    file = forms.FileField(help_text=f"CSV, Excel or PrefLib, up to {importing.SENT_BYTES // limits.MB} MB.")
    group = forms.ChoiceField(required=False, help_text="For rankings and scores.")
    task = forms.ChoiceField(required=False, help_text="For rankings and scores.")
    attribute = forms.ChoiceField(required=False, help_text="For labels.")

    def __init__(self, study: Study, *arguments: Any) -> None:
        super().__init__(*arguments)
        offered = {
            "group": {group.name: group.name for group in study.groups.all()},
            "task": {task: TASK_NAMES[task] for task in study.pools.values_list("task", flat=True)},
            "attribute": {attribute.name: attribute.name for attribute in attributes_of(study)},
        }
        for name, choices in offered.items():
            self.fields[name].choices = {"": "As the file says"} | choices  # type: ignore[attr-defined]


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def page(request: StudyRequest, study: Study) -> HttpResponse:
    form = ImportForm(study, posted(request), request.FILES or None)
    if form.is_valid():
        with refusals_in(form):
            messages.success(request, importing.import_sent(study, request.user, **form.cleaned_data))
            return redirect("console:import", study.slug)
    return render(request, "console/import.html", {"form": form})
