"""Creating a study and changing its settings, groups and status."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet

from annotation import pools
from annotation.coverage import batch_leases
from annotation.errors import Conflict, Missing, Refusal
from annotation.locking import locked
from annotation.models import Batch, Group, Link, Study
from annotation.models.studies import Status
from annotation.tasks import TASKS
from annotation.validation import check_fields

SETTINGS = (
    "title",
    "question",
    "instructions",
    "consent",
    "ethics_contact",
    "debrief",
    "language",
    "tasks",
    "batch_size",
    "raters_per_instance",
    "batches_per_rater",
    "one_task_per_rater",
    "check_every",
    "lease_minutes",
    "voice_seconds",
    "level_loudness",
    "crop_faces",
    "mask_faces",
    "tau",
    "trial",
    "adults_with_rights",
)
_MEDIA_SETTINGS = ("voice_seconds", "level_loudness", "crop_faces", "mask_faces")


def get_study(slug: str) -> Study:
    study = Study.objects.filter(slug=slug).first()
    if study is None:
        known = ", ".join(Study.objects.order_by("slug").values_list("slug", flat=True)[:20]) or "none yet"
        raise Missing(f"There is no study {slug!r} in this installation. Its studies: {known}.")
    return study


def create_study(*, slug: str, groups: Sequence[str] = ("all",), **fields: Any) -> Study:
    """A draft with its groups and one link, and no instances yet."""
    study = Study(slug=slug, **fields)
    check_study(study)
    with transaction.atomic():
        study.save()
        for name in groups or ("all",):
            add_group(study, name)
        Link.objects.create(study=study)
    return study


def check_study(study: Study) -> None:
    check_fields(study, "The study's settings are not valid.")
    if not isinstance(study.tasks, list) or not all(task in list(TASKS) for task in study.tasks):
        raise Refusal(f"tasks must be a list of some of {', '.join(TASKS)}.")
    study.tasks = [task for task in TASKS if task in study.tasks]
    if not study.adults_with_rights:
        raise Refusal(
            "Confirm that the people shown are adults and that you may use the material (adults_with_rights)."
        )


def locked_settings(study: Study) -> dict[str, str]:
    """The settings that can no longer change, each with the reason."""
    reasons: dict[str, str] = {}
    if study.raters.exclude(active_at=None).exists() or _batches(study).filter(state="answered").exists():
        reasons |= dict.fromkeys(
            ("question", "batch_size", "one_task_per_rater", *_MEDIA_SETTINGS),
            "it would change the meaning of stored answers",
        )
    if study.raters.exists() or study.generated:
        reasons["trial"] = "real and simulated raters must never mix"
    return reasons


def update_study(study: Study, **fields: Any) -> list[str]:
    """Change settings, all or none, and return the names of those that differ."""
    if unknown := set(fields) - set(SETTINGS):
        raise Refusal(f"Not a setting: {', '.join(sorted(unknown))}.")
    with locked(study):
        study.refresh_from_db()
        draft = Study.objects.get(pk=study.pk)
        for name, value in fields.items():
            setattr(draft, name, value)
        check_study(draft)
        changed = [name for name in fields if getattr(draft, name) != getattr(study, name)]
        _check_unlocked(draft, changed, locked_settings(study))
        draft.media_outdated |= bool(set(changed) & set(_MEDIA_SETTINGS)) and study.instances.exists()
        draft.save(update_fields=[*changed, "media_outdated"])
        study.refresh_from_db()
        if "tasks" in changed:
            pools.sync_pools(study)
        if "tau" in changed:
            study.pools.update(revision=F("revision") + 1)
    return changed


def _check_unlocked(draft: Study, changed: list[str], reasons: dict[str, str]) -> None:
    problems = [f"{name}: {reasons[name]}." for name in changed if name in reasons]
    if "tasks" in changed:
        dropped = draft.pools.exclude(task__in=draft.tasks or TASKS).exclude(batches=None)
        for task in sorted(set(dropped.values_list("task", flat=True))):
            problems.append(f"tasks: raters have worked on {task}. Close that task instead.")
    if problems:
        raise Conflict("Some settings can no longer change.", problems)


def add_group(study: Study, name: str, **fields: Any) -> Group:
    with locked(study):
        group = Group(study=study, **fields)
        _save_group(group, name)
        pools.sync_pools(study)
    return group


def update_group(group: Group, **fields: Any) -> None:
    """Change a group's caps, or its name while nobody has declared it."""
    with locked(group.study):
        name = fields.pop("name", group.name)
        if name != group.name and group.raters.exists():
            raise Conflict(f"Raters have declared the group {group.name!r}, so it must keep its name.")
        for field, value in fields.items():
            setattr(group, field, value)
        _save_group(group, name)


def _save_group(group: Group, name: str) -> None:
    group.name = name.strip()
    others = group.study.groups.exclude(pk=group.pk).values_list("name", flat=True)
    if group.name.casefold() in {other.casefold() for other in others}:
        raise Conflict(f"The study already has a group {group.name!r}.")
    check_fields(group, f"The group {group.name!r} is not valid.")
    group.save()


def remove_group(group: Group) -> None:
    with locked(group.study):
        if group.raters.exists() or group.instances.exists():
            raise Conflict(f"The group {group.name!r} has raters or instances, so it cannot be removed.")
        if group.study.groups.count() == 1:
            raise Conflict("A study needs at least one group.")
        group.delete()


def set_status(study: Study, status: str) -> None:
    _check_status(status)
    with locked(study):
        if status == Status.OPEN and not study.instances.exists():
            raise Conflict("Add instances before you open the study.")
        study.status = status
        study.save(update_fields=["status"])
        if status == Status.CLOSED:
            batch_leases.release(_batches(study))


def set_task_status(study: Study, task: str, status: str) -> None:
    _check_status(status)
    with locked(study):
        if not study.pools.filter(task=task).update(status=status):
            raise Missing(f"The study has no task {task!r}.")
        if status != Status.OPEN:
            batch_leases.release(_batches(study).filter(pool__task=task))


def _check_status(status: str) -> None:
    if status not in (Status.OPEN, Status.PAUSED, Status.CLOSED):
        raise Refusal("The status must be open, paused or closed.")


def _batches(study: Study) -> QuerySet[Batch]:
    return Batch.objects.filter(pool__study=study)


def join_link(study: Study) -> Link:
    """The study's general link for ranking; a new one if the last was revoked."""
    general = study.links.filter(kind=Link.Kind.OPEN, activity=Link.Activity.RANK, group=None, revoked=False)
    return general.first() or Link.objects.create(study=study)
