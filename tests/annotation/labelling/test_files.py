"""`likewise import labels` and `likewise consensus`."""

import pytest
from click.testing import CliRunner

from annotation.errors import Refusal
from annotation.labelling import asking, results
from annotation.labelling.importing import ImportedLabels, import_labels
from annotation.labelling.models import Label
from annotation.models import Rater
from exports.dataset import export_study
from likewise.cli import main
from tests.annotators import make_annotator, make_job, outcome, vote
from tests.factories import make_study


@pytest.fixture
def file(tmp_path):
    def write(*rows, header="item,rater,label"):
        path = tmp_path / "labels.csv"
        path.write_text("\n".join([header, *rows]))
        return path

    return write


def consensus(path, *options):
    result = CliRunner().invoke(main, ["consensus", str(path), *options])
    return [line.split(",") for line in result.stdout.splitlines()], result


def test_consensus_gives_a_strict_majority_and_an_estimate_beside_it(file):
    rows = ["007,a,yes", "007,b,yes", "007,c,no", "NA,a,no", "NA,c,yes", "x,a,Can’t tell", "007,c,no"]
    lines, _ = consensus(file(*rows, "y,a,no", "y,b,no", "y,c,yes"))
    assert lines[0] == ["item", "majority", "dawid_skene", "confidence", "answers"]
    found = [(*line[:3], line[4]) for line in lines[1:]]
    assert found == [
        ("007", "yes", "yes", "3"),
        ("NA", "", "no", "2"),
        ("x", "", "", "1"),
        ("y", "no", "no", "3"),
    ]


def test_consensus_joins_the_spellings_of_a_label_and_says_so(file):
    spelled = {"x": ["yes", "Yes.", "no"], "y": ["1", "1.0", "10"], "z": ["yes", "ｙｅｓ", "1.05"]}
    path = file(*(f"{item},{n},{label}" for item in spelled for n, label in enumerate(spelled[item])))
    lines, result = consensus(path)
    assert [line[1] for line in lines[1:]] == ["yes", "1", "yes"]
    assert "“Yes.” as “yes”" in result.stderr and "values 1, 1.05, 10, no, yes;" in result.stderr
    assert [line[1] for line in consensus(path, "--exact")[0][1:]] == ["", "", ""]


def test_consensus_keeps_attributes_apart_and_leaves_out_the_excluded(file):
    rows = ["1,a,no,hat,0", "1,a,glad,mood,0", "1,b,sad,mood,1"]
    lines, _ = consensus(file(*rows, header="item,rater,label,attribute,excluded"))
    assert [(line[1], line[-1]) for line in lines[1:]] == [("no", "hat"), ("glad", "mood")]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ([], "no labels"),
        (["1,a,"], "row 2: “label” is empty"),
        (["1,a,no", "1,a,yes"], "row 3: “a” gave “1” the label “no” in row 2"),
        ([f"{n},a,{n}" for n in range(201)], "201 different labels"),
    ],
)
def test_consensus_names_what_is_wrong(file, rows, words):
    lines, result = consensus(file(*rows))
    assert result.exit_code == 1 and words in result.stderr and lines == []


@pytest.mark.django_db
def test_imported_labels_count_toward_the_majority_once(file):
    job = make_job()
    path = file("0,a,Sad", "0,b,sad", "0,c,can't tell")
    assert import_labels(job.study, path) == ImportedLabels(3, 0, 0)
    assert import_labels(job.study, path, "mood") == ImportedLabels(0, 3, 0)
    assert outcome(job) == ("open", None, 3)
    holder = make_annotator(job)
    assert asking.next_asks(holder).asks
    import_labels(job.study, file("0,d,sad"))
    assert outcome(job) == ("agreed", "sad", 4) and asking.next_asks(holder).reason == "done"


@pytest.mark.django_db
def test_a_bad_file_is_reported_whole_and_imports_nothing(file):
    job = make_job()
    import_labels(job.study, file("0,a,sad"))
    with pytest.raises(Refusal) as refusal:
        import_labels(job.study, file("0,b,sad", "9,b,sad", "0,c,happy", "0,a,glad"))
    assert [problem.split(": ")[0][-5:] for problem in refusal.value.problems] == ["row 3", "row 4", "row 5"]
    with pytest.raises(Refusal, match="Did you mean “mood”"):
        import_labels(job.study, file("0,b,sad"), "moods")
    assert Label.objects.count() == Rater.objects.count() == 1


@pytest.mark.django_db
def test_a_default_attribute_need_not_be_defined_first(file):
    study = make_study(1)
    import_labels(study, file("0,a,yes", "0,b,yes"), "glasses")
    assert results.consensus(study) == {"glasses": {study.instances.get().pk: "yes"}}


@pytest.mark.django_db
def test_exported_labels_come_back_unchanged_and_give_the_same_consensus_elsewhere(tmp_path):
    job, twin = make_job(), make_job()
    vote(job, "sad", None, "glad", "sad", "sad")
    export_study(job.study, tmp_path)
    assert import_labels(job.study, tmp_path / "labels.csv") == ImportedLabels(0, 5, 0)
    import_labels(twin.study, tmp_path / "labels.csv")
    assert outcome(twin) == outcome(job) == ("agreed", "sad", 5)
    assert consensus(tmp_path / "labels.csv")[0][1][:2] == ["0", "sad"]
