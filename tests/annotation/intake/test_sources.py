import shutil
import unicodedata
import zipfile

import numpy as np
import pytest
import soundfile
from PIL import Image

from annotation.errors import Refusal
from annotation.intake.adding import add_instances
from annotation.intake.sources import Reading, list_source
from tests.factories import make_study
from tests.samples import voice, write_media

NAMES = ["007", "José", "NA", "王芳"]


def touch(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(name)
    return folder


@pytest.fixture
def listed(tmp_path_factory):
    def listed(source, groups=("all",), **options):
        return list_source(source, Reading(groups, **options), tmp_path_factory.mktemp("scratch"))

    return listed


def shape(listing):
    assert listing.problems == []
    return {entry.name: sorted(entry.files) for entry in listing.entries}


def test_a_zip_from_macos_or_windows_lists_like_a_clean_folder(tmp_path, listed):
    clean = touch(
        tmp_path / "clean",
        *(f"{kind}/{name}.{end}" for name in NAMES for kind, end in [("face", "jpg"), ("voice", "wav")]),
    )
    with (
        zipfile.ZipFile(tmp_path / "mac.zip", "w") as mac,
        zipfile.ZipFile(tmp_path / "WIN.ZIP", "w") as windows,
    ):
        for name in NAMES:
            for path in (f"Faces/{name}.JPG", f"voice/{name}.WAV"):
                mac.writestr(unicodedata.normalize("NFD", f"My study/{path}"), "")
                mac.writestr(f"__MACOSX/My study/{path.replace('/', '/._')}", "")
                windows.writestr(f"My study/{path}".replace("/", "\\"), "")
        windows.writestr("My study\\Faces\\Thumbs.db", "")
    assert shape(listed(clean)) == {name: ["face", "voice"] for name in NAMES}
    for archive in ("mac.zip", "WIN.ZIP"):
        assert shape(listed(tmp_path / archive)) == shape(listed(clean))
        assert listed(tmp_path / archive).notes == []


def test_loose_files_are_sorted_by_their_kind(tmp_path, listed):
    touch(tmp_path, "a.png", "a.mp3", "b.jpg", "notes.docx")
    listing = listed(tmp_path, pictures_as="dressing")
    assert shape(listing) == {"a": ["dressing", "voice"], "b": ["dressing"]}
    assert "notes.docx" in listing.notes[0]


def test_a_folder_named_as_a_group_sets_the_group(tmp_path, listed):
    touch(tmp_path, "East/face/a.jpg", "face/west/b.jpg", "face/c.jpg")
    assert [entry.group for entry in listed(tmp_path, ["east", "west"]).entries] == ["east", "west", ""]


def test_two_files_for_one_place_and_files_of_the_wrong_kind_are_problems(tmp_path, listed):
    first, second = listed(touch(tmp_path, "face/a.jpg", "face/a.png", "face/b.psd")).problems
    assert first.startswith("face/a.png and face/a.jpg would both be the face of “a”")
    assert second.startswith("face/b.psd is not a picture")


@pytest.mark.parametrize(
    "spelling",
    [
        "face/José.jpg",
        "face\\José.jpg",
        ".\\FACE\\josé.JPG",
        "C:\\Users\\me\\study\\face\\José.jpg",
        "José.jpg",
    ],
)
@pytest.mark.parametrize("confined", [False, True])
def test_a_manifest_finds_its_file_however_the_path_is_spelt(tmp_path, listed, spelling, confined):
    touch(tmp_path, unicodedata.normalize("NFD", "face/José.jpg"))
    (tmp_path / "m.csv").write_text(f"ID;Face;Voice;Gruop\n007;{spelling};NA;x\n")
    listing = listed(tmp_path / "m.csv", confined=confined)
    assert shape(listing) == {"007": ["face"]}
    assert listing.entries[0].files["face"].path.samefile(next(tmp_path.glob("face/*")))
    assert listing.notes == ["m.csv: the column “gruop” is not used. Did you mean “group”?"]


def test_an_uploaded_manifest_reaches_nothing_outside_its_upload(tmp_path, listed):
    upload = touch(tmp_path, "secret.jpg", "upload/a.jpg") / "upload"
    (upload / "link.jpg").symlink_to(tmp_path / "secret.jpg")
    (upload / "m.csv").write_text(f"id,face\n1,../secret.jpg\n2,{tmp_path}/secret.jpg\n3,link.jpg\n")
    assert len(shape(listed(upload))) == 3
    listing = listed(upload, confined=True)
    assert not any(entry.files for entry in listing.entries)
    assert ["leads out" in problem for problem in listing.problems] == [True, False, True]


def test_a_manifest_uploaded_beside_a_zip_names_the_files_in_it(tmp_path, listed):
    shutil.make_archive(tmp_path / "upload/photos", "zip", touch(tmp_path / "in", "Pilot/pics/x.jpg"))
    (tmp_path / "upload/people.csv").write_text("id,face\na,pics/x.jpg\n")
    assert shape(listed(tmp_path / "upload", confined=True)) == {"a": ["face"]}


@pytest.mark.django_db
def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="No instances were found"):
        add_instances(make_study(0), tmp_path)


@pytest.mark.django_db
def test_duplicates_and_near_duplicates_are_pointed_out_also_against_earlier_imports(tmp_path):
    study = make_study(0)
    first = write_media(tmp_path / "first", ["a", "b"], ["face", "voice"])
    Image.fromarray(np.random.default_rng(0).integers(0, 256, (30, 30), np.uint8)).resize((300, 400)).save(
        first / "face/b.jpg"
    )
    speech = voice(7) + np.random.default_rng(0).normal(0, 0.03, 16_000) * np.abs(voice(7)) * 10
    soundfile.write(first / "voice/b.wav", speech, 16_000)
    assert add_instances(study, first).notes == []
    later = write_media(tmp_path / "later", ["c", "d"], ["face", "voice"])
    shutil.copy(first / "face/a.jpg", later / "face/c.jpg")
    Image.open(first / "face/b.jpg").reduce(2).save(later / "face/d.jpg", quality=80)
    soundfile.write(later / "voice/d.wav", np.pad(speech / 3, 5000), 16_000)
    assert add_instances(study, later).notes == [
        "The face of “c” is a duplicate of that of “a”.",
        "The face of “d” is a near-duplicate of that of “b”.",
        "The voice of “d” is a near-duplicate of that of “b”.",
    ]


def test_one_picture_is_not_taken_for_a_manifest(tmp_path, listed):
    touch(tmp_path, "1.JPG")
    with pytest.raises(Refusal, match=r"1\.JPG is one picture or sound\. Name its folder"):
        listed(tmp_path / "1.JPG")


def test_a_misspelt_group_folder_and_an_unknown_column_are_pointed_out(tmp_path, listed):
    touch(tmp_path, "east/a.jpg", "wets/b.jpg")
    assert listed(tmp_path, ["east", "west"]).notes == [
        "In no group's folder, so every group rates them: wets/b.jpg."
    ]
    (tmp_path / "m.csv").write_text("id,group,person,face,outfit\n1,,,east/a.jpg,wets/b.jpg\n")
    assert listed(tmp_path / "m.csv").notes == [
        "m.csv has no column dressing or voice. Columns not used: “outfit”."
    ]
