"""Filling an empty installation from a backup: all of it, or nothing."""

import filecmp
import shutil
import zlib
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.contrib.auth import get_user_model
from django.contrib.contenttypes.models import ContentType
from django.db import DatabaseError, connection, transaction

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress, no_progress
from annotation.models import Study
from annotation.readers.archives import safe_path
from likewise.backups import tables
from likewise.backups.manifest import Manifest, member_for


def restore_backup(source: Path, progress: Progress = no_progress) -> Manifest:
    _require_empty()
    media_root = Path(settings.MEDIA_ROOT)
    media_root.mkdir(parents=True, exist_ok=True)
    try:
        with ZipFile(source) as archive, TemporaryDirectory(dir=media_root, prefix=".restore-") as scratch:
            manifest = Manifest.read(archive)
            _require_same_tables(manifest)
            moves = _unpack_media(archive, manifest, Path(scratch), progress)
            with transaction.atomic():
                _require_empty()
                _load_tables(archive, manifest, progress)
                for unpacked, place in moves:
                    place.parent.mkdir(parents=True, exist_ok=True)
                    unpacked.replace(place)
    except (BadZipFile, EOFError, KeyError, ValueError, zlib.error) as error:
        raise Refusal(f"{source} is damaged, or is not a backup: {error}. Nothing was restored.") from error
    except (DatabaseError, OSError) as error:
        raise Refusal(f"{source} could not be restored, and nothing was: {error}") from error
    ContentType.objects.clear_cache()
    return manifest


def _require_empty() -> None:
    if Study.objects.exists() or get_user_model().objects.exists():
        raise Refusal(
            "This installation already has studies or accounts, and a restore replaces nothing. "
            "Point LIKEWISE_DATA at a new folder, and DATABASE_URL, if you use it, at a new database."
        )


def _require_same_tables(manifest: Manifest) -> None:
    ours = {name: set(tables.columns(table)) for name, table in tables.backed_up_tables().items()}
    if ours != {name: set(columns) for name, columns in manifest.columns.items()}:
        raise Refusal(
            f"This backup's tables are those of Likewise {manifest.version}, not of this one "
            f"({version('likewise')}). Restore it with the version that wrote it, and then upgrade."
        )


def _unpack_media(
    archive: ZipFile, manifest: Manifest, scratch: Path, progress: Progress
) -> list[tuple[Path, Path]]:
    """Returns where each file is, and where it belongs."""
    moves = []
    for done, (name, member) in enumerate(manifest.media.items()):
        progress(done, len(manifest.media), "Media")
        unpacked, place = scratch / str(done), Path(settings.MEDIA_ROOT, safe_path(name))
        with archive.open(member) as packed, unpacked.open("wb") as file:
            shutil.copyfileobj(packed, file)
        unpacked.chmod(settings.FILE_UPLOAD_PERMISSIONS)
        # The same file is already there when only the database is being moved.
        if place.exists() and not filecmp.cmp(unpacked, place, shallow=False):
            raise Refusal(f"{place} is in the way. Point LIKEWISE_DATA at a new folder.")
        moves.append((unpacked, place))
    return moves


def _load_tables(archive: ZipFile, manifest: Manifest, progress: Progress) -> None:
    # Even a new database holds Django's content types and permissions, under ids of its own.
    tables.empty_all()
    for done, (name, columns) in enumerate(manifest.columns.items()):
        progress(done, len(manifest.columns), "Tables")
        with archive.open(member_for(name)) as lines:
            tables.load(name, columns, lines)
    # Now rather than at the commit, which comes after the media has been moved.
    connection.check_constraints()
    tables.resume_numbering()
