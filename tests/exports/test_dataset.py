"""What an export holds, read back by independent readers."""

import csv
import hashlib
import io
import json
import re
import tomllib
import zipfile
from collections import Counter

import mlcroissant
import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from preflibtools.instances import OrdinalInstance, sanity
from python_calamine import CalamineWorkbook

from annotation.readers.rankings import read_rankings
from likewise.commands import score

pytestmark = pytest.mark.django_db


def rows(rich, name):
    with (rich.folder / f"{name}.csv").open(encoding="utf-8", newline="") as stream:
        return list(csv.DictReader(stream))


def typed(rich, name):
    return pd.read_parquet(rich.folder / "parquet" / f"{name}.parquet")


@pytest.mark.parametrize("method", ["svm", "thurstone", "plackett-luce"])
def test_scoring_the_exported_rankings_gives_the_exported_scores(rich, method):
    options = ["--intervals"] if method == "svm" else ["--method", method]
    printed = CliRunner().invoke(score.command, [str(rich.folder / "rankings.csv"), *options]).stdout
    again = {(row["item"], row["group"], row["task"]): row for row in csv.DictReader(io.StringIO(printed))}
    name = method.replace("-", "_")
    columns = {"score": name, "raw": f"{name}_raw"}
    if method == "svm":
        columns = {each: each for each in ("component", "score", "raw", "raters", "low", "high")}
    exported = rows(rich, "scores")
    assert len(exported) == len(again) == 4 * len(rich.names)
    for row in exported:
        other = again[row["id"], row["group"], row["task"]]
        assert [row[ours] for ours in columns.values()] == [other[theirs] for theirs in columns]


def test_rankings_hold_positions_times_and_earlier_meetings(rich):
    expected = []
    for rater, answers in rich.given.items():
        for answer in answers:
            earlier = {name for other in answers if other.batch < answer.batch for name in other.cards}
            expected += [
                (answer.batch, rater, name, rank, answer.cards.index(name) + 1, time, name in earlier)
                for rank, (name, time) in enumerate(zip(answer.order, answer.times, strict=True), start=1)
            ]
    table = typed(rich, "rankings")
    columns = ["batch", "rater", "item", "rank", "position", "liked_ms", "met_before"]
    assert list(table[columns].itertuples(index=False, name=None)) == sorted(expected, key=lambda row: row[0])
    assert table.met_before.mean() == 0.5
    assert set(table.rater[table.excluded]) == {rich.excluded}


def test_raters_come_with_their_answers_consent_checks_and_exclusion(rich):
    raters = typed(rich, "raters").set_index("rater")
    one = raters.loc[rich.excluded]
    assert (one.group, one.source, one.age, one.checks_failed, one.excluded) == (
        "=west",
        "participant",
        "+30",
        2,
        True,
    )
    assert one.exclusion_reason == f"={rich.excluded} failed\rtwo checks"
    assert raters.group_answer.isna().all()
    assert Counter(raters.source + " " + raters.activity) == {"participant rank": 10, "simulated label": 5}
    assert "withdraw" in typed(rich, "consents").set_index("consent").text[one.consent]


def test_no_file_holds_a_recruitment_id(rich):
    with zipfile.ZipFile(rich.folder / "dataset.xlsx") as book:
        contents = [book.read(name) for name in book.namelist()]
    contents += [path.read_bytes() for path in rich.folder.rglob("*") if path.is_file()]
    assert any(rich.excluded.encode() in content for content in contents)
    assert not any(re.search(b"PROLIFIC-77|SESSION-88", content) for content in contents)


def test_no_csv_cell_is_a_formula_and_our_reader_gets_the_ids_back(rich):
    for path in rich.folder.glob("*.csv"):
        cells = [cell for row in rows(rich, path.stem) for cell in row.values()]
        assert [cell for cell in cells if re.match(r"\s*[=+@]|-[^\d]", cell)] == [], path.name
    assert {item for batch in read_rankings(rich.folder / "rankings.csv") for item in batch.items} == set(
        rich.names
    )


def test_the_readmes_pandas_line_keeps_ids_and_negative_numbers(rich, monkeypatch):
    line = re.search(r"```python\n(.*?)\n```", (rich.folder / "README.md").read_text("utf-8"), re.DOTALL)[1]
    monkeypatch.chdir(rich.folder)
    exec(line, names := {"pandas": pd})
    scores = names["scores"]
    assert {"007", "-5", "NA", "1e5", "张伟", 'a,"b"'} <= set(scores.id)
    assert scores.raw.min() < 0
    np.testing.assert_allclose(scores.raw, typed(rich, "scores").raw, atol=1e-12)


