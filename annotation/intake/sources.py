"""Telling a manifest from a folder or a zip, and listing the instances in any of them."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from annotation.errors import Refusal
from annotation.intake.finding import Finder
from annotation.intake.folders import FOLDER_NAMES, files_in, list_folder
from annotation.intake.listing import Listing
from annotation.intake.manifests import list_manifest, read_manifest
from annotation.media.formats import PICTURE_SUFFIXES, SOUND_SUFFIXES
from annotation.readers.archives import unpack
from annotation.readers.sheets import TABLE_SUFFIXES

_MANIFEST_NAMES = ("instances", "manifest")


@dataclass(frozen=True)
class Reading:
    """How to read a source."""

    groups: Sequence[str]
    # An upload: its manifest may name no file outside it.
    confined: bool = False
    # What pictures are when no folder says so.
    pictures_as: str = "face"
    # Where else a manifest's paths may start.
    study_folder: Path | None = None


def list_source(source: Path, reading: Reading, scratch: Path) -> Listing:
    """Zips are unpacked into `scratch`, which must outlast the use of the listing."""
    if source.is_dir():
        files = files_in(source, follow_links=not reading.confined)
        if source.name.casefold() in FOLDER_NAMES and not reading.confined:
            files = {source.name / label: path for label, path in files.items()}
        # A researcher's own folder often holds the zip that it came from.
        if reading.confined and any(map(_is_zip, files)):
            return _list_unpacked(files, reading, scratch)
        return _list_files(files, reading, source if reading.confined else None)
    if _is_zip(source):
        return _list_unpacked({PurePosixPath(source.name): source}, reading, scratch)
    if source.suffix.lower() in (*PICTURE_SUFFIXES, *SOUND_SUFFIXES):
        raise Refusal(f"{source.name} is one picture or sound. Name its folder, a zip or a manifest.")
    finder = Finder(
        [source.parent, *filter(None, [reading.study_folder])], source.parent if reading.confined else None
    )
    return list_manifest(read_manifest(source), finder)


def _is_zip(path: Path | PurePosixPath) -> bool:
    return path.suffix.lower() == ".zip"


def _list_unpacked(files: dict[PurePosixPath, Path], reading: Reading, scratch: Path) -> Listing:
    """Gather the zips' contents and the files beside them in one folder, as if they had been unzipped."""
    root = scratch / "unpacked"
    for label, path in files.items():
        if _is_zip(label):
            unpack(path, root / unpacked_at(label))
        elif not (root / label).exists():
            (root / label).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, root / label)
    return _list_files(files_in(root, follow_links=False), reading, root)


def unpacked_at(label: PurePosixPath) -> PurePosixPath:
    """Where a zip's files belong: beside it, but those of `face.zip` in `face/`."""
    return label.with_suffix("") if label.stem.casefold() in FOLDER_NAMES else label.parent


def _list_files(files: dict[PurePosixPath, Path], reading: Reading, root: Path | None) -> Listing:
    manifests, notes = {}, []
    for label, path in files.items():
        if label.suffix.lower() in TABLE_SUFFIXES:
            try:
                manifests[label] = read_manifest(path)
            except Refusal as refusal:
                if label.stem.casefold() in _MANIFEST_NAMES:
                    raise
                notes.append(f"Not used as a manifest: {refusal}")
    if len(manifests) > 1:
        raise Refusal(f"There is more than one manifest: {', '.join(map(str, manifests))}. Keep one.")
    if not manifests:
        listing = list_folder(files, reading.groups, reading.pictures_as)
        listing.notes += notes
        return listing
    [(label, table)] = manifests.items()
    folder = files[label].parent
    # A manifest uploaded beside a zip names files within the zip's enclosing folder.
    enclosed = [path for path in folder.iterdir() if path.is_dir()] if root else []
    return list_manifest(table, Finder([folder, *(enclosed if len(enclosed) == 1 else [])], root))
