"""How an app adds its own key to the study file: `SECTIONS = [Section(…)]` in its `study_sections.py`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from django.apps import apps
from django.core.exceptions import ValidationError
from django.db import models
from django.utils.module_loading import module_has_submodule

from annotation.models import Study
from annotation.readers.problems import suggest
from annotation.readers.text import tidy
from annotation.studies import SETTINGS


@dataclass(frozen=True)
class Section:
    """One top-level key of the study file.

    `read(value, folder)` checks the TOML value, whose paths start at `folder`, and does any slow work.
    `apply(study, what_read_returned)` runs in the transaction that adds the instances, after them, and
    again each time the file is applied. Either may raise `Refusal`, and then nothing changes. Neither is
    called if the file lacks the key. `write(study)` gives the value to write, or None for none.
    """

    key: str
    read: Callable[[Any, Path], Any]
    apply: Callable[[Study, Any], None]
    write: Callable[[Study], Any]


@cache
def sections() -> dict[str, Section]:
    """In the order of the installed apps, and within each as it lists them."""
    return {
        section.key: section
        for app in apps.get_app_configs()
        if app.module and module_has_submodule(app.module, "study_sections")
        for section in import_module(f"{app.name}.study_sections").SECTIONS
    }


def unknown_keys(table: Mapping[str, Any], known: Collection[str]) -> list[str]:
    return [
        f"“{key}” is a setting of the study, so put it above the first [heading]."
        if key in ("slug", *SETTINGS)
        else f"“{key}” is not a known key.{suggest(key, known)}"
        for key in table
        if key not in known
    ]


def read_fields(
    model: type[models.Model], names: Collection[str], table: Mapping[str, Any], problems: list[str]
) -> dict[str, Any]:
    """Those of `names` that the table gives and that suit the model's fields; the rest go to `problems`."""
    values = {}
    for field in model._meta.fields:
        if field.name not in names or field.name not in table:
            continue
        value = table[field.name]
        kinds, wanted = _toml_types(field)
        if type(value) not in kinds or value != value or "\0" in str(value):  # TOML has nan.
            problems.append(f"{field.name} must be {wanted}, not {value!r:.60}.")
            continue
        try:
            values[field.name] = field.clean(_spelt(field, value), None)
        except ValidationError as error:
            choices = f" Choose from: {', '.join(str(key) for key, _ in field.flatchoices)}."
            problems.append(f"{field.name}: {' '.join(error.messages)}{choices if field.choices else ''}")
    return values


def _spelt(field: "models.Field[Any, Any]", value: Any) -> Any:
    """Names must match those in tables, and choices are in lower case. Wording stays as it was typed."""
    if not isinstance(value, str):
        return value
    if field.choices:
        return value.strip().lower()
    return tidy(value) if field.name == "name" else value.strip()


def _toml_types(field: "models.Field[Any, Any]") -> tuple[tuple[type, ...], str]:
    if isinstance(field, models.BooleanField):
        return (bool,), "true or false, without quotes"
    if isinstance(field, models.IntegerField):
        return (int,), "a whole number, without quotes"
    if isinstance(field, models.FloatField):
        return (int, float), "a number, without quotes"
    if isinstance(field, models.JSONField):
        return (list,), "a list in square brackets"
    return (str,), "text in quotes"
