"""Invitations, Prolific and SONA, the study's own questions, attention checks and the estimate."""

import pytest
from rest_framework.test import APIClient

from annotation import design, endings, erasing, joining, links, questions, studies
from annotation.arrivals import Arrival
from annotation.endings import Ending
from annotation.errors import Conflict, Missing, Refusal
from annotation.intake.creating import create_from_file
from annotation.intake.study_file import write_study_file
from annotation.models import Rater
from tests.factories import make_rater, make_study, rank
from tests.samples import write_media

pytestmark = pytest.mark.django_db
CREDIT = "https://school.sona-systems.com/webstudy_credit.aspx?experiment_id=7&credit_token=abc&survey_code="
AGE = {"name": "age", "text": "How old are you?", "options": ["18–29", "30 or more"], "required": True}


def join(link, answers=None, **query):
    return joining.join(link, consent=True, adult=True, group=None, answers=answers, query=query)


def prolific(study, **codes):
    return links.create_link(study, kind="prolific", completion_code="DONE", screen_out_code="OUT", **codes)


def test_an_invitation_works_once_even_if_its_rater_withdraws():
    first, second = links.create_invitations(make_study(), 2)
    erasing.erase_rater(join(first).rater)
    with pytest.raises(Conflict, match="already joined"):
        join(joining.find_link(first.code))
    assert join(second).rater.link == second


def test_a_revoked_link_admits_nobody_and_its_raters_go_on():
    study = make_study()
    rater = make_rater(study)
    links.revoke(rater.link)
    with pytest.raises(Missing):
        joining.find_link(rater.link.code)
    assert rank(rater).done == 2


def test_a_link_fixes_the_group():
    study = make_study(groups=("east", "west"))
    link = links.create_link(study, group=study.groups.get(name="west"))
    assert joining.join(link, consent=True, adult=True, group="east").rater.group.name == "west"


def test_a_prolific_id_alone_opens_nothing_but_its_session_does():
    link = prolific(make_study())
    first = join(link, PROLIFIC_PID="5f1a", SESSION_ID="secret")
    with pytest.raises(Conflict, match="already joined"):
        join(link, PROLIFIC_PID="5f1a", SESSION_ID="guess")
    assert joining.rejoin(link, Arrival("5f1a", "guess")) is None
    assert joining.rejoin(link, Arrival("5f1a")) is None
    again = joining.rejoin(link, Arrival("5f1a", "secret"))
    assert joining.rater_for(again.token) == first.rater == Rater.objects.get()
    assert joining.rater_for(first.token) is None


def test_a_prolific_link_needs_a_filled_in_id():
    link = prolific(make_study())
    assert "PROLIFIC_PID={{%PROLIFIC_PID%}}" in links.recruitment_path(link)
    with pytest.raises(Refusal, match="from Prolific"):
        join(link, PROLIFIC_PID="{{%PROLIFIC_PID%}}")


def test_the_completion_code_comes_only_with_the_answers():
    rater = join(prolific(make_study(50, batches_per_rater=2)), PROLIFIC_PID="a").rater
    assert endings.after_work(rater) == Ending(unfinished=True)
    rank(rater, 1)
    assert endings.after_work(rater) == Ending(unfinished=True)
    rank(rater)
    assert endings.after_work(rater) == Ending(
        "DONE", "https://app.prolific.com/submissions/complete?cc=DONE"
    )
    assert endings.screened_out(rater.link).code == "OUT"


def test_running_out_of_work_is_not_the_raters_fault():
    link = prolific(make_study(10, raters_per_instance=1, batches_per_rater=5), no_work_code="FULL")
    early, late = (join(link, PROLIFIC_PID=name).rater for name in "ab")
    rank(early)
    assert [endings.after_work(rater).code for rater in (early, late)] == ["DONE", "FULL"]


