import os
from pathlib import Path

import pytest
from django.core.files.storage import default_storage
from django.db import connection

from annotation import studies
from annotation.errors import Refusal
from annotation.intake import sections
from annotation.intake.creating import create_from_file
from annotation.jobs.inline import run_pending
from annotation.models import Stimulus, Study
from exports.dataset import export_study
from tests.factories import make_rater, rank
from tests.samples import picture, write_media

pytestmark = pytest.mark.django_db
BASE = 'slug = "s"\ninstances = "."\nadults_with_rights = true\n'
LISTED = BASE.replace('"."', '"instances.csv"')


@pytest.fixture
def create(tmp_path):
    write_media(tmp_path, ["a", "b"])

    def create(text=BASE, manifest=None, **options):
        (tmp_path / "study.toml").write_text(text)
        if manifest:
            (tmp_path / "instances.csv").write_text(manifest)
        return create_from_file(tmp_path / "study.toml", **options)

    return create


@pytest.fixture
def stored_files(settings):
    return lambda: {path for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


@pytest.mark.django_db(transaction=True)
def test_the_data_folder_and_exports_beside_the_study_file_are_not_instances(create, tmp_path, settings):
    settings.DATA_DIR = tmp_path / "likewise-data"
    settings.MEDIA_ROOT = settings.DATA_DIR / "media"
    study, _ = create()
    export_study(study, tmp_path / "out")
    write_media(tmp_path / "older-data", ["of another study"])
    (tmp_path / "older-data" / "likewise.sqlite3").touch()
    _, outcome = create()
    assert any(settings.MEDIA_ROOT.rglob("*.jpg"))
    assert (outcome.added, outcome.notes) == (0, [])


def test_what_a_killed_import_left_is_deleted_but_not_what_one_is_working_on(create, settings):
    killed, running = (Path(settings.MEDIA_ROOT, name) for name in (".intake-killed", ".intake-running"))
    for folder in (killed, running):
        write_media(folder, ["a"])
    os.utime(killed, (0, 0))
    create()
    assert list(Path(settings.MEDIA_ROOT).glob(".intake-*")) == [running]


def test_a_folder_becomes_an_open_study_with_the_tasks_that_its_media_allow(create, tmp_path):
    write_media(tmp_path, ["a", "b", "c"], ["voice"])
    study, outcome = create()
    assert (study.status, outcome.added) == ("open", 3)
    assert dict(study.pools.values_list("task", "size")) == {"F": 2, "V": 3, "FV": 2}
    assert outcome.notes == ["Without a face file, and so left out of the tasks that need one: c."]
    face = Stimulus.objects.get(instance__name="a", modality="face")
    assert Path(default_storage.path(face.original)).read_bytes() == (tmp_path / "face/a.jpg").read_bytes()
    assert face.file != face.original


def test_every_problem_is_reported_at_once_and_nothing_changes(create, tmp_path, stored_files):
    (tmp_path / "face/cut.jpg").write_bytes((tmp_path / "face/a.jpg").read_bytes()[:900])
    rows = "a,East,a.jpg\na,,b.jpg\nb,eest,b.jpg\nc,,gone.jpg\nd,,face/cut.jpg\n,,a.jpg\ne,,\n"
    with pytest.raises(Refusal) as refused:
        create(
            LISTED + 'groups = ["east"]\nbatch_sise = 3\nraters_per_instance = 0', "id,group,face\n" + rows
        )
    expected = [
        "study.toml: “batch_sise” is not a known key. Did you mean “batch_size”?",
        "study.toml: raters_per_instance: Ensure this value is greater than or equal to 1.",
        "row 7: “id” is empty",
        "row 3: the id “a” is also in row 2",
        "row 5: there is no file “gone.jpg”",
        "row 8: “e” has no face, dressing or voice file",
        "row 4: the study has no group “eest”. Did you mean “east”?",
        "row 6: face/cut.jpg is damaged",
    ]
    for part, problem in zip(expected, refused.value.problems, strict=True):
        assert part in problem
    assert not Study.objects.exists()
    assert not stored_files()


def test_bad_files_can_be_left_out_on_request(create, tmp_path):
    (tmp_path / "face/c.jpg").write_text("not a picture")
    _, outcome = create(skip_bad=True)
    assert (outcome.added, len(outcome.refused)) == (2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BASE.replace("true", "false"), "Confirm that the people shown are adults"),
        (BASE.replace("true", '"no"'), "adults_with_rights must be true or false"),
        ("", "(?s)slug is missing.*adults.*instances is missing"),
        (BASE.replace('"s"', '"my study"'), "slug: Enter a valid"),
        (BASE.replace('"."', '"gone"'), "there is no “gone”"),
        (BASE.replace('"."', '"C:\\Users"'), "not valid TOML.*Windows paths"),
        (BASE + 'tasks = ["DV"]', "“DV” is none of"),
        (BASE + "tau = nan", "tau must be a number"),
        (BASE + 'groups = ["a", "A"]', "“A” is there twice"),
        (BASE + 'groups = [{name = "a", max_rater = 2}]', "Did you mean “max_raters”"),
    ],
)
def test_a_faulty_study_file_is_refused(create, text, message):
    with pytest.raises(Refusal, match=message):
        create(text)


