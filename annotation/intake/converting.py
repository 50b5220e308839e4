"""Preparing many files at once, into a scratch folder."""

import hashlib
import os
import secrets
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from annotation.errors import Refusal
from annotation.intake.listing import Source
from annotation.jobs.kinds import Progress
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


def _keep(data: bytes, suffix: str, scratch: Path) -> Path:
    path = scratch / f"{secrets.token_hex(12)}{suffix}"
    path.write_bytes(data)
    return path
