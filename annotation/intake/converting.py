"""Preparing many files at once, into a scratch folder, and moving the results into storage."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from django.conf import settings
from django.core.files import File
from django.core.files.storage import default_storage

from annotation.errors import Refusal
from annotation.intake.listing import Source
from annotation.jobs.kinds import Progress
from annotation.media.formats import SUFFIXES
from annotation.media.preparing import Treatment, prepare
from annotation.models import Study

Task = TypeVar("Task")
Result = TypeVar("Result")

# The decoders and encoders release the GIL. Capped, since each thread may hold a very large picture.
_THREADS = min(os.cpu_count() or 1, 8)


@dataclass(frozen=True)
class Converted:
    """What raters will get of one file, waiting in the scratch folder."""

    file: Path
    sha256: str
    masked_file: Path | None
    details: dict[str, Any]
    notes: list[str]


def treatment_of(study: Study) -> Treatment:
    return Treatment(**{field.name: getattr(study, field.name) for field in fields(Treatment)})


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Beside the media, which is as private and, unlike many a temporary folder, not held in memory."""
    Path(settings.MEDIA_ROOT).mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=settings.MEDIA_ROOT, prefix=".intake-") as folder:
        yield Path(folder)


def in_parallel(
    work: Callable[[Task], Result], tasks: Sequence[Task], progress: Progress, note: str
) -> list[Result]:
    results = []
    threads = ThreadPoolExecutor(_THREADS)
    try:
        for result in threads.map(work, tasks):
            results.append(result)
            progress(len(results), len(tasks), note)
    finally:
        threads.shutdown(cancel_futures=True)
    return results


def convert(source: Source, modality: str, treatment: Treatment, scratch: Path) -> Converted:
    """Messages call the file what the researcher calls it."""
    try:
        prepared = prepare(source.path, modality, treatment)
    except Refusal as refusal:
        raise Refusal(str(refusal).replace(source.path.name, source.label, 1)) from refusal
    return Converted(
        _keep(prepared.data, prepared.suffix, scratch),
        hashlib.sha256(prepared.data).hexdigest(),
        _keep(prepared.masked, prepared.suffix, scratch) if prepared.masked else None,
        {**source.details, **prepared.details, "treatment": treatment.of(modality)},
        [f"{source.label}: {note}" for note in prepared.notes],
    )


def file_sha256(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise Refusal(f"{path.name} cannot be opened: {error.strerror}.") from error


@contextmanager
def storing(study: Study) -> Iterator[Callable[[Path | None], str]]:
    """Gives a function that stores a file under a random name. If the block fails, they are all deleted."""
    names: list[str] = []

    def store(path: Path | None) -> str:
        if path is None:
            return ""
        suffix = (
            path.suffix.lower() if any(path.suffix.lower() in known for known in SUFFIXES.values()) else ""
        )
        names.append(name := f"{study.pk}/{secrets.token_hex(12)}{suffix}")
        with path.open("rb") as file:
            return default_storage.save(name, File(file))

    try:
        yield store
    except BaseException:
        for name in names:
            default_storage.delete(name)
        raise


def _keep(data: bytes, suffix: str, scratch: Path) -> Path:
    path = scratch / f"{secrets.token_hex(12)}{suffix}"
    path.write_bytes(data)
    return path
