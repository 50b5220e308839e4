"""Writes this version's data folder, as tests/data_folders/VERSION.zip."""

import sys
import tempfile
import zipfile
from importlib.metadata import version
from pathlib import Path

import benchmarks.scratch  # noqa: F401

# isort: split
from django.conf import settings
from django.db import connection

from exports.dataset import export_study
from likewise.backups.tables import backed_up_tables
from tests.data_folders import FOLDER, archive_of
from tests.data_folders.filling import fill

# Django's groups and permissions, which Likewise does not use.
UNUSED = {"auth_group", "auth_group_permissions", "auth_user_groups", "auth_user_user_permissions"}


def check_every_table_is_filled():
    empty = {name for name, table in backed_up_tables().items() if not table._base_manager.exists()} - UNUSED
    assert not empty, f"Have filling.py put a row in {', '.join(sorted(empty))}."


def contents(file):
    if file.suffix != ".zip":
        return file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def check_nothing_is_private(files, scratch):
    for private in (settings.SECRET_KEY, settings.DATA_DIR, scratch, FOLDER.parents[1], sys.prefix):
        telling = [file for file in files if str(private).encode() in contents(file)]
        assert not telling, f"{telling} would give away {private}."


def main(scratch):
    study = fill(scratch)
    export_study(study, scratch / "export", ["features", "predictions"])
    check_every_table_is_filled()
    connection.cursor().execute("VACUUM")
    connection.close()
    data = [settings.DATA_DIR / "likewise.sqlite3", *settings.MEDIA_ROOT.rglob("*")]
    members = {f"data/{file.relative_to(settings.DATA_DIR)}": file for file in data}
    members |= {f"export/{file.name}": file for file in scratch.glob("export/*.csv")}
    check_nothing_is_private([file for file in members.values() if file.is_file()], scratch)
    target = archive_of(version("likewise"))
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
        for name in sorted(members):
            archive.write(members[name], name)
    print(f"{target}: {target.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
