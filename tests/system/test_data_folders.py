"""Each version's data folder opens whole: in place on SQLite, and through a backup on PostgreSQL."""

import csv
import hashlib
import json
import shutil
import zipfile
from importlib.metadata import version

import pytest

from tests.data_folders import FOLDER, RATER_TOKEN, SLUG, STAFF_TOKEN, archive_of
from tests.harness.client import Client
from tests.harness.console import Console
from tests.harness.site import Site
from tests.harness.waiting import wait_for

STUDY = f"/api/v1/studies/{SLUG}"
# Not stored in the folder, so a later version may improve them.
MADE_AT_EXPORT = {"codebook", "differences", "distances", "reliability"}


@pytest.fixture(scope="module", params=sorted(FOLDER.glob("*.zip")), ids=lambda archive: archive.stem)
def kept(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("kept")
    shutil.unpack_archive(request.param, folder)
    return folder


def rows_of(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def media_of(data):
    files = (file for file in (data / "media").rglob("*") if file.is_file())
    return {file.relative_to(data): hashlib.sha256(file.read_bytes()).digest() for file in files}


def tables_of(backup):
    """Without the log, to which each backup and restore adds."""
    with zipfile.ZipFile(backup) as archive:
        names = [name for name in archive.namelist() if name.startswith("tables/") and "audit" not in name]
        lines = {name: archive.read(name).splitlines() for name in names}
    return {
        name: sorted(json.dumps(row, sort_keys=True) for line in own for row in json.loads(line))
        for name, own in lines.items()
    }


@pytest.fixture(scope="module")
def opened(kept, deployment, tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), **deployment) as site:
        if deployment:
            old = Site(site.folder / "old")
            shutil.copytree(kept / "data", old.data)
            old.run("backup", site.folder / "sqlite.zip")
            site.run("restore", "sqlite.zip")
            site.run("backup", "postgresql.zip")
            assert tables_of(site.folder / "postgresql.zip") == tables_of(site.folder / "sqlite.zip")
        else:
            shutil.copytree(kept / "data", site.data)
        assert media_of(site.data) == media_of(kept / "data")
        site.run("export", SLUG, "export", "--features", "--predictions")
        yield site.serve()


def test_this_version_has_left_its_data_folder():
    assert archive_of(version("likewise")).exists(), "Run python -m tests.data_folders.making"


def test_every_stored_cell_is_exported_as_it_was(kept, opened):
    tables = [table for table in (kept / "export").glob("*.csv") if table.stem not in MADE_AT_EXPORT]
    assert {"rankings", "labels", "scores", "predictions"} <= {table.stem for table in tables}
    for table in tables:
        then, now = rows_of(table), rows_of(opened.folder / "export" / table.name)
        # A later version may add columns.
        assert [{name: row[name] for name in then[0]} for row in now] == then, table.name


def test_staff_sign_in_and_every_page_and_file_opens(opened):
    with Console(opened.port) as console:
        paths = console.sign_in().open_everything(SLUG)
        assert console.request("OPTIONS", f"{STUDY}/status/").status == 405
    for part in ("/videos/1/", "/dataset.zip", "/report.html", "/models/", "/labelling/", "/media/"):
        assert any(part in path for path in paths), part


def test_the_work_that_was_under_way_goes_on(opened):
    with Client(opened.port) as client:
        client.headers["Authorization"] = f"Bearer {RATER_TOKEN}"
        batch = client.request("POST", "/api/v1/batches/").json()["batch"]
        order = {"order": [item["key"] for item in batch["items"]]}
        assert client.request("PUT", f"/api/v1/batches/{batch['id']}/ranking/", order).status == 200
        opened.wait_until_scored()

        client.headers["Authorization"] = f"Bearer {STAFF_TOKEN}"
        ((before,),) = opened.query("SELECT count(*) FROM annotation_instance")
        assert client.request("POST", f"{STUDY}/uploads/1/import/", {}).status < 300
        wait_for(lambda: client.request("GET", f"{STUDY}/uploads/1/").json()["state"] == "done", "the upload")
        assert opened.query("SELECT count(*) FROM annotation_instance") == [(before + 1,)]
