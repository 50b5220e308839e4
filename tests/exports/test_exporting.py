"""Exporting into a folder: when, over what, and what is left out."""

import csv
import io
import re
import threading

import mlcroissant
import numpy as np
import pytest
from click.testing import CliRunner
from django.db import connection
from hypothesis import given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from annotation import erasing, excluding
from annotation.errors import Refusal
from annotation.intake.rankings import import_rankings
from annotation.staff.models import AuditEntry
from exports import extras
from exports.dataset import export_study
from exports.formats import workbook
from exports.spreadsheet import write_csv
from likewise.commands import score
from likewise.commands.export import command
from scoring.importing import import_scores
from scoring.rescoring import rescore_study
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


def rows(folder, name):
    return list(csv.DictReader(io.StringIO((folder / f"{name}.csv").read_text("utf-8"))))


def ranked_study(size=4, **settings):
    study = make_study(size, **settings)
    rank(make_rater(study))
    return study


@pytest.mark.parametrize("size", [0, 3])
def test_the_command_works_before_there_is_any_answer(tmp_path, size):
    study, folder = make_study(size), tmp_path / "new" / "folder"
    result = CliRunner().invoke(
        command, [study.slug, str(folder), "--xlsx", "--parquet", "--media"], catch_exceptions=False
    )
    assert sorted(result.stdout.splitlines()) == sorted(map(str, folder.iterdir()))
    assert (
        (folder / "scores.csv").read_text().startswith("id,group,task,component,score,raw,raters,low,high,")
    )
    assert (rows(folder, "scores"), rows(folder, "rankings"), len(rows(folder, "instances"))) == (
        [],
        [],
        size,
    )
    assert AuditEntry.objects.get(study=study).detail == "xlsx, parquet, media"


def test_stale_scores_are_brought_up_to_date(tmp_path):
    study = ranked_study()
    rescore_study(study)
    rank(make_rater(study))
    export_study(study, tmp_path)
    assert {row["raters"] for row in rows(tmp_path, "scores")} == {"2"}


@pytest.mark.django_db(transaction=True)
def test_an_answer_that_arrives_meanwhile_is_stored_and_is_in_no_table(tmp_path):
    study = ranked_study()

    def answer():
        rank(make_rater(study))
        connection.close()

    def progress(done, total, note=""):
        if note == "Writing scores":
            thread = threading.Thread(target=answer)
            thread.start()
            thread.join(60)

    export_study(study, tmp_path, (), progress)
    assert study.raters.filter(batches_done=1).count() == 2
    assert [len(rows(tmp_path, name)) for name in ("raters", "batches", "rankings")] == [1, 1, 4]


def test_mlcroissant_reads_an_export_without_parquet(tmp_path):
    export_study(ranked_study(), tmp_path)
    dataset = mlcroissant.Dataset(tmp_path / "croissant.json")
    for record_set in dataset.metadata.record_sets:
        assert len(list(dataset.records(record_set.id))) == len(rows(tmp_path, record_set.id))
    assert [record["rankings/rank"] for record in dataset.records("rankings")] == [1, 2, 3, 4]


def test_what_was_imported_has_no_positions_times_or_intervals(tmp_path):
    study = make_study(3, ("face", "voice"))
    (tmp_path / "r.csv").write_text(
        "batch,rater,item,rank\n" + "".join(f"{b},Ann Lee,{n},{n + 1}\n" for b in "ab" for n in range(3))
    )
    (tmp_path / "s.csv").write_text("id,score\n0,2\n1,9\n")
    import_rankings(study, tmp_path / "r.csv", task="F")
    import_scores(study, tmp_path / "s.csv", task="V")
    export_study(study, out := tmp_path / "out", ())
    assert {(row["position"], row["liked_ms"], row["met_before"]) for row in rows(out, "rankings")} == {
        ("", "", "")
    }
    voices = [
        (row["id"], row["score"], row["raters"], row["low"])
        for row in rows(out, "scores")
        if row["task"] == "V"
    ]
    assert voices == [("1", "9.0", "", ""), ("0", "2.0", "", "")]
    assert "Ann Lee" not in (out / "raters.csv").read_text()
    (election,) = (out / "preflib").iterdir()
    assert (election.suffix, election.read_text().splitlines()[-1]) == (".soc", "2: 1,2,3")


