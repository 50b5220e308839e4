"""Adding instances to a study: all of them or none, and no transaction while media is converted."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from annotation import pools
from annotation.errors import Conflict, Refusal
from annotation.intake.converting import in_parallel, treatment_of
from annotation.intake.listing import name_some
from annotation.intake.sources import Reading, list_source
from annotation.intake.staging import NewFile, Staged, stage
from annotation.intake.storing import scratch_folder, storing
from annotation.jobs.kinds import Progress, no_progress
from annotation.locking import locked
from annotation.models import Instance, Stimulus, Study
from annotation.readers.problems import refuse_any
from annotation.tasks import MODALITIES, TASKS

NOTHING_CHANGED = "Nothing was changed. Mend these and try again:"


@dataclass(frozen=True)
class Outcome:
    """Counts of instances: new ones, those that gained a file, and those that the study already had."""

    added: int
    extended: int
    unchanged: int
    refused: list[str]
    notes: list[str]

    def __str__(self) -> str:
        parts = [f"{self.added:,} instance{'' if self.added == 1 else 's'} added"]
        parts += [f"{self.extended:,} given new files"] if self.extended else []
        parts += [f"{self.unchanged:,} already there"] if self.unchanged else []
        left_out = "1 row or file" if len(self.refused) == 1 else f"{len(self.refused):,} rows or files"
        parts += [f"{left_out} left out"] if self.refused else []
        return ", ".join(parts) + "."


def add_instances(
    study: Study,
    source: Path,
    progress: Progress = no_progress,
    *,
    confined: bool = False,
    skip_bad: bool = False,
    pictures_as: str = "face",
) -> Outcome:
    """Add what is new in a manifest, a folder or a zip. `confined` is for uploads; see `Reading`."""
    study.refresh_from_db()
    groups = group_names(study)
    with scratch_folder() as scratch:
        listing = list_source(source, Reading(groups, confined, pictures_as), scratch)
        staged = stage(study, groups, listing, scratch, progress)
        check_staged(staged, skip_bad)
        return commit(study, staged, progress)


def group_names(study: Study) -> list[str]:
    return list(study.groups.values_list("name", flat=True))


def check_staged(staged: Staged, skip_bad: bool) -> None:
    if not skip_bad or not staged.entries:
        refuse_any(staged.problems, NOTHING_CHANGED)
    if not staged.entries:
        raise Refusal(
            "No instances were found: no pictures, no sound files and no manifest rows.", staged.notes
        )


def commit(
    study: Study,
    staged: Staged,
    progress: Progress,
    before: Callable[[], None] = lambda: None,
    after: Callable[[], None] = lambda: None,
) -> Outcome:
    """Store the files, then save their rows in one short transaction with `before` and `after`."""
    with storing(study) as store:

        def stored(file: NewFile) -> Stimulus:
            source = file.entry.files[file.modality]
            return Stimulus(
                modality=file.modality,
                source_name=source.label[-500:],
                original=store(source.path),
                original_sha256=file.original_sha256,
                file=store(file.converted.file, move=True),
                sha256=file.converted.sha256,
                masked_file=store(file.converted.masked_file, move=True),
                details=file.converted.details,
            )

        stimuli = in_parallel(stored, staged.files, progress, "Storing media")
        with locked(study):
            before()
            if stimuli and treatment_of(Study.objects.get(pk=study.pk)) != staged.treatment:
                raise Conflict("The study's media settings changed meanwhile. Nothing was added; try again.")
            added, extended, unchanged = _save(study, staged, stimuli)
            after()
    return Outcome(added, extended, unchanged, staged.problems, [*staged.notes, *_design_notes(study)])


def _save(study: Study, staged: Staged, stimuli: list[Stimulus]) -> tuple[int, int, int]:
    instances = {instance.name: instance for instance in study.instances.all()}
    groups = {group.name: group for group in study.groups.all()}
    taken = set(Stimulus.objects.filter(instance__study=study).values_list("instance__name", "modality"))
    if any((file.entry.name, file.modality) in taken for file in staged.files) or any(
        entry.group and entry.group not in groups for entry in staged.entries
    ):
        raise Conflict("The study's instances or groups changed meanwhile. Nothing was added; try again.")
    old = [entry for entry in staged.entries if entry.name in instances]
    renamed = [entry for entry in old if entry.person not in ("", instances[entry.name].person)]
    for entry in renamed:
        Instance.objects.filter(pk=instances[entry.name].pk).update(person=entry.person)
    with_files = {file.entry.name: file.entry for file in staged.files}
    new = Instance.objects.bulk_create(
        Instance(study=study, name=name, group=groups.get(entry.group), person=entry.person)
        for name, entry in with_files.items()
        if name not in instances
    )
    instances |= {instance.name: instance for instance in new}
    for file, stimulus in zip(staged.files, stimuli, strict=True):
        stimulus.instance = instances[file.entry.name]
    Stimulus.objects.bulk_create(stimuli, batch_size=2000)
    if stimuli or renamed:
        pools.sync_pools(study)
    extended = len(with_files) - len(new)
    return len(new), extended, len(old) - extended


def _design_notes(study: Study) -> list[str]:
    """What a misspelt file name leads to, since nothing else would show it."""
    having: dict[str, set[str]] = {}
    for name, modality in Stimulus.objects.filter(instance__study=study).values_list(
        "instance__name", "modality"
    ):
        having.setdefault(modality, set()).add(name)
    everyone = set().union(*having.values())
    notes = [
        f"Without a {modality} file, and so left out of the tasks that need one:"
        f" {name_some(sorted(everyone - having[modality]))}."
        for modality in MODALITIES
        if having.get(modality, everyone) != everyone
    ]
    running = set(study.pools.values_list("task", flat=True))
    notes += [
        f"Task {task} will not run yet: it needs two instances of one group with {' and '.join(TASKS[task])}."
        for task in study.tasks
        if task not in running
    ]
    if not running and not study.tasks:
        notes.append("There is nothing to rank yet: a task needs two instances of one group.")
    return notes
