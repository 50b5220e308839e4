"""Putting a study's files into storage, and taking them out again if their rows are never saved."""

import hashlib
import re
import secrets
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.errors import Refusal
from annotation.models import Study

_SCRATCH_PREFIX = ".intake-"
_ABANDONED_SECONDS = 24 * 60 * 60


class _Movable(File):  # type: ignore[type-arg]
    def temporary_file_path(self) -> str:
        """Django's storage moves a file that has this method, and copies any other."""
        return str(self.name)


class Store:
    """Stores files for a study under names that reveal nothing."""

    def __init__(self, study: Study) -> None:
        self._folder = study.pk
        self.names: list[str] = []

    def __call__(self, path: Path | None, move: bool = False) -> str:
        if path is None:
            return ""
        suffix = path.suffix.lower() if re.fullmatch(r"\.[A-Za-z0-9]{1,5}", path.suffix) else ""
        self.names.append(name := f"{self._folder}/{secrets.token_hex(12)}{suffix}")
        with path.open("rb") as file:
            return default_storage.save(name, (_Movable if move else File)(file))


@contextmanager
def storing(study: Study) -> Iterator[Store]:
    """If the block fails, all that it stored is deleted."""
    store = Store(study)
    try:
        yield store
    except BaseException:
        delete_stored(store.names)
        raise


def stored_path(name: str) -> Path:
    return Path(default_storage.path(name))


def delete_stored(names: Iterable[str]) -> None:
    for name in filter(None, names):
        default_storage.delete(name)


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Beside the media, which is as private and, unlike many a temporary folder, not held in memory."""
    Path(settings.MEDIA_ROOT).mkdir(parents=True, exist_ok=True)
    _delete_abandoned_scratch()
    with TemporaryDirectory(dir=settings.MEDIA_ROOT, prefix=_SCRATCH_PREFIX) as folder:
        yield Path(folder)


def _delete_abandoned_scratch() -> None:
    """An import that was killed leaves people's pictures and voices, which no erasure would reach."""
    for folder in Path(settings.MEDIA_ROOT).glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                shutil.rmtree(folder)


def file_sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from error
