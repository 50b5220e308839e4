"""Checking proposed instances against a study and converting their new files. Nothing is changed yet."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from annotation.errors import Refusal
from annotation.intake.converting import Converted, convert, in_parallel, treatment_of
from annotation.intake.duplicates import Seen, duplicate_notes
from annotation.intake.listing import LONGEST_ID, Entry, Listing
from annotation.intake.storing import file_sha256
from annotation.jobs.kinds import Progress
from annotation.media.preparing import Treatment
from annotation.models import Instance, Stimulus, Study
from annotation.readers.problems import suggest


@dataclass(frozen=True)
class NewFile:
    entry: Entry
    modality: str
    original_sha256: str
    converted: Converted


@dataclass
class Staged:
    treatment: Treatment
    entries: list[Entry] = field(default_factory=list)
    files: list[NewFile] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def stage(study: Study, groups: Sequence[str], listing: Listing, scratch: Path, progress: Progress) -> Staged:
    """`study` may be unsaved, or have settings and `groups` that are still to be saved."""
    staged = Staged(treatment_of(study), problems=list(listing.problems), notes=list(listing.notes))
    group_of = dict(Instance.objects.filter(study=study.pk).values_list("name", "group__name"))
    stored = [
        Seen(*row)
        for row in Stimulus.objects.filter(instance__study=study.pk)
        .order_by("pk")
        .values_list("instance__name", "modality", "original_sha256", "details__fingerprint")
    ]
    spellings = {name.casefold(): name for name in groups}
    entries = [
        replace(entry, group=spellings.get(entry.group.casefold(), entry.group)) for entry in listing.entries
    ]
    for entry in entries:
        problems = [f"{entry.where}: {problem}" for problem in _problems(entry, groups, group_of)]
        staged.problems += problems
        if not problems:
            staged.entries.append(entry)
    usable = {entry.name for entry in staged.entries}
    # The files of refused rows are opened too, so that one run shows everything that needs mending.
    tasks = [(entry, modality) for entry in entries for modality in entry.files]
    known = {(seen.name, seen.modality): seen.sha256 for seen in stored}
    work = partial(_stage_file, known, staged.treatment, scratch)
    for result in in_parallel(work, tasks, progress, "Preparing media"):
        if isinstance(result, str):
            staged.problems.append(result)
        elif result and result.entry.name in usable:
            staged.files.append(result)
            staged.notes += result.converted.notes
    new = [
        Seen(file.entry.name, file.modality, file.original_sha256, file.converted.details["fingerprint"])
        for file in staged.files
    ]
    staged.notes += duplicate_notes(stored, new)
    return staged


def _problems(entry: Entry, groups: Sequence[str], group_of: Mapping[str, str | None]) -> Iterator[str]:
    for column, text in (("id", entry.name), ("person", entry.person)):
        if len(text) > LONGEST_ID:
            yield f"the {column} is longer than {LONGEST_ID} characters."
    if not entry.name or any(character < " " for character in entry.name):
        yield f"the id {entry.name!r} is empty or holds a line break or another control character."
    if entry.group and entry.group not in groups:
        hint = suggest(entry.group, groups) or f" Its groups are: {', '.join(groups)}."
        yield f"the study has no group “{entry.group}”.{hint}"
    elif entry.group and group_of.get(entry.name, entry.group) != entry.group:
        now = f"in the group “{group_of[entry.name]}”" if group_of[entry.name] else "rated by every group"
        yield f"“{entry.name}” is already {now}. Erase it first, or use a new id."


def _stage_file(
    known: dict[tuple[str, str], str], treatment: Treatment, scratch: Path, task: tuple[Entry, str]
) -> NewFile | str | None:
    """The converted file, or why it is refused, or nothing if the study has it already."""
    entry, modality = task
    source = entry.files[modality]
    try:
        if (entry.name, modality) not in known:
            converted = convert(source, modality, treatment, scratch)
            return NewFile(entry, modality, file_sha256(source.path), converted)
        if file_sha256(source.path) == known[entry.name, modality]:
            return None
        problem = (
            f"{source.label} differs from the {modality} that “{entry.name}” already has."
            " Erase that instance first, or use a new id."
        )
    except Refusal as refusal:
        problem = str(refusal)
    # In a folder an entry is called after its first file, and the problem names its own.
    in_folder = any(entry.where == other.label for other in entry.files.values())
    return problem if in_folder else f"{entry.where}: {problem}"
