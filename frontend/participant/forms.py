"""What a participant declares on joining."""

from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from annotation import joining
from annotation.models import Link, Question

# Groups and options are stored without surrounding spaces, so none can be this.
WITHHELD = " "
_MOST_SHOWN_AT_ONCE = 8


class JoinForm(forms.Form):
    consent = forms.BooleanField(
        label=_("I have read the information above and agree to take part."),
        error_messages={"required": _("You can take part only if you consent.")},
    )
    adult = forms.BooleanField(
        label=_("I am an adult (18 or older)."),
        error_messages={"required": _("You can take part only if you are an adult.")},
    )

    def __init__(self, link: Link, data: Any = None) -> None:
        super().__init__(data, label_suffix="")
        names = [] if link.group else [group.name for group in joining.offered_groups[link.activity](link)]
        if names and names != ["all"]:
            choices = [
                *((name, capfirst(name)) for name in names),
                (WITHHELD, _("None of these, or prefer not to say")),
            ]
            self.fields["group"] = _choice(_("Which group do you belong to?"), choices, required=True)
        self._own = {f"question-{question.name}": question for question in link.study.questions.all()}
        self.fields |= {name: _own_question(question) for name, question in self._own.items()}

    @property
    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.base_fields]

    @property
    def confirmations(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    @property
    def in_no_group(self) -> bool:
        return "group" in self.fields and self.data.get("group") == WITHHELD

    @property
    def answers(self) -> dict[str, str]:
        return {question.name: self.cleaned_data[name].strip() for name, question in self._own.items()}


def _own_question(question: Question) -> forms.ChoiceField:
    choices = [(option, option) for option in question.options]
    withheld = [] if question.required else [(WITHHELD, _("Prefer not to say"))]
    return _choice(question.text, [*choices, *withheld], question.required)


def _choice(label: Any, choices: list[tuple[str, Any]], required: bool) -> forms.ChoiceField:
    as_list = len(choices) > _MOST_SHOWN_AT_ONCE
    return forms.ChoiceField(
        label=label,
        choices=[("", _("Choose…")), *choices] if as_list else choices,
        widget=forms.Select if as_list else forms.RadioSelect,
        required=required,
        error_messages=dict.fromkeys(("required", "invalid_choice"), _("Choose one of these.")),
    )
