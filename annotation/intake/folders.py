"""Instances found in a folder: files of the same name in `face/`, `dressing/` and `voice/` are one."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath

from django.conf import settings

from annotation.errors import Refusal
from annotation.intake.listing import Entry, Listing, Source, name_some
from annotation.media.formats import PICTURE_SUFFIXES, SOUND_SUFFIXES, SUFFIXES
from annotation.readers import limits
from annotation.readers.archives import is_hidden
from annotation.readers.sheets import TABLE_SUFFIXES
from annotation.readers.text import tidy

FOLDER_NAMES = {
    **dict.fromkeys(("face", "faces"), "face"),
    **dict.fromkeys(("dressing", "dressings", "outfit", "outfits"), "dressing"),
    **dict.fromkeys(("voice", "voices"), "voice"),
}
_EXPECTED_BESIDE_MEDIA = TABLE_SUFFIXES | {".toml", ".txt", ".md"}
# What marks a data folder, an export and a Python environment. All three hold pictures of their own.
_MARKS_OF_OUTPUT = (("likewise.sqlite3",), ("provenance.json", "SHA256SUMS"), ("pyvenv.cfg",))

Files = Mapping[PurePosixPath, Path]


def files_in(folder: Path, follow_links: bool) -> dict[PurePosixPath, Path]:
    """The files that a person put anywhere in a folder, by their names within it.

    Links are followed only in a researcher's own folder, where programs may also have put their output.
    """
    files, visited = {}, set()
    for parent, folders, names in os.walk(folder, onerror=_refuse, followlinks=follow_links):
        here = Path(parent)
        visited.add(here.resolve())
        folders[:] = sorted(
            name
            for name in folders
            if not is_hidden(PurePosixPath(name))
            and (here / name).resolve() not in visited
            and not (follow_links and _is_output(here / name))
        )
        for name in sorted(names):
            spelling = os.fsencode((here / name).relative_to(folder).as_posix()).decode(errors="replace")
            label = PurePosixPath(tidy(spelling))
            if not is_hidden(label) and (follow_links or not (here / name).is_symlink()):
                files[label] = here / name
        if len(files) > limits.ARCHIVE_FILES:
            raise Refusal(f"{folder.name} holds more than the limit of {limits.ARCHIVE_FILES:,} files.")
    return files


def _is_output(folder: Path) -> bool:
    if folder.resolve() == settings.DATA_DIR.resolve():
        return True
    # Unlike Path.exists, this never raises.
    return any(all(os.path.lexists(folder / name) for name in marks) for marks in _MARKS_OF_OUTPUT)


def list_folder(files: Files, groups: Iterable[str], pictures_as: str) -> Listing:
    """A folder named as a group, at any depth, puts its files in that group."""
    group_names = {name.casefold(): name for name in groups}
    sorted_into = {label: _innermost(label, FOLDER_NAMES) for label in files}
    has_folder = set(sorted_into.values())
    listing, skipped = Listing(), []
    entries: dict[str, Entry] = {}
    for label, path in files.items():
        suffix = label.suffix.lower()
        modality = sorted_into[label]
        if not modality and suffix in PICTURE_SUFFIXES and not has_folder & {"face", "dressing"}:
            modality = pictures_as
        elif not modality and suffix in SOUND_SUFFIXES and "voice" not in has_folder:
            modality = "voice"
        if not modality or suffix not in SUFFIXES[modality]:
            if modality and suffix not in _EXPECTED_BESIDE_MEDIA:
                kind = "a sound file" if modality == "voice" else "a picture"
                listing.problems.append(f"{label} is not {kind} of a known kind.")
            elif suffix not in TABLE_SUFFIXES | {".toml"}:
                skipped.append(str(label))
            continue
        name, group = label.stem.strip(), _innermost(label, group_names)
        entry = entries.setdefault(name, Entry(name, str(label), {}, group))
        if modality in entry.files:
            listing.problems.append(
                f"{label} and {entry.files[modality].label} would both be the {modality} of “{name}”."
                " Rename one, or list the files in a manifest."
            )
        elif group != entry.group:
            listing.problems.append(f"{label} and {entry.where} put “{name}” in different groups.")
        else:
            entry.files[modality] = Source(path, str(label))
    listing.entries = [entries[name] for name in sorted(entries)]
    ungrouped = [entry.where for entry in listing.entries if not entry.group]
    if 0 < len(ungrouped) < len(entries) and len(group_names) > 1:
        listing.notes.append(f"In no group's folder, so every group rates them: {name_some(ungrouped)}.")
    if skipped:
        listing.notes.append(f"Not used as a face, an outfit or a voice: {name_some(skipped)}.")
    return listing


def _innermost(label: PurePosixPath, meanings: Mapping[str, str]) -> str:
    folders = (part.casefold() for part in reversed(label.parent.parts))
    return next((meanings[folder] for folder in folders if folder in meanings), "")


def _refuse(error: OSError) -> None:
    raise Refusal(f"{error.filename} cannot be opened: {error.strerror}.") from error
