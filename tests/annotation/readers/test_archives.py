import stat
import zipfile

import pytest

from annotation.errors import Refusal
from annotation.readers import limits
from annotation.readers.archives import safe_path, unpack


def zipped(folder, members, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(folder / "a.zip", "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "a.zip"


def contents(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_hidden_files_are_dropped_and_windows_slashes_make_folders(tmp_path):
    names = [
        "s/",
        "s/a.jpg",
        "s\\face\\b.JPG",
        "__MACOSX/s/._a.jpg",
        "s/.DS_Store",
        "s/Thumbs.db",
        "s/~$m.xlsx",
    ]
    unpack(zipped(tmp_path, dict.fromkeys(names, "")), tmp_path / "out")
    assert contents(tmp_path / "out") == ["s/a.jpg", "s/face/b.JPG"]


def zipped_without_the_utf8_flag(folder, name):
    archive = zipped(folder, {"x" * len(name): ""})
    archive.write_bytes(archive.read_bytes().replace(b"x" * len(name), name))
    return archive


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        ("Jose\u0301王.jpg".encode(), "José王.jpg"),
        ("José Müßig.jpg".encode("cp850"), "José Müßig.jpg"),
        ("照片/李婷.jpg".encode("gbk"), "照片/李婷.jpg"),
    ],
)
def test_names_from_macos_and_windows_keep_their_letters(tmp_path, stored, name):
    unpack(zipped_without_the_utf8_flag(tmp_path, stored), tmp_path / "out")
    assert contents(tmp_path / "out") == [name]


def test_a_name_in_another_code_page_is_refused(tmp_path):
    with pytest.raises(Refusal, match="unknown encoding"):
        unpack(zipped_without_the_utf8_flag(tmp_path, "Àgueda.jpg".encode("cp850")), tmp_path / "out")


@pytest.mark.parametrize(
    "name", ["../x", "a/../../x", "/x", "..\\x", "C:\\x", "C:x", "\\\\host\\x", "a/.. /x"]
)
def test_a_path_that_leads_out_is_refused_and_nothing_is_unpacked(tmp_path, name):
    with pytest.raises(Refusal, match="leads out"):
        safe_path(name)
    with pytest.raises(Refusal, match="leads out"):
        unpack(zipped(tmp_path, {"good.jpg": "", name: ""}), tmp_path / "deep" / "out")
    assert contents(tmp_path) == ["a.zip"]


def test_links_and_clashing_names_are_refused(tmp_path):
    link = zipfile.ZipInfo("link.jpg")
    link.external_attr = stat.S_IFLNK << 16
    with pytest.raises(Refusal) as refused:
        unpack(zipped(tmp_path, {link: "elsewhere", "a": "", "a/b": "", "a\\b": ""}), tmp_path / "out")
    for cause, problem in zip(
        ["is a link", "twice", "a file and a folder"], refused.value.problems, strict=True
    ):
        assert cause in problem


@pytest.mark.parametrize("limit", ["ARCHIVE_UNPACKED_BYTES", "ARCHIVE_MEMBER_BYTES", "ARCHIVE_FILES"])
def test_an_archive_past_a_limit_is_refused(tmp_path, monkeypatch, limit):
    archive = zipped(tmp_path, {"a": bytes(50_000), "b": ""})
    monkeypatch.setattr(limits, limit, 1 if limit == "ARCHIVE_FILES" else 10_000)
    with pytest.raises(Refusal, match="the limit is"):
        unpack(archive, tmp_path / "out")
    assert contents(tmp_path / "out") == []


def test_a_damaged_member_or_archive_is_named_and_leaves_nothing(tmp_path):
    archive = zipped(tmp_path, {"a.jpg": "sound", "b.jpg": "content"}, zipfile.ZIP_STORED)
    archive.write_bytes(archive.read_bytes().replace(b"content", b"changed"))
    with pytest.raises(Refusal, match=r"b\.jpg is damaged"):
        unpack(archive, tmp_path / "out")
    archive.write_bytes(archive.read_bytes()[:-30])
    with pytest.raises(Refusal, match=r"a\.zip is damaged"):
        unpack(archive, tmp_path / "out")
    assert list((tmp_path / "out").iterdir()) == []
