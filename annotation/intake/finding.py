"""From a path as a manifest spells it to the file on this machine."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path, PureWindowsPath

from annotation.errors import Refusal
from annotation.readers.text import tidy


class Finder:
    """Finds files as Windows and macOS would: with either slash, and whatever the case or accents' form.

    With a `root`, as for uploads, nothing outside that folder is ever looked at.
    """

    def __init__(self, folders: Sequence[Path], root: Path | None = None) -> None:
        self._folders = folders
        self._root = root.resolve() if root else None
        self._contents: dict[Path, dict[str, list[str]]] = {}

    def find(self, spelling: str, modality: str) -> Path:
        for folder, parts in self._places(spelling, modality):
            self._check_inside(Path(os.path.normpath(folder.joinpath(*parts))), spelling)
            if (path := self._walk(folder, parts)) and os.path.isfile(path):  # noqa: PTH113 (never raises)
                self._check_inside(path.resolve(), spelling)
                return path
        raise Refusal(f"there is no file “{spelling}”.")

    def _places(self, spelling: str, modality: str) -> Iterator[tuple[Path, Sequence[str]]]:
        path = PureWindowsPath(spelling)
        if path.anchor and not self._root:
            yield Path(path.anchor.replace("\\", "/")), path.parts[1:]
        for folder in map(Path.resolve, self._folders):
            if path.anchor:
                # A full path from another computer: its longest ending that exists here.
                yield from ((folder, path.parts[start:]) for start in range(1, len(path.parts)))
            else:
                yield folder, path.parts
            if len(path.parts) == 1:
                yield folder, (modality, *path.parts)

    def _check_inside(self, path: Path, spelling: str) -> None:
        if self._root and not path.is_relative_to(self._root):
            raise Refusal(f"the path “{spelling}” leads out of its archive or upload.")

    def _walk(self, folder: Path, parts: Sequence[str]) -> Path | None:
        for part in parts:
            if not os.path.exists(folder / part):  # noqa: PTH110 (never raises)
                alike = self._names_in(folder).get(tidy(part).casefold(), [])
                if len(alike) != 1:
                    return None
                part = alike[0]
            folder /= part
        return folder

    def _names_in(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._contents:
            names = self._contents[folder] = {}
            for path in folder.glob("*"):
                names.setdefault(tidy(path.name).casefold(), []).append(path.name)
        return self._contents[folder]
