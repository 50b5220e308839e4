"""Changes to a study's design and status, each with its entry in the audit log."""

from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from annotation import erasing, questions, studies
from annotation.errors import Refusal
from annotation.intake.study_file import write_study_file
from annotation.locking import locked
from annotation.models import Group, Study
from annotation.staff import audit
from annotation.staff.models import Membership, Role

_VERBS = {"open": "Opened", "paused": "Paused", "closed": "Closed"}


@transaction.atomic
def create_study(by: User, **fields: Any) -> Study:
    study = studies.create_study(**fields)
    Membership.objects.create(study=study, user=by, role=Role.OWNER)
    audit.record(study, by, "Created the study", "Attested that the people shown are adults, and the rights.")
    return study


def change_settings(study: Study, by: User, **fields: Any) -> None:
    with locked(study):
        if changed := studies.update_study(study, **fields):
            values = {name: getattr(study, name) for name in changed}
            audit.record(study, by, "Changed settings", audit.describe(values))


def set_status(study: Study, by: User, status: str, task: str = "") -> None:
    """Of the whole study, or of one task in all groups."""
    with audit.recording(study, by, f"{_VERBS.get(status)} {f'task {task}' if task else 'the study'}"):
        if task:
            studies.set_task_status(study, task, status)
        else:
            studies.set_status(study, status)


def add_group(study: Study, by: User, **fields: Any) -> Group:
    with audit.recording(study, by, "Added a group", audit.describe(fields)):
        return studies.add_group(study, **fields)


def change_group(group: Group, by: User, **fields: Any) -> None:
    with audit.recording(group.study, by, "Changed a group", f"{group.name}: {audit.describe(fields)}"):
        studies.update_group(group, **fields)


def remove_group(group: Group, by: User) -> None:
    with audit.recording(group.study, by, "Removed a group", group.name):
        studies.remove_group(group)


def set_questions(study: Study, by: User, given: list[dict[str, Any]]) -> None:
    names = ", ".join(question["name"] for question in given) or "none"
    with audit.recording(study, by, "Set the questions for participants", names):
        questions.set_questions(study, given)


def study_file(study: Study) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, "study.toml")}
    return HttpResponse(write_study_file(study), "application/toml; charset=utf-8", headers=headers)


def erase_study(study: Study, by: User, confirmation: str) -> None:
    """Its log goes with it, since that quotes its texts. The installation's log keeps one line."""
    if confirmation.strip() != study.slug:
        raise Refusal(f"Nothing was erased. To confirm, give the study's short name: {study.slug}")
    with locked(study):
        audit.record(None, by, "Erased a study", study.slug)
        erasing.erase_study(study)