def test_exporting_again_drops_an_erased_instance_and_keeps_the_users_files(tmp_path):
    study = ranked_study(3)
    export_study(study, tmp_path, ["media", "xlsx"])
    before = {row["item"]: row["position"] for row in rows(tmp_path, "rankings")}
    (tmp_path / "notes.txt").write_text("mine")
    (tmp_path / "dataset.xlsx").write_text("edited")
    erasing.erase_instance(study.instances.get(name="1"))
    export_study(study, tmp_path, ["media"])
    del before["1"]
    assert [(row["item"], row["position"]) for row in rows(tmp_path, "rankings")] == list(before.items())
    assert len(list((tmp_path / "media" / "face").iterdir())) == 2
    assert [(tmp_path / name).read_text() for name in ("notes.txt", "dataset.xlsx")] == ["mine", "edited"]
    erasing.erase_instance(study.instances.get(name="2"))
    export_study(study, tmp_path)
    assert rows(tmp_path, "rankings") == []
    assert not (tmp_path / "media").exists()


@pytest.mark.parametrize("name", ["instances.csv", "scores.csv", "SHA256SUMS"])
def test_a_file_that_no_export_wrote_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(Refusal, match=name):
        export_study(make_study(2), tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_workbook_that_was_edited_is_not_replaced(tmp_path):
    export_study(study := make_study(2), tmp_path, ["xlsx"])
    (tmp_path / "dataset.xlsx").write_text("a week's work")
    with pytest.raises(Refusal, match=r"dataset\.xlsx"):
        export_study(study, tmp_path, ["xlsx"])
    assert (tmp_path / "dataset.xlsx").read_text() == "a week's work"


@pytest.mark.parametrize("tau", [None, 0.3])
def test_the_readmes_command_gives_the_scores_again_after_erasures_and_exclusions(tmp_path, monkeypatch, tau):
    study, rng = make_study(14, batch_size=4, raters_per_instance=6, tau=tau), np.random.default_rng(0)
    for old, new in enumerate(["007", "07", "=1+1", "-3", "'@x"]):
        study.instances.filter(name=str(old)).update(name=new)
    raters = [make_rater(study) for _ in range(6)]
    for rater in raters:
        rank(rater, key=lambda instance: instance.pk + rng.normal(0, 3))
    rescore_study(study)
    excluding.set_excluded(raters[0], True, "careless")
    erasing.erase_rater(raters[1])
    for name in ("5", "6", "7", "8", "9"):
        erasing.erase_instance(study.instances.get(name=name))
    export_study(study, tmp_path)
    monkeypatch.chdir(tmp_path)
    arguments = re.search(r"`likewise score (.*?)`", (tmp_path / "README.md").read_text("utf-8"))[1].split()
    _, *again = csv.reader(io.StringIO(CliRunner().invoke(score.command, arguments).stdout))
    assert len(again) == 9
    assert again == [list(row.values())[:9] for row in rows(tmp_path, "scores")]


def test_a_failed_export_leaves_the_last_one_whole(tmp_path, settings):
    study = make_study(2)
    export_study(study, tmp_path)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    (settings.MEDIA_ROOT / study.instances.first().stimuli.get().file).unlink()
    with pytest.raises(Refusal, match="is not in the data folder"):
        export_study(study, tmp_path, ["media"])
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_parquet_without_its_extra_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", lambda name: None)
    with pytest.raises(Refusal, match=r"likewise\[parquet\]"):
        export_study(make_study(2), tmp_path, ["parquet"])


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(tmp_path, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 11)
    export_study(make_study(25), tmp_path, ["xlsx"])
    book = CalamineWorkbook.from_path(tmp_path / "dataset.xlsx")
    sheets = [
        book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in ("instances", "instances 2", "instances 3")
    ]
    assert [row[0] for sheet in sheets for row in sheet[1:]] == [str(number) for number in range(25)]
    assert {sheet[0][0] for sheet in sheets} == {"id"}


@given(st.text("'=+-@ \t\r\n,\"1a", min_size=1))
def test_any_text_stays_one_cell_and_starts_no_formula(text):
    stream = io.StringIO(newline="")
    write_csv(stream, ["text", "number"], [(text, -1.5)])
    stream.seek(0)
    _, (cell, number) = csv.reader(stream)
    lines = io.StringIO(text, newline=None).read()
    assert (cell in (lines, f"'{lines}"), number) == (True, "-1.5")
    assert not cell.lstrip().startswith(tuple("=+-@")) or cell[1:].isdigit()
