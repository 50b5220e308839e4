import json
import zipfile
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from annotation import erasing
from annotation.errors import Refusal
from annotation.jobs.inline import run_pending
from annotation.models import Ranking, Stimulus, Study
from annotation.staff.models import Role
from likewise.backups import manifest, tables
from likewise.backups.restoring import restore_backup
from likewise.backups.saving import save_backup
from tests.factories import add_instances, make_rater, make_study, rank
from tests.staff import make_staff


def everything(settings):
    rows = {
        name: list(table._base_manager.order_by("pk").values())
        for name, table in tables.backed_up_tables().items()
    }
    files = [file for file in Path(settings.MEDIA_ROOT).rglob("*") if file.is_file()]
    return rows, {file.relative_to(settings.MEDIA_ROOT): file.read_bytes() for file in files}


@pytest.fixture
def study(db):
    study = make_study(12, ("face", "voice"), title='第一印象, "quoted" 100%s', raters_per_instance=3)
    make_staff(study, Role.OWNER)
    rank(make_rater(study))
    return study


@pytest.fixture
def move_house(settings, tmp_path):
    def move_house():
        tables.empty_all()
        settings.MEDIA_ROOT = tmp_path / "new-media"

    return move_house


@pytest.fixture
def backup(study, tmp_path):
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def with_manifest_changed(backup, change):
    changed = backup.with_name("changed.zip")
    with zipfile.ZipFile(backup) as old, zipfile.ZipFile(changed, "w") as new:
        contents = json.loads(old.read(manifest.NAME))
        change(contents)
        for name in old.namelist():
            new.writestr(name, json.dumps(contents) if name == manifest.NAME else old.read(name))
    return changed


def test_every_row_and_file_comes_back_exactly_and_work_goes_on(study, settings, tmp_path, move_house):
    half_way = make_rater(study)
    rank(half_way, batches=1)
    run_pending("scores")
    before = everything(settings)
    save_backup(tmp_path / "backup.zip")
    move_house()
    restore_backup(tmp_path / "backup.zip")
    assert everything(settings) == before
    assert rank(half_way).reason == rank(make_rater(study)).reason == "done"
    assert Ranking.objects.count() > len(before[0]["annotation_ranking"])


def test_media_that_changes_during_the_backup_matches_its_rows(study, settings, tmp_path, move_house):
    doomed = make_study(2)
    growing = default_storage.save("half-written", ContentFile(b"half"))
    listed = len(everything(settings)[1])

    def meanwhile(done, total, note):
        if (done, total, note) == (listed - 1, listed, "Media") and not study.instances.filter(name="12"):
            add_instances(study, 1)
            for stimulus in Stimulus.objects.filter(instance__study=doomed):
                default_storage.delete(stimulus.file)
            erasing.erase_study(doomed)
            Path(default_storage.path(growing)).write_bytes(b"half and half")

    save_backup(tmp_path / "backup.zip", meanwhile)
    after = everything(settings)
    move_house()
    restore_backup(tmp_path / "backup.zip")
    assert everything(settings) == after
    assert Study.objects.get().instances.count() == 13


def test_a_backup_is_private_and_nothing_is_ever_replaced(backup):
    assert backup.stat().st_mode & 0o077 == 0
    with pytest.raises(Refusal, match="already exists"):
        save_backup(backup)
    with pytest.raises(Refusal, match="already has studies"):
        restore_backup(backup)


def cut_short(backup):
    backup.write_bytes(backup.read_bytes()[:-100])
    return backup


def with_a_flipped_byte(backup):
    backup.write_bytes(backup.read_bytes().replace(b"a stand-in voice", b"a stand-in vOice"))
    return backup


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (cut_short, "damaged"),
        (with_a_flipped_byte, "damaged"),
        (lambda file: with_manifest_changed(file, dict.clear), "not a file that"),
        (lambda file: with_manifest_changed(file, lambda it: it["columns"].popitem()), "version that wrote"),
        (lambda file: with_manifest_changed(file, lambda it: it["media"].update({"../x": "y"})), "leads out"),
    ],
)
def test_a_spoiled_backup_is_refused_and_changes_nothing(backup, settings, move_house, spoil, message):
    move_house()
    before = everything(settings)
    with pytest.raises(Refusal, match=message):
        restore_backup(spoil(backup))
    assert everything(settings) == before
