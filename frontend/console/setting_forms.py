"""The forms for a new study and for its settings. Limits come from the model, and locks from the domain."""

from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.text import slugify

from annotation import studies, wording
from annotation.models import Study
from annotation.tasks import TASK_NAMES
from annotation.tokens import digest

# Section, then setting, label and help.
SETTINGS = {
    "What participants read": {
        "title": ("Title", ""),
        "language": ("Language of the pages", "Your own texts are shown as you write them."),
        "question": ("Question", "Asked above every batch."),
        "instructions": ("Instructions", "Shown before the first batch, with how to use the page."),
        "consent": (
            "Consent text",
            "Empty: the standard text. Each rater's record keeps the wording that they agreed to.",
        ),
        "ethics_contact": ("Ethics contact", "Whom participants can ask, and your approval number."),
        "debrief": ("Debrief", "Shown when they finish."),
    },
    "Design": {
        "tasks": ("Tasks", "With none ticked, all that the media allow are run."),
        "batch_size": ("Instances per batch (k)", "Ten fit a laptop's screen."),
        "raters_per_instance": ("Raters per instance", "The quota for each task and group."),
        "batches_per_rater": ("Batches per rater, at most", "Empty: no cap."),
        "check_every": ("Attention check every … batches", "Empty: no checks."),
        "one_task_per_rater": ("Give each rater one task only", "Nobody then recalls a face from a voice."),
    },
    "Media": {
        "voice_seconds": ("Seconds of each voice", ""),
        "level_loudness": (
            "Bring all voices to equal loudness",
            "Loudness sways listeners. Leave it unlevelled only if it is part of what you study.",
        ),
        "crop_faces": ("Crop face pictures to the detected face", ""),
        "mask_faces": ("Hide the face in the dressing-only task", ""),
    },
    "Advanced": {
        "lease_minutes": ("Minutes that a batch is held", "After that, others may be given its instances."),
        "tau": ("The Ranking SVM's τ", "Empty: chosen from the data."),
        "trial": ("This is a trial", "Only a trial can hold simulated raters."),
    },
}
_WORDING = {name: words for section in SETTINGS.values() for name, words in section.items()}


class SettingsForm(forms.Form):
    def __init__(self, study: Study, data: Any) -> None:
        super().__init__(data, initial={name: getattr(study, name) for name in _WORDING})
        self.fields.update(forms.fields_for_model(Study, list(_WORDING)))
        self.fields["tasks"] = forms.MultipleChoiceField(
            choices=TASK_NAMES, required=False, widget=forms.CheckboxSelectMultiple
        )
        self.fields["language"] = forms.ChoiceField(
            choices=[
                ("", "As each participant's browser asks"),
                *Study._meta.get_field("language").flatchoices,
            ],
            required=False,
        )
        locks = studies.locked_settings(study)
        for name, field in self.fields.items():
            field.label, field.help_text = _WORDING[name]
            if name in locks:
                field.disabled, field.help_text = True, f"Locked: {locks[name]}."
            if isinstance(field.widget, forms.Textarea):
                field.widget.attrs["rows"] = 9 if name == "consent" else 3
        self.fields["seen"] = forms.CharField(
            initial=" ".join(_fingerprint(*each) for each in self.initial.items()),
            required=False,
            widget=forms.HiddenInput,
        )
        self.fields["question"].widget.attrs["placeholder"] = wording.question(study)
        self.fields["consent"].widget.attrs["placeholder"] = wording.consent_text(study)

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        for heading, names in SETTINGS.items():
            yield heading, [self[name] for name in names]

    def settings(self) -> dict[str, Any]:
        """Only those that this person changed, so that a page left open undoes no colleague's change."""
        # Browsers send line ends as CRLF, which would make an untouched text a new wording.
        given = {
            name: value.replace("\r\n", "\n") if isinstance(value, str) else value
            for name, value in self.cleaned_data.items()
        }
        seen = given.pop("seen").split()
        return {name: value for name, value in given.items() if _fingerprint(name, value) not in seen}


def _fingerprint(name: str, value: Any) -> str:
    return digest(repr((name, value)))[:12]


class NewStudyForm(forms.Form):
    title = forms.CharField(max_length=200, help_text="Participants see it.")
    question = forms.CharField(
        max_length=300, required=False, widget=forms.TextInput({"placeholder": wording.question(Study())})
    )
    groups = forms.CharField(
        label="Rater groups",
        required=False,
        help_text="Optional. Backgrounds to score apart, with commas between, such as: eastern, western",
    )
    slug = forms.SlugField(
        label="Short name",
        max_length=60,
        required=False,
        help_text="Optional. Used in addresses and commands; by default made from the title.",
    )
    adults_with_rights = forms.BooleanField(label="The people shown are adults, and we may use this material")

    def clean_groups(self) -> list[str]:
        names = self.cleaned_data["groups"].replace("，", ",").split(",")
        return [name.strip() for name in names if name.strip()]

    def clean_slug(self) -> str:
        if given := self.cleaned_data["slug"]:
            return str(given)
        stem = slugify(self.cleaned_data.get("title", ""))[:50].strip("-") or "study"
        taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
        options = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2)))
        return next(slug for slug in options if slug not in taken)
