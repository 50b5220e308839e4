import pytest

from annotation.errors import Refusal
from annotation.intake.rankings import ImportedRankings, import_rankings
from annotation.models import Instance, Ranking
from exports.dataset import export_study
from tests.factories import add_instances, make_rater, make_study, rank

pytestmark = pytest.mark.django_db
HEADER = "batch,rater,item,rank\n"
TWO = HEADER + "1,ann,2,1\n1,ann,0,2\n1,ann,1,3\n2,bo,1,1\n2,bo,0,2\n"


@pytest.fixture
def load(tmp_path):
    def load(study, text, name="r.csv", **options):
        (tmp_path / name).write_text(text)
        return import_rankings(study, tmp_path / name, **options)

    return load


def stored(study):
    names = dict(Instance.objects.values_list("pk", "name"))
    rankings = Ranking.objects.filter(batch__pool__study=study).order_by("pk")
    return [(one.batch.rater.outside_id, "".join(names[pk] for pk in one.order)) for one in rankings]


def test_imported_rankings_are_stored_and_count_toward_the_quota(load):
    study = make_study(3)
    revision = study.pools.get().revision
    assert load(study, TWO) == ImportedRankings(2, 0, 0)
    assert stored(study) == [("ann", "201"), ("bo", "10")]
    pool = study.pools.get()
    assert dict(pool.coverage.values_list("instance__name", "taken")) == {"0": 2, "1": 2, "2": 1}
    assert pool.revision > revision
    assert set(study.raters.values_list("source", "batches_done")) == {("imported", 1)}


def test_importing_again_adds_only_what_is_new_whatever_the_form(load):
    study = make_study(3)
    load(study, TWO)
    revision = study.pools.get().revision
    assert load(study, TWO.replace(",", ";"), "other.csv") == ImportedRankings(0, 2, 0)
    assert study.pools.get().revision == revision
    assert load(study, TWO + "3,bo,2,1\n3,bo,0,2\n") == ImportedRankings(1, 2, 0)
    assert study.raters.count() == 2


def test_a_changed_order_and_unknown_items_are_refused_together(load):
    study = make_study(3)
    load(study, TWO)
    with pytest.raises(Refusal, match=r"(?s)row 4: the study has no instance “9”.*row 2: “bo” has already"):
        load(study, HEADER + "2,bo,0,1\n2,bo,1,2\n3,cy,9,1\n3,cy,0,2\n4,cy,1,1\n4,cy,2,2\n")
    assert len(stored(study)) == 2


def test_voters_of_different_preflib_files_are_different_raters(load):
    study = make_study(3)
    assert load(study, "2: 1,2\n1: 2,1\n", "a.soc").added == 3
    assert load(study, "1: 2,1\n2: 1,2\n", "renamed.soc").added == 0
    assert load(study, "1: 2,1\n", "b.soc").added == 1
    assert study.raters.count() == 4


def test_unnamed_raters_of_different_files_are_different_raters(load):
    study = make_study(3)
    assert load(study, "batch,item,rank\n1,0,1\n1,1,2\n").added == 1
    assert load(study, "rank;item;batch\n2;1;1\n1;0;1\n", "copy.csv").added == 0
    assert load(study, "batch,item,rank\n1,0,1\n1,2,2\n", "next day.csv").added == 1
    assert list(study.raters.values_list("batches_done", flat=True)) == [1, 1]


def test_the_group_and_task_must_be_beyond_doubt(load):
    study = make_study(3, ("face", "voice"), groups=["east", "west"])
    add_instances(study, 1, ("face",), group="west")
    with pytest.raises(Refusal, match="more than one task"):
        load(study, TWO)
    with pytest.raises(Refusal, match="more than one group"):
        load(study, TWO, task="F")
    with pytest.raises(Refusal, match=r"no group “wets”\. Did you mean “west”"):
        load(study, TWO, task="F", group="wets")
    western = HEADER + "1,ann,3,1\n1,ann,0,2\n"
    with pytest.raises(Refusal, match="task F of the group “east” does not hold “3”"):
        load(study, western, task="F", group="east")
    load(study, western)
    load(study, TWO, task="fv", group="East")
    assert set(study.raters.values_list("outside_id", "group__name", "batches__pool__task")) == {
        ("ann", "west", "F"),
        ("ann (east)", "east", "FV"),
        ("bo", "east", "FV"),
    }


def test_excluded_rankings_never_count(load):
    study = make_study(3)
    rows = "1,ann,0,1,true\n1,ann,1,2,true\n2,bo,0,1,\n2,bo,1,2,\n3,bo,0,1,true\n3,bo,2,2,true\n"
    assert load(study, "batch,rater,item,rank,excluded\n" + rows) == ImportedRankings(2, 0, 1)
    assert dict(study.raters.values_list("outside_id", "excluded")) == {"ann": True, "bo": False}
    assert sorted(study.pools.get().coverage.values_list("taken", flat=True)) == [0, 1, 1]


def test_a_task_with_imported_scores_takes_no_rankings(load):
    study = make_study(3)
    study.pools.update(scores_imported=True)
    with pytest.raises(Refusal, match="has imported scores"):
        load(study, TWO)


@pytest.mark.django_db(transaction=True)
def test_an_export_fills_a_twin_study_and_adds_nothing_to_its_own(tmp_path):
    study, twin = make_study(6, batch_size=3), make_study(6)
    rank(make_rater(study), 2)
    export_study(study, tmp_path)
    assert import_rankings(study, tmp_path / "rankings.csv") == ImportedRankings(0, 2, 0)
    import_rankings(twin, tmp_path / "rankings.csv")
    assert [order for _, order in stored(twin)] == [order for _, order in stored(study)]
