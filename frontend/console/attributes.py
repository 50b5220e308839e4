"""The attributes that annotators are asked about, with their examples and gold questions."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from annotation.errors import Refusal
from annotation.labelling import examples, items, review, schema
from annotation.labelling.models import Attribute
from annotation.locking import locked
from annotation.models import Study
from annotation.staff.models import Role
from frontend.console.access import StudyRequest, study_page
from frontend.console.forms import Lines, refusals_in
from frontend.staff import labelling

_LABELS = {"ordered": "The values are ordered", "extra_annotators": "Further annotators", "modality": "About"}
_MEANING = ("modality", "question", "ordered", "values")


def _pairs(lines: list[str], signs: Sequence[str] = (" = ", "\t")) -> list[tuple[str, str]]:
    """Each line split at the first of `signs` that it has. Tabs come from a spreadsheet's columns."""
    split = (line.partition(next((sign for sign in signs if sign in line), signs[0])) for line in lines)
    return [(left.strip(), right.strip()) for left, _, right in split]


class AttributeForm(forms.Form):
    field_order = ["name", "modality", "question", "values", "ordered", "annotators", "extra_annotators"]

    values = Lines(
        help_text="One on each line. To show annotators other words, write: short = Above the knee"
    )

    def __init__(self, request: StudyRequest, attribute: Attribute | None) -> None:
        sent = request.method == "POST"
        super().__init__(request.POST if sent else None, request.FILES if sent else None)
        self.fields.update(forms.fields_for_model(Attribute, schema.FIELDS, labels=_LABELS))
        self.order_fields(self.field_order)
        self.earlier = list(attribute.values.all()) if attribute else []
        if attribute is None:
            return
        self.initial = schema.describe(attribute) | {
            "values": "\n".join(f"{value.name} = {value.text}".removesuffix(" = ") for value in self.earlier),
            "gold": [f"{name} = {value}" for name, value in review.gold_of(attribute).items()],
        }
        self.fields["name"].disabled = True
        for name in _MEANING if schema.is_locked(attribute) else ():
            self.fields[name].disabled, self.fields[name].help_text = True, "Locked: it has labels."
        for value in self.earlier:
            self.fields[f"example_{value.pk}"] = forms.FileField(
                label=f"Example of “{value.name}”", required=False, help_text="A picture or a sound."
            )
            if value.example:
                label = f"Remove {value.example_source}"
                self.fields[f"remove_{value.pk}"] = forms.BooleanField(label=label, required=False)
        self.fields["gold"] = Lines(
            label="Gold questions",
            required=False,
            help_text="Optional. Instances whose value you know, mixed in to check annotators. One on each "
            f"line, such as: 007 = {self.earlier[0].name}",
        )

    def gold(self) -> dict[str, str]:
        return dict(_pairs(self.cleaned_data.get("gold", []), (" = ", "\t", "=")))

    def described(self) -> dict[str, Any]:
        given = self.cleaned_data
        values: list[dict[str, Any]] = [
            {"name": name, "text": text} for name, text in _pairs(given["values"])
        ]
        named = {value["name"]: value for value in values}
        for old in (old for old in self.earlier if old.name in named):
            if file := given[f"example_{old.pk}"]:
                named[old.name]["example"] = labelling.example_from(file.name, file, file.size)
            elif given.get(f"remove_{old.pk}"):
                named[old.name]["example"] = None
        return {name: given[name] for name in schema.FIELDS} | {"values": values}


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def listing(request: StudyRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        added = labelling.add_defaults(study, request.user)
        messages.info(request, f"Default attributes added: {len(added)}. They are those that suit the media.")
        return redirect("console:attributes", study.slug)
    attributes = [
        (
            each,
            [(value, examples.example_url(value), examples.is_sound(value)) for value in each.values.all()],
        )
        for each in items.attributes_of(study).prefetch_related("values")
    ]
    return render(request, "console/attributes.html", {"attributes": attributes})


@study_page(get=Role.MANAGER, post=Role.MANAGER)
def edit(request: StudyRequest, study: Study, name: str | None = None) -> HttpResponse:
    attribute = None if name is None else schema.get_attribute(study, name)
    if attribute and request.POST.get("do") == "remove":
        labelling.remove_attribute(attribute, request.user)
        return redirect("console:attributes", study.slug)
    form = AttributeForm(request, attribute)
    if form.is_valid():
        with refusals_in(form):
            described = form.described()
            if attribute is None and study.attributes.filter(name=described["name"]).exists():
                raise Refusal("The study already has an attribute of that name.")
            with locked(study):
                saved = labelling.save_attribute(study, request.user, described)
                labelling.set_gold(saved, request.user, form.gold())
            messages.success(request, f"The attribute “{saved.name}” is saved.")
            return redirect("console:attributes", study.slug)
    context = {"form": form, "thing": "attribute", "exists": bool(attribute), "list": "console:attributes"}
    return render(request, "console/edit.html", context)
