"""Putting a finished export into the folder that the user chose, without harm to their own work."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from annotation.errors import Refusal
from exports.metadata.checksums import CHECKSUMS, checksum, files_in, read_checksums
from exports.metadata.provenance import PROVENANCE


def refuse_to_overwrite(folder: Path, names: Iterable[str]) -> None:
    """A study's own instances.csv is easily in the way, and so is a workbook in which somebody has worked."""
    earlier = _earlier_export(folder)
    present = (name for name in names if (folder / name).exists() and not (earlier and name == CHECKSUMS))
    if theirs := [name for name in present if not _untouched(folder, name, earlier)]:
        raise Refusal(
            f"{folder} has files that no export wrote, or that were changed since, and this export would"
            " replace them. Move them, or choose another folder.",
            theirs[:10],
        )


def publish(draft: Path, folder: Path) -> None:
    """What only an earlier export held goes, unless it was edited: it may show somebody since erased."""
    names = files_in(draft)
    refuse_to_overwrite(folder, names)
    earlier = _earlier_export(folder)
    for name in earlier.keys() - set(names):
        if (folder / name).resolve().is_relative_to(folder.resolve()) and _untouched(folder, name, earlier):
            (folder / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (folder / parent).rmdir()
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)


def _earlier_export(folder: Path) -> dict[str, str]:
    listed = read_checksums(folder)
    return listed if PROVENANCE in listed else {}


def _untouched(folder: Path, name: str, earlier: dict[str, str]) -> bool:
    return name in earlier and (folder / name).is_file() and checksum(folder / name) == earlier[name]
