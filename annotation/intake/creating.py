"""Applying a study file: a new study, or additions to the one with its slug."""

from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path

from django.db import transaction

from annotation import studies
from annotation.erasing import erase_study
from annotation.errors import Refusal
from annotation.intake.adding import NOTHING_CHANGED, Outcome, check_staged, commit, group_names
from annotation.intake.listing import Listing
from annotation.intake.remaking import remake_media
from annotation.intake.sections import sections
from annotation.intake.sources import Reading, list_source
from annotation.intake.staging import stage
from annotation.intake.storing import scratch_folder
from annotation.intake.study_file import StudyFile, read_study_file
from annotation.jobs.kinds import Progress, no_progress
from annotation.locking import locked
from annotation.models import Study
from annotation.models.studies import Status
from annotation.readers.problems import refuse_any


def create_from_file(
    path: Path, progress: Progress = no_progress, *, skip_bad: bool = False
) -> tuple[Study, Outcome]:
    """Settings that the file leaves out keep their value, and a paused or closed study stays so."""
    file = read_study_file(path)
    planned = Study.objects.filter(slug=file.slug).first() or Study(slug=file.slug)
    is_new = planned.pk is None
    groups = list(
        dict.fromkeys([*([] if is_new else group_names(planned)), *(group["name"] for group in file.groups)])
    )
    problems = file.problems or ([] if is_new else _rehearse(file, path.name))
    for name, value in file.settings.items():
        setattr(planned, name, value)
    reading = Reading(groups or ["all"], study_folder=path.parent)
    with scratch_folder() as scratch, ExitStack() as on_failure:
        try:
            listing = list_source(file.instances, reading, scratch) if file.instances else Listing()
        except Refusal as refusal:
            raise Refusal(NOTHING_CHANGED, [*problems, refusal.message, *refusal.problems]) from refusal
        staged = stage(planned, reading.groups, listing, scratch, progress)
        if problems:
            refuse_any([*problems, *staged.problems], NOTHING_CHANGED)
        if file.instances:
            check_staged(staged, skip_bad)
        if is_new:
            # Files are stored under the study's number, so it exists a moment before its instances.
            study = studies.create_study(slug=file.slug, groups=reading.groups, **file.settings)
            on_failure.callback(erase_study, study)
        else:
            study = studies.get_study(file.slug)
        changed: list[str] = []
        outcome = commit(
            study,
            staged,
            progress,
            lambda: changed.extend(_configure(study, file)),
            partial(_finish, study, file),
        )
        on_failure.pop_all()
    notes = [f"Settings changed: {', '.join(changed)}."] if changed else []
    if study.media_outdated:
        notes += remake_media(study, progress)
    return study, replace(outcome, notes=[*notes, *outcome.notes])


def _rehearse(file: StudyFile, name: str) -> list[str]:
    """Try the settings and undo them, so that locked ones are reported along with all else."""
    study = studies.get_study(file.slug)
    try:
        with locked(study):
            _configure(study, file)
            transaction.set_rollback(True)
    except Refusal as refusal:
        return [f"{name}: {refusal.message} {problem}".strip() for problem in refusal.problems or [""]]
    return []


def _configure(study: Study, file: StudyFile) -> list[str]:
    changed = studies.update_study(study, **file.settings)
    existing = {group.name.casefold(): group for group in study.groups.all()}
    for fields in file.groups:
        if group := existing.get(fields["name"].casefold()):
            studies.update_group(group, **fields)
        else:
            studies.add_group(study, **fields)
    if file.groups and "all" not in {fields["name"].casefold() for fields in file.groups}:
        # The default group gives way to named ones, unless it is in use.
        study.groups.filter(name="all", raters=None, instances=None).exclude(
            pools__scores_imported=True
        ).delete()
    return changed


def _finish(study: Study, file: StudyFile) -> None:
    for key, value in file.sections.items():
        sections()[key].apply(study, value)
    if study.status == Status.DRAFT and study.instances.exists():
        studies.set_status(study, Status.OPEN)
