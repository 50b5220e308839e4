"""Exports that a worker makes and keeps."""

import hashlib
import zipfile
from contextlib import nullcontext
from pathlib import Path

import pytest

from annotation import erasing
from annotation.errors import Conflict
from annotation.jobs.inline import run_pending
from annotation.jobs.kinds import Stale
from exports import packing, stored
from exports.models import Export
from tests.factories import make_rater, make_study, rank
from tests.staff import make_staff

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    study = make_study(3, slug="kept")
    rank(make_rater(study))
    return study


@pytest.fixture
def user():
    return make_staff()


@pytest.fixture
def committed(django_capture_on_commit_callbacks):
    return lambda: django_capture_on_commit_callbacks(execute=True)


def files(settings):
    return [path.name for path in settings.MEDIA_ROOT.glob("*/exports/**/*") if path.is_file()]


def read(export, user, name):
    export.refresh_from_db()
    with zipfile.ZipFile(stored.download_path(export, user)) as archive:
        return archive.read(f"kept/{name}").decode()


def test_a_job_packs_the_export_and_leaves_only_the_zip(study, user, settings):
    export = stored.request_export(study, user, ["media"])
    assert stored.request_export(study, user, ["media"]) == export
    with pytest.raises(Conflict, match="not ready"):
        stored.download_path(export, user)
    assert run_pending("export") == 1
    assert "media/face/" in read(export, user, "SHA256SUMS")
    content = Path(stored.download_path(export, user)).read_bytes()
    assert (export.size, export.sha256) == (len(content), hashlib.sha256(content).hexdigest())
    assert files(settings) == ["dataset.zip"]


@pytest.mark.parametrize("whom", ["rater", "instance"])
def test_an_erasure_deletes_the_studys_exports_and_no_others(study, user, settings, committed, whom):
    export, other = (stored.request_export(each, user, []) for each in (study, make_study(2)))
    run_pending("export")
    with committed():
        erasing.erase_rater(study.raters.get()) if whom == "rater" else erasing.erase_instance(
            study.instances.first()
        )
    with pytest.raises(Conflict, match="erased"):
        read(export, user, "raters.csv")
    other.refresh_from_db()
    assert Path(stored.download_path(other, user)).exists()
    assert files(settings) == ["dataset.zip"]


@pytest.mark.parametrize("step", ["Writing rankings", "Packing"])
@pytest.mark.parametrize("draft_removed", [True, False])
def test_an_export_under_way_starts_again_after_a_withdrawal(
    study, user, settings, committed, step, draft_removed
):
    export, rater = stored.request_export(study, user, []), study.raters.get()

    def withdraw(done, total, note=""):
        if note == step and study.raters.exists():
            with committed() if draft_removed else nullcontext():
                erasing.erase_rater(rater)

    packing.run_job(Stale(study.pk, str(export.pk), 0), withdraw)
    assert (Export.objects.get().state, files(settings)) == ("waiting", [])
    run_pending("export")
    assert rater.pseudonym not in read(export, user, "raters.csv")


def test_only_the_newest_are_kept(user, settings, committed, monkeypatch):
    monkeypatch.setattr(stored, "KEPT", 2)
    study, made = make_study(0), []
    for _ in range(3):
        with committed():
            made.append(stored.request_export(study, user, []))
        run_pending("export")
    assert list(study.exports.all()) == made[:0:-1]
    assert len(files(settings)) == 2


def test_a_file_that_is_gone_is_made_again(study, user):
    export = stored.request_export(study, user, [])
    run_pending("export")
    export.refresh_from_db()
    Path(stored.download_path(export, user)).unlink()
    with pytest.raises(Conflict, match="made again"):
        stored.download_path(export, user)
    run_pending("export")
    assert read(export, user, "scores.csv").count("\n") == 4


def test_a_failure_is_shown_and_asking_again_retries(study, user, settings):
    face = settings.MEDIA_ROOT / study.instances.first().stimuli.get().file
    face.unlink()
    export = stored.request_export(study, user, ["media"])
    run_pending("export")
    _, job, state = stored.status_of(export)
    assert (state, "is not in the data folder" in job.error) == ("failed", True)
    face.write_bytes(b"back")
    assert stored.request_export(study, user, ["media"]) == export
    run_pending("export")
    assert [each.state for each in stored.list_exports(study)] == ["ready"]
