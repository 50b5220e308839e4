"""A value's example: a drawing of ours, or the study's own picture or sound."""

import hashlib
from dataclasses import dataclass
from functools import partial

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction
from django.templatetags.static import static
from django.urls import reverse

from annotation.labelling.models import Value
from annotation.models import Study


@dataclass(frozen=True)
class Example:
    """A file as `annotation.labelling.example_files.read_example` prepared it."""

    data: bytes
    suffix: str
    source: str


def example_url(value: Value) -> str | None:
    if value.example:
        return reverse("label-example", args=[value.pk])
    return static(f"labelling/{value.drawing}.svg") if value.drawing else None


def is_sound(value: Value) -> bool:
    return value.example.endswith(".mp3")


def store(study: Study, value: Value, example: Example | None) -> None:
    """Give the value this example, or with None take its own file away. The caller saves it."""
    value.example = value.example_source = ""
    if example:
        name = f"{study.pk}/examples/{hashlib.sha256(example.data).hexdigest()[:32]}{example.suffix}"
        value.example, value.example_source = name, example.source
        transaction.on_commit(partial(_write, name, example.data))


def _write(name: str, data: bytes) -> None:
    if not default_storage.exists(name):
        default_storage.save(name, ContentFile(data))


def files_of(study: Study) -> set[str]:
    return set(Value.objects.filter(attribute__study=study).values_list("example", flat=True)) - {""}


def delete_unused(study: Study, earlier: set[str]) -> None:
    for name in earlier - files_of(study):
        transaction.on_commit(partial(default_storage.delete, name))
