import csv
import io
import subprocess
import sys

import pytest
from click.testing import CliRunner

from annotation import excluding
from likewise.cli import main
from likewise.commands.export import command as export
from tests.factories import make_rater, make_study, rank


@pytest.fixture
def score(tmp_path):
    def run(text, *options, name="rankings.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return CliRunner().invoke(main, ["score", str(tmp_path / name), *options])

    return run


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_each_group_and_task_is_fitted_apart_without_excluded_batches(score):
    result = score(
        "batch,rater,item,rank,group,task,excluded\n"
        "1,a,007,1,x,F,0\n1,a,b,2,x,F,0\n2,b,007,2,x,V,0\n2,b,b,1,x,V,0\n3,c,b,1,x,F,1\n3,c,c,2,x,F,1\n",
        *("--tau", "0.5"),
    )
    assert result.stdout == (
        "item,group,task,component,score,raw,raters\n"
        "007,x,F,1,10.0,0.25,1\nb,x,F,1,1.0,-0.25,1\nb,x,V,1,10.0,0.25,1\n007,x,V,1,1.0,-0.25,1\n"
    )
    assert "x F: items 2, batches 1, raters 1; svm, tau 0.5" in result.stderr
    assert "left out as excluded: 1" in result.stderr


def test_a_preflib_file_is_scored_by_name_and_too_few_raters_are_pointed_out(score):
    names = "".join(f"# ALTERNATIVE NAME {number}: {name}\n" for number, name in enumerate("abc", start=1))
    result = score(f"{names}3: 2,1\n1: 1,3\n", "--intervals", name="votes.soi")
    assert [(row["item"], row["raters"]) for row in rows(result.stdout)] == [
        ("b", "3"),
        ("a", "4"),
        ("c", "1"),
    ]
    assert "whole scale for lack of raters: 1." in result.stderr


def test_separate_scales_are_pointed_out_and_formulas_stay_text(score):
    result = score("batch,item,rank\n1,=A1,1\n1,-5,2\n2,李,1\n2,d,2\n")
    found = [(row["item"], row["component"]) for row in rows(result.stdout)]
    assert found == [("'=A1", "1"), ("-5", "1"), ("李", "2"), ("d", "2")]
    assert "never compared" in result.stderr


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("batch,item,rank\n1,a,1\n1,b,2\n", "--method plackett-luce --ridge 0", "No maximum-likelihood fit"),
        ("batch,item,rank\n1,a,1\n1,b,2\n", "--tau -1", "tau must lie between"),
        ("batch,item,rank,excluded\n1,a,1,yes\n1,b,2,yes\n", "", "nothing to score"),
    ],
)
def test_a_refusal_prints_no_scores(score, text, options, message):
    result = score(text, *options.split())
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr


def test_it_needs_no_database_and_loads_nothing_heavy(tmp_path):
    (tmp_path / "rankings.csv").write_text("batch,item,rank\n1,a,1\n1,b,2\n")
    command = [sys.executable, "-X", "importtime", "-m", "likewise", "score", "rankings.csv"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "numpy" in loaded
    assert not loaded & {"django", "numba", "sklearn", "scipy.sparse", "scipy.special"}
    assert [path.name for path in tmp_path.iterdir()] == ["rankings.csv"]


@pytest.mark.django_db
def test_it_reproduces_an_exports_scores_and_intervals(score, tmp_path):
    study = make_study(15)
    raters = [make_rater(study) for _ in range(5)]
    for rater in raters:
        rank(rater)
    excluding.set_excluded(raters[0], True)
    assert CliRunner().invoke(export, [study.slug, str(tmp_path / "export")]).exit_code == 0
    exported = rows((tmp_path / "export/scores.csv").read_text(encoding="utf-8-sig"))
    again = rows(score((tmp_path / "export/rankings.csv").read_text(encoding="utf-8"), "--intervals").stdout)
    assert [row["item"] for row in again] == [row["id"] for row in exported]
    for column in ("component", "score", "raw", "raters", "low", "high"):
        assert [float(row[column]) for row in again] == [float(row[column]) for row in exported]
