"""The background job that makes an export into one zip file."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.core.files.storage import default_storage

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress, Stale
from annotation.locking import locked
from exports.dataset import write_dataset
from exports.extras import check_extras
from exports.metadata.checksums import checksum, files_in
from exports.models import Export

_COMPRESSED = frozenset({".jpg", ".mp3", ".parquet", ".xlsx"})


def run_job(stale: Stale, progress: Progress) -> None:
    wanted = Export.objects.filter(pk=int(stale.subject), state=Export.State.WAITING, erasures=stale.revision)
    if (export := wanted.first()) is None:
        return
    check_extras(export.extras)
    target = Path(default_storage.path(export.file))
    shutil.rmtree(target.parent, ignore_errors=True)
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=target.parent) as scratch:
            draft, packed = Path(scratch, export.study.slug), Path(scratch, target.name)
            draft.mkdir()
            taken_at = write_dataset(export.study, draft, export.extras, progress)
            _pack(draft, packed, progress)
            facts = {"taken_at": taken_at, "size": packed.stat().st_size, "sha256": checksum(packed)}
            with locked(export.study):
                if wanted.update(state=Export.State.READY, **facts):
                    packed.replace(target)
    except (OSError, Refusal):
        # An erasure takes the draft away from under the job, which is then started again.
        if wanted.exists():
            raise


def _pack(folder: Path, target: Path, progress: Progress) -> None:
    names = files_in(folder)
    with ZipFile(target, "w") as archive:
        for done, name in enumerate(names):
            progress(done, len(names), "Packing")
            method = ZIP_STORED if Path(name).suffix in _COMPRESSED else ZIP_DEFLATED
            archive.write(folder / name, f"{folder.name}/{name}", method, compresslevel=3)