def test_running_again_adds_only_what_is_new(create, tmp_path, stored_files):
    study, _ = create(BASE + 'title = "First"')
    link, files = studies.join_link(study), stored_files()
    studies.set_status(study, "paused")
    assert create()[1].unchanged == 2
    assert stored_files() == files
    write_media(tmp_path, ["b", "c"], ["dressing"])
    study, outcome = create(BASE + "raters_per_instance = 3")
    assert (outcome.added, outcome.extended, outcome.unchanged) == (1, 1, 1)
    assert (study.title, study.raters_per_instance, study.status) == ("First", 3, "paused")
    assert studies.join_link(study) == link


def test_named_groups_replace_the_default_one(create):
    create()
    study, _ = create(BASE + 'groups = ["east", "west"]')
    assert list(study.pools.values_list("group__name", flat=True)) == ["east", "west"]


def test_what_raters_have_judged_cannot_be_changed_by_running_again(create, tmp_path, stored_files):
    study, _ = create()
    rank(make_rater(study))
    files = stored_files()
    picture(99).save(tmp_path / "face/a.jpg")
    write_media(tmp_path, ["c"])
    with pytest.raises(Refusal, match=r"(?s)question: it would change.*face/a.jpg differs from the face"):
        create(BASE + 'question = "Who is tallest?"\ntitle = "New"')
    study.refresh_from_db()
    assert (study.title, study.instances.count(), stored_files()) == ("", 2, files)


def test_changing_a_media_setting_prepares_the_media_again(create, tmp_path, stored_files):
    write_media(tmp_path, ["a"], ["voice"])
    study, _ = create()
    face, count = Stimulus.objects.filter(modality="face").first(), len(stored_files())
    assert Stimulus.objects.get(modality="voice").details["gain_db"] != 0
    study, _ = create(BASE + "level_loudness = false")
    assert Stimulus.objects.get(modality="voice").details["gain_db"] == 0
    studies.update_study(study, level_loudness=True)
    run_pending("media")
    study.refresh_from_db()
    assert Stimulus.objects.get(modality="voice").details["gain_db"] != 0
    assert not study.media_outdated
    assert (Stimulus.objects.get(pk=face.pk).file, len(stored_files())) == (face.file, count)


@pytest.mark.django_db(transaction=True)
def test_a_section_that_refuses_undoes_everything(create, monkeypatch, stored_files):
    def apply(study, value):
        raise Refusal(f"No room for {value} among {study.instances.count()} instances.")

    section = sections.Section("extra", lambda value, folder: value * 2, apply, lambda study: None)
    monkeypatch.setitem(sections.sections(), "extra", section)
    with pytest.raises(Refusal, match="No room for 4 among 2 instances"):
        create(BASE + "extra = 2")
    assert not Study.objects.exists()
    assert not stored_files()


@pytest.mark.django_db(transaction=True)
def test_no_transaction_is_open_while_media_is_converted_or_stored(create):
    in_transaction = []
    create(progress=lambda done, total, note: in_transaction.append(connection.in_atomic_block))
    assert in_transaction == [False] * 4
