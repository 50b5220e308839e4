"""Taking in an upload's files, one request each, so that a lost connection costs one file."""

import errno
import filecmp
import shutil
from contextlib import suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import F

from annotation.errors import Conflict, Missing, Refusal
from annotation.locking import locked
from annotation.models import Instance, Study
from annotation.readers import limits
from annotation.readers.archives import is_hidden, safe_path
from annotation.uploads.models import Upload

# Answers must still fit on the disk after any upload.
SPARE_BYTES = 200 * limits.MB
EDITABLE = (Upload.State.RECEIVING, Upload.State.REFUSED)


class Stream(Protocol):
    def read(self, size: int, /) -> bytes: ...


def begin(study: Study, pictures_as: str = "face") -> Upload:
    with locked(study):
        return Upload.objects.create(study=study, pictures_as=pictures_as)


def receive(upload: Upload, name: str, stream: Stream, length: int) -> None:
    """Add a file, or replace the one of that name."""
    label = safe_path(name)
    if is_hidden(label):
        return
    _editable(upload)
    upload.folder.mkdir(parents=True, exist_ok=True)
    limit = limits.ARCHIVE_UNPACKED_BYTES if label.suffix.lower() == ".zip" else limits.ARCHIVE_MEMBER_BYTES
    with TemporaryDirectory(dir=upload.folder.parent, prefix=".receiving-") as scratch:
        arrived, target = Path(scratch, label.name), upload.folder / label
        save_stream(stream, length, arrived, limit)
        with locked(upload.study):
            _editable(upload)
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
                arrived.replace(target)
            except OSError as error:
                raise Refusal(f"{label} cannot be stored under that name: {error.strerror}.") from error


def save_stream(stream: Stream, length: int, target: Path, limit: int) -> None:
    """Write `length` bytes in flat memory. Too large a file is refused before any of it is read."""
    room = max(shutil.disk_usage(target.parent).free - SPARE_BYTES, 0)
    for most, what in ((limit, "the limit"), (room, "the free disk space")):
        if length > most:
            size = f"{length / limits.MB:,.0f} MB"
            raise Refusal(f"{target.name} holds {size}; {what} is {most / limits.MB:,.0f} MB.")
    try:
        with target.open("wb") as file:
            while chunk := stream.read(min(limits.MB, length - file.tell())):
                file.write(chunk)
    except OSError as error:
        cause = "the disk is full" if error.errno == errno.ENOSPC else "the connection was lost"
        raise Refusal(f"{target.name} did not arrive whole: {cause}.") from error
    if target.stat().st_size != length:
        raise Refusal(f"{target.name} did not arrive whole. Send it again.")


def leave_out(upload: Upload, name: str) -> None:
    with locked(upload.study):
        _editable(upload)
        try:
            (upload.folder / safe_path(name)).unlink()
        except OSError as error:
            raise Missing(f"The upload has no file {name}.") from error
        upload.problems = [problem for problem in upload.problems if problem["file"] != name]
        upload.save(update_fields=["problems"])


def start_import(upload: Upload, skip_bad: bool = False) -> None:
    """Hand the files to a worker."""
    with locked(upload.study):
        _editable(upload)
        upload.folder.mkdir(parents=True, exist_ok=True)
        Upload.objects.filter(pk=upload.pk).update(
            state=Upload.State.IMPORTING, skip_bad=skip_bad, tries=F("tries") + 1
        )
    upload.refresh_from_db()


def discard(upload: Upload) -> None:
    """Delete the record and any files still waiting. Instances that it added stay."""
    with locked(upload.study):
        transaction.on_commit(partial(delete_files, upload.folder))
        upload.delete()


def forget(instance: Instance) -> None:
    """Before it is erased: finished uploads may name it, and waiting ones hold copies of its files."""
    uploads = instance.study.uploads
    uploads.filter(state=Upload.State.DONE).delete()
    originals = [default_storage.path(stimulus.original) for stimulus in instance.stimuli.all()]
    for upload in uploads.all():
        for file in list(upload.folder.rglob("*")):
            if any(filecmp.cmp(file, original, shallow=False) for original in originals):
                file.unlink()


def delete_files(folder: Path) -> None:
    with suppress(FileNotFoundError):
        shutil.rmtree(folder)


def _editable(upload: Upload) -> None:
    if not Upload.objects.filter(pk=upload.pk, state__in=EDITABLE).exists():
        raise Conflict("This upload is being imported, or is over. Start a new one.")
