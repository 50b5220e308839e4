"""Putting a finished export into the folder that the user chose, without harm to their own files."""

from contextlib import suppress
from pathlib import Path

from annotation.errors import Refusal
from exports.metadata.checksums import CHECKSUMS, checksum, files_in, read_checksums
from exports.metadata.provenance import PROVENANCE


def refuse_to_overwrite(folder: Path, names: list[str]) -> None:
    """A study's own instances.csv and study.toml are easily in the way."""
    earlier = _earlier_export(folder)
    ours = {*earlier, CHECKSUMS} if earlier else set()
    if foreign := [name for name in names if name not in ours and (folder / name).exists()]:
        raise Refusal(
            f"{folder} has files that no export wrote, and this one would replace them. Choose another"
            " folder.",
            foreign[:10],
        )


def publish(draft: Path, folder: Path) -> None:
    """What only an earlier export held goes, unless it was edited: it may show somebody since erased."""
    names = files_in(draft)
    refuse_to_overwrite(folder, names)
    earlier = _earlier_export(folder)
    for name in earlier.keys() - set(names):
        path = folder / name
        if (
            path.is_file()
            and path.resolve().is_relative_to(folder.resolve())
            and checksum(path) == earlier[name]
        ):
            path.unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):
                    (folder / parent).rmdir()
    # The list goes first, so that after an interruption the next export knows these files as its own.
    for name in sorted(names, key=lambda name: name != CHECKSUMS):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).replace(folder / name)


def _earlier_export(folder: Path) -> dict[str, str]:
    listed = read_checksums(folder)
    return listed if PROVENANCE in listed else {}
