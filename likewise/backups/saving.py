"""Writing a backup while raters go on working."""

import os
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import NamedTemporaryFile
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.conf import settings
from django.utils import timezone

from annotation.errors import Refusal
from annotation.jobs.kinds import Progress, no_progress
from annotation.models import Study
from annotation.snapshot import snapshot
from likewise.backups import tables
from likewise.backups.manifest import Manifest, member_for

# A media file's name, with its size and time of change.
Listing = dict[str, tuple[int, int]]


def save_backup(target: Path, progress: Progress = no_progress) -> Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if target.exists():
        raise Refusal(f"{target} already exists. Choose a new name: a backup replaces nothing.")
    if not target.parent.is_dir():
        raise Refusal(f"There is no folder {target.parent}.")
    try:
        with NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}-", delete=False) as draft:
            try:
                with ZipFile(draft, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
                    manifest = _fill(archive, progress)
                draft.flush()
                os.fsync(draft.fileno())
                draft.close()
                Path(draft.name).rename(target)
            finally:
                Path(draft.name).unlink(missing_ok=True)
    except OSError as error:
        raise Refusal(f"{target} could not be written: {error.strerror}.") from error
    return manifest


def _fill(archive: ZipFile, progress: Progress) -> Manifest:
    # Media first. Copied after the snapshot, a file could be erased while its row is in the backup.
    early = _list_media()
    members = _copy_media(archive, early, "media", progress)
    before = _list_media()
    with snapshot():
        Study.objects.exists()  # The snapshot dates from its first read.
        current = before | _list_media()
        changed = {name: stamp for name, stamp in current.items() if early.get(name) != stamp}
        members |= _copy_media(archive, changed, "later-media", progress)
        backed_up = tables.backed_up_tables()
        for done, (name, table) in enumerate(backed_up.items()):
            progress(done, len(backed_up), "Tables")
            with archive.open(member_for(name), "w", force_zip64=True) as member:
                member.writelines(tables.dump(table))
    manifest = Manifest(
        version=version("likewise"),
        created_at=timezone.now().isoformat(timespec="seconds"),
        columns={name: tables.columns(table) for name, table in backed_up.items()},
        media={name: member for name, member in members.items() if name in current},
    )
    manifest.write(archive)
    return manifest


def _list_media() -> Listing:
    return dict(_walk(os.fspath(settings.MEDIA_ROOT), ""))


def _walk(folder: str, prefix: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Hidden names are the scratch of running jobs. Anything may be erased as we pass."""
    with suppress(FileNotFoundError), os.scandir(folder) as entries:
        for entry in entries:
            if entry.name.startswith("."):
                continue
            if entry.is_dir():
                yield from _walk(entry.path, f"{prefix}{entry.name}/")
                continue
            with suppress(FileNotFoundError):
                facts = entry.stat()
                yield prefix + entry.name, (facts.st_size, facts.st_mtime_ns)


def _copy_media(archive: ZipFile, listing: Listing, folder: str, progress: Progress) -> dict[str, str]:
    members = {}
    for done, name in enumerate(listing):
        progress(done, len(listing), "Media")
        with suppress(FileNotFoundError):
            # Pictures and sounds are compressed already.
            archive.write(Path(settings.MEDIA_ROOT, name), f"{folder}/{name}", ZIP_STORED)
            members[name] = f"{folder}/{name}"
    return members