def test_every_format_has_the_codebooks_columns_and_the_same_rows(rich):
    book = CalamineWorkbook.from_path(rich.folder / "dataset.xlsx")
    codebook = typed(rich, "codebook")
    assert (
        {path.stem for path in rich.folder.glob("*.csv")}
        == set(book.sheet_names)
        == {*codebook.table, "codebook"}
    )
    for name, declared in codebook.groupby("table"):
        table, (header, *sheet) = (
            typed(rich, name),
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(),
        )
        plain = pd.read_csv(rich.folder / f"{name}.csv")
        assert list(declared.column) == list(table.columns) == list(plain.columns) == header
        assert len(table) == len(plain) == len(sheet) > 0
        for at, (column, kind) in enumerate(zip(declared.column, declared.type, strict=True)):
            cells = [row[at] for row in sheet]
            if kind == "text":
                assert cells == list(table[column].fillna(""))
            elif kind != "time":
                for numbers in (plain[column], [np.nan if cell == "" else cell for cell in cells]):
                    np.testing.assert_allclose(numbers, table[column].astype(float), atol=1e-12)


def test_the_spss_syntax_declares_each_column_wide_enough_for_its_text(rich):
    blocks = re.findall(
        r"FILE='(\w+)\.csv'.*?VARIABLES=(.*?)\.\n", (rich.folder / "spss.sps").read_text("utf-8"), re.DOTALL
    )
    skipped = {path.stem for path in rich.folder.glob("*.csv")} - {name for name, _ in blocks}
    assert skipped == {"consents", "raters"}  # They hold line breaks.
    for name, variables in blocks:
        table = rows(rich, name)
        assert variables.split()[::2] == list(table[0])
        for column, width in re.findall(r"(\w+) A(\d+)", variables):
            assert max(len(row[column].encode()) for row in table) <= int(width)


def test_preflibtools_reads_the_rankings_that_count(rich):
    found = Counter()
    for path in (rich.folder / "preflib").iterdir():
        election = OrdinalInstance(str(path))
        assert sanity.metadata(election) + sanity.orders(election) == []
        for order, voters in election.multiplicity.items():
            found[path.stem[-1], *(election.alternatives_name[number] for (number,) in order)] += voters
    counted = [answer for rater, own in rich.given.items() if rater != rich.excluded for answer in own]
    assert found == Counter((answer.task, *answer.order) for answer in counted)


def test_mlcroissant_reads_every_table(rich):
    dataset = mlcroissant.Dataset(rich.folder / "croissant.json")
    assert len(dataset.metadata.record_sets) == len(list(rich.folder.glob("*.csv"))) - 1
    for record_set in dataset.metadata.record_sets:
        assert len(list(dataset.records(record_set.id))) == len(rows(rich, record_set.id))
    assert [record["instances/id"].decode() for record in dataset.records("instances")] == rich.names


def test_the_checksums_cover_every_file(rich):
    listed = dict(
        line.split("  ")[::-1] for line in (rich.folder / "SHA256SUMS").read_text("utf-8").splitlines()
    )
    files = [path for path in rich.folder.rglob("*") if path.is_file() and path.name != "SHA256SUMS"]
    assert listed == {
        path.relative_to(rich.folder).as_posix(): hashlib.sha256(path.read_bytes()).hexdigest()
        for path in files
    }


def test_versions_and_settings_are_recorded(rich):
    recorded = json.loads((rich.folder / "provenance.json").read_text("utf-8"))
    assert recorded["versions"]["numpy"] == np.__version__
    assert [(task["group"], task["task"]) for task in recorded["tasks"]] == [
        (g, t) for g in rich.groups for t in "FV"
    ]
    assert all(task["scores"]["tau"] > 0 and len(task["estimators"]) == 3 for task in recorded["tasks"])
    assert [model["inputs"]["instances"] for model in recorded["models"]] == [30, 30]
    assert tomllib.loads((rich.folder / "study.toml").read_text("utf-8"))["raters_per_instance"] == 5


def test_the_consensus_follows_from_the_labels(rich):
    labels, consensus = typed(rich, "labels"), typed(rich, "consensus").set_index("id")
    assert set(labels.label) == {"no", "=是", "can't tell"}
    assert dict(consensus.answers) == dict(labels.groupby("item").size())
    decided = consensus[consensus.state == "agreed"]
    assert len(decided) > 25
    assert (
        list(decided.consensus) == list(decided.dawid_skene) == [rich.smiles[name] for name in decided.index]
    )
    assert set(decided.votes) == {3}


def test_media_features_and_predictions_belong_to_the_right_instances(rich):
    for path in typed(rich, "instances").voice:
        assert (rich.folder / path).read_bytes() == b"a stand-in voice"
    for modality, own in typed(rich, "features").groupby("modality"):
        matrix = np.load(rich.folder / "features" / f"{modality}.npy")
        np.testing.assert_allclose(
            matrix[own.row], [rich.vectors[modality][name] for name in own.id], rtol=1e-6
        )
    both = typed(rich, "predictions").merge(typed(rich, "scores"), on=["id", "group", "task"])
    faces = both[(both.task == "F") & (both.group == rich.groups[0])]
    assert len(both) == 120
    assert faces.predicted.corr(faces.score) > 0.7