def test_sona_credits_the_survey_code_but_not_somebody_screened_out():
    link = links.create_link(make_study(), kind="sona", credit_url=CREDIT + "XXXX")
    rater = join(link, survey_code="30417").rater
    assert endings.after_work(rater).url == ""
    rank(rater, 1)
    assert endings.after_work(rater).url == CREDIT + "30417"
    assert endings.screened_out(link) == Ending()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"kind": "prolific", "completion_code": "A"}, "screen_out_code"),
        ({"kind": "prolific", "completion_code": "A", "screen_out_code": "A"}, "must differ"),
        ({"kind": "sona", "credit_url": "https://school.sona-systems.com/"}, "credit_token"),
        ({"kind": "sona", "credit_url": "javascript:alert(1)"}, "credit_url"),
    ],
)
def test_a_link_that_could_not_pay_its_raters_is_refused(fields, cause):
    with pytest.raises(Refusal, match=cause):
        links.create_link(make_study(), **fields)


def test_answers_to_own_questions_are_checked_stored_and_keep_their_meaning():
    study = make_study()
    questions.set_questions(study, [AGE])
    link = studies.join_link(study)
    for wrong in ({}, {"age": "17"}, {"age": "18–29", "height": "tall"}):
        with pytest.raises(Refusal):
            join(link, wrong)
    assert join(link, {"age": "18–29"}).rater.answers == {"age": "18–29"}
    with pytest.raises(Conflict, match="age"):
        questions.set_questions(study, [])
    wider = AGE | {"options": [*AGE["options"], "Prefer not to say"]}
    questions.set_questions(study, [wider])
    assert questions.described(study) == [wider]


def test_questions_go_through_the_study_file(tmp_path):
    write_media(tmp_path / "media", ["a", "b"], ["face"])
    path = tmp_path / "study.toml"
    head = 'slug = "s"\ninstances = "media"\nadults_with_rights = true\n[[questions]]\nname = "hand"\n'
    path.write_text(head)
    with pytest.raises(Refusal, match="options is missing"):
        create_from_file(path)
    path.write_text(head + 'text = "Which hand?"\noptions = ["left", "right"]\n')
    study, _ = create_from_file(path)
    assert study.questions.get().options == ["left", "right"]
    assert "Which hand?" in write_study_file(study)


def test_an_attention_check_comes_on_time_and_only_its_first_answer_counts():
    rater = make_rater(make_study(60, check_every=2))
    client = APIClient(headers={"Authorization": f"Bearer {rater.token}"})
    rank(rater, 1)
    assert "check" not in client.post("/api/v1/batches/").json()
    assert client.put("/api/v1/checks/1/", {"shape": "star"}).status_code == 404
    rank(rater, 1)
    check = client.post("/api/v1/batches/").json()["check"]
    wrong = next(shape for shape in check["shapes"] if shape != check["target"])
    for shape in (wrong, check["target"]):
        assert client.put("/api/v1/checks/1/", {"shape": shape}).status_code == 204
    rank(rater, 2)
    client.put("/api/v1/checks/2/", {"shape": client.post("/api/v1/batches/").json()["check"]["target"]})
    assert Rater.objects.values_list("checks_passed", "checks_failed", "excluded").get() == (1, 1, False)


def test_the_estimate_is_what_the_study_then_takes():
    study = make_study(20, ("face", "voice"), raters_per_instance=3, batches_per_rater=3)
    planned = design.estimate(study)
    assert (planned.batches, planned.raters) == (18, 6)
    assert planned.hours == pytest.approx(3 * 20 * (3 + 8 + 8) / 3600)
    done = [rank(make_rater(study)).done for _ in range(8)]
    assert planned.batches <= sum(done) <= planned.batches + 3


@pytest.mark.parametrize("cap", [None, 1])
def test_the_estimate_counts_short_last_batches(cap):
    study = make_study(12, raters_per_instance=5, batches_per_rater=cap)
    planned = design.estimate(study)
    assert sum(rank(make_rater(study)).done for _ in range(planned.raters + 2)) == planned.batches
