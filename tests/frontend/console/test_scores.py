import numpy as np
import pytest

from annotation import studies
from frontend.staff.gallery import places
from scoring.importing import import_scores
from scoring.rescoring import rescore_study
from tests.factories import make_rater, make_study, rank
from tests.staff import make_staff, signed_in, with_token

pytestmark = pytest.mark.django_db


def by_name(instance):
    return int(instance.name)


@pytest.fixture
def study():
    study = make_study(8, raters_per_instance=2)
    rank(make_rater(study), key=by_name)
    rescore_study(study)
    return study


def test_the_gallery_and_the_api_list_the_best_first(study):
    user = make_staff(study, "researcher")
    shown = signed_in(user).get(f"/console/studies/{study.slug}/scores/").context["page"]
    assert [item.id for item in shown] == list("01234567")
    assert (shown[0].score, shown[-1].score) == (10, 1)
    page = with_token(user).get(f"/api/v1/studies/{study.slug}/scores/?task=F&page_size=3&page=2").json()
    assert [(row["id"], row["rank"]) for row in page["results"]] == [("3", 4), ("4", 5), ("5", 6)]
    assert (page["count"], page["pending"]) == (8, False)


def test_equal_scores_share_a_rank_within_their_set():
    order, ranks = places(np.array([5.5, 10, 5.5 + 1e-7, 1, 1, 0.5]), np.array([1, 1, 1, 1, 2, 2]))
    assert (order.tolist(), ranks.tolist()) == ([1, 2, 0, 3, 4, 5], [1, 2, 2, 4, 1, 2])


def test_a_page_of_mostly_equal_scores_says_why(study):
    client, path = signed_in(make_staff(study)), f"/console/studies/{study.slug}/scores/"
    assert "gives equal scores" not in client.get(path).text
    rank(make_rater(study), key=lambda instance: -by_name(instance) if by_name(instance) else -9)
    rescore_study(study)
    page = client.get(path)
    assert "gives equal scores" in page.text
    assert [item.rank for item in page.context["page"]] == [1, 2, 2, 2, 2, 2, 2, 2]


def test_scores_that_lag_behind_the_answers_say_so(study):
    client, path = signed_in(make_staff(study)), f"/console/studies/{study.slug}/scores/"
    assert "not scored yet" not in client.get(path).text
    rank(make_rater(study))
    assert "not scored yet" in client.get(path).text


def test_sets_that_were_never_compared_are_shown_apart():
    study = make_study(20, batch_size=4)
    rank(make_rater(study), batches=2)
    rescore_study(study)
    page = signed_in(make_staff(study)).get(f"/console/studies/{study.slug}/scores/")
    assert "Set 2" in page.text and "12 instances have no score" in page.text
    assert [item.rank for item in page.context["page"]] == [1, 2, 3, 4, 1, 2, 3, 4]


def test_the_overview_gives_coverage_and_pace(study):
    progress = with_token(make_staff(study)).get(f"/api/v1/studies/{study.slug}/progress/").json()
    assert (progress["share"], progress["batches"], progress["batches_left"]) == (0.5, 1, 1)
    assert progress["active_raters"] == 1
    assert progress["seconds_left"] == pytest.approx(3600 / progress["batches_per_hour"])


def test_only_those_who_recruit_see_the_link(study):
    code, path = studies.join_link(study).code, f"/console/studies/{study.slug}/"
    assert code in signed_in(make_staff(study, "manager")).get(path).text
    assert code not in signed_in(make_staff(study, "researcher")).get(path).text


def test_the_list_holds_only_ones_own_studies(study):
    other = make_study(0)
    assert list(signed_in(make_staff(study)).get("/console/").context["page"]) == [study]
    assert list(signed_in(make_staff(is_superuser=True)).get("/console/").context["page"]) == [other, study]


def test_the_batches_to_go_include_each_raters_short_last_one():
    study = make_study(24, raters_per_instance=5)
    api, path = with_token(make_staff(study)), f"/api/v1/studies/{study.slug}/progress/"
    assert api.get(path).json()["batches_left"] == 15
    rank(make_rater(study))
    progress = api.get(path).json()
    assert (progress["batches"], progress["batches_left"]) == (3, 12)


def test_a_task_with_imported_scores_has_nothing_to_go(tmp_path):
    study = make_study(4)
    (tmp_path / "scores.csv").write_text("id,score\n0,2\n1,7\n")
    import_scores(study, tmp_path / "scores.csv")
    progress = with_token(make_staff(study)).get(f"/api/v1/studies/{study.slug}/progress/").json()
    assert (progress["share"], progress["batches_left"]) == (1, 0)
