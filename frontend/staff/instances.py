"""Listing, adding and erasing instances."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from annotation import erasing
from annotation.api.media import media_url
from annotation.models import Instance, Study
from annotation.staff import audit
from annotation.uploads import receiving
from annotation.uploads.models import Upload


def listing(study: Study, search: str = "") -> QuerySet[Instance]:
    instances = study.instances.select_related("group").prefetch_related("stimuli").order_by("name")
    if search:
        return instances.filter(Q(name__icontains=search) | Q(group__name__iexact=search) | Q(key=search))
    return instances


def media_of(instance: Instance) -> dict[str, str]:
    return {
        stimulus.modality: media_url(instance.key, stimulus.modality) for stimulus in instance.stimuli.all()
    }


def start_import(upload: Upload, by: User, skip_bad: bool) -> None:
    detail = f"Upload {upload.pk}" + (", leaving out what is refused" if skip_bad else "")
    with audit.recording(upload.study, by, "Started importing files", detail):
        receiving.start_import(upload, skip_bad)


def erase(instance: Instance, by: User) -> None:
    """The log names it by its key, since its id may be a person's name."""
    with audit.recording(instance.study, by, "Erased an instance", instance.key):
        receiving.forget(instance)
        erasing.erase_instance(instance)
