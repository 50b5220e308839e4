"""What a participant declares on joining."""

from typing import Any

from django import forms
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from annotation.models import Link

# Group names are stored without surrounding spaces, so none can be this.
NO_GROUP = " "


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
        names = [] if link.group else [group.name for group in link.study.groups.all()]
        if names and names != ["all"]:
            self.fields["group"] = forms.ChoiceField(
                label=_("Which group do you belong to?"),
                choices=[
                    *((name, capfirst(name)) for name in names),
                    (NO_GROUP, _("None of these, or prefer not to say")),
                ],
                widget=forms.RadioSelect,
                error_messages=dict.fromkeys(("required", "invalid_choice"), _("Choose one of these.")),
            )

    @property
    def questions(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self.base_fields]

    @property
    def confirmations(self) -> list[forms.BoundField]:
        return [self[name] for name in self.base_fields]

    @property
    def in_no_group(self) -> bool:
        return self.data.get("group") == NO_GROUP
