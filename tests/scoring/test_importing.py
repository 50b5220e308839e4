import pytest

from annotation import batches, erasing, studies
from annotation.errors import Refusal
from annotation.intake.rankings import import_rankings
from scoring.importing import import_scores
from scoring.models import ImportedScore
from scoring.rescoring import rescore_study
from scoring.results import study_scores
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db


@pytest.fixture
def file(tmp_path):
    def write(text):
        (path := tmp_path / "given.csv").write_text(text)
        return path

    return write


def shown(study):
    [scores] = study_scores(study).values()
    return [(row.score, row.raw) for row in scores.rows()]


def test_scores_stay_as_given_through_rescoring_and_a_second_import(file):
    study, given = make_study(4), file("id,group,task,score\n0,all,F,2.5\n1,all,F,6\n2,all,F,4\n")
    assert import_scores(study, given).added == 3
    assert str(import_scores(study, given)) == "0 scores added, 3 already there."
    studies.update_study(study, tau=3)
    erasing.erase_instance(study.instances.get(name="2"))
    rescore_study(study)
    assert shown(study) == [(6, 6), (2.5, 2.5)]


def test_another_range_is_stretched_to_ours_and_kept_as_raw(file):
    study = make_study(3)
    assert import_scores(study, file("id,score\n0,-2\n1,0\n2,2\n")).rescaled
    assert shown(study) == [(10, 2), (5.5, 0), (1, -2)]


def test_every_bad_row_is_named_and_nothing_is_stored(file):
    study = make_study(4)
    with pytest.raises(Refusal) as refused:
        import_scores(study, file("id,task,score\n0,F,high\n9,F,3\n1,V,3\n2,F,3\n2,F,4\n3,F,1e300\n,F,1\n"))
    assert sorted(problem.split(":")[0][-1] for problem in refused.value.problems) == list("234678")
    assert not ImportedScore.objects.exists()


def test_a_stored_score_is_never_changed(file):
    study = make_study(2)
    import_scores(study, file("id,score\n0,3\n"))
    with pytest.raises(Refusal, match=r"already has the score 3\.0"):
        import_scores(study, file("id,score\n0,4\n1,5\n"))
    assert shown(study) == [(3, 3)]


def test_scores_on_several_scales_are_refused(file):
    with pytest.raises(Refusal, match="not on one scale"):
        import_scores(make_study(2), file("id,component,score\n0,1,3\n1,2,4\n"))


@pytest.mark.parametrize(("answers", "message"), [(0, "may still arrive"), (1, "has rankings")])
def test_a_task_that_raters_have_worked_on_refuses_scores(file, answers, message):
    study = make_study(3)
    rank(make_rater(study), answers)
    with pytest.raises(Refusal, match=message):
        import_scores(study, file("id,score\n0,3\n"))


def test_a_task_with_scores_takes_no_rankings(file):
    study = make_study(3)
    rater = make_rater(study)
    import_scores(study, file("id,score\n0,3\n"))
    assert batches.next_batch(rater).batch is None
    with pytest.raises(Refusal, match="has imported scores"):
        import_rankings(study, file("batch,item,rank\n1,0,1\n1,1,2\n"))
