"""The pages of people who come by invitation, or from Prolific or SONA."""

import pytest
from django.test import Client

from annotation import links, questions, studies
from annotation.models import Rater
from frontend.participant.forms import WITHHELD
from frontend.participant.visits import RATER_COOKIE
from tests.factories import make_study, rank

pytestmark = pytest.mark.django_db
AGREED = {"consent": "on", "adult": "on"}
CODES = {"completion_code": "WELLDONE", "screen_out_code": "NOTYOU", "no_work_code": "TOOLATE"}


def prolific(**settings):
    return links.create_link(make_study(**settings), kind="prolific", **CODES)


def arriving(link, person="anna", session="s1"):
    return f"{link.path}?PROLIFIC_PID={person}&SESSION_ID={session}"


def finish(client, link):
    return client.post(link.path + "finish/", {"token": client.cookies[RATER_COOKIE].value}, follow=True)


def test_the_code_comes_only_after_the_share_and_survives_a_reload(client):
    link = prolific(batches_per_rater=2, debrief="What it was about.")
    client.post(arriving(link), AGREED)
    private = f"/resume/{client.cookies[RATER_COOKIE].value}/"
    work = client.get(link.path + "work/").text
    assert "credited once you have done your share" in work and "WELLDONE" not in work
    rank(Rater.objects.get(), 1)
    early = finish(client, link).text
    assert "not been credited yet" in early and "WELLDONE" not in early and "What it was about" not in early

    client.post(private)
    rank(Rater.objects.get(), 1)
    thanks = finish(client, link).redirect_chain[0][0]
    for page in (client.get(thanks), Client().get(private)):
        assert "https://app.prolific.com/submissions/complete?cc=WELLDONE" in page.text
    for forged in (link.path + "thanks/", thanks + "x"):
        assert "WELLDONE" not in client.get(forged).text


def test_those_screened_out_or_too_late_each_get_their_own_code(client):
    link = prolific(groups=["east", "west"])
    assert "cc=NOTYOU" in client.post(arriving(link), {"group": WITHHELD}).text
    assert "return your submission" in client.post(arriving(link), {"decline": ""}).text
    studies.set_status(link.study, "closed")
    assert "cc=TOOLATE" in client.get(arriving(link)).text
    assert "open this study from Prolific" in client.get(link.path).text


def test_another_person_s_id_is_not_taken_for_the_browser_s_rater(client):
    link = prolific()
    client.post(arriving(link), AGREED)
    assert "Welcome back" in client.get(arriving(link)).text and "Welcome back" in client.get(link.path).text
    assert "Before you begin" in client.get(arriving(link, "bo", "s2")).text


def test_only_the_same_submission_continues_in_another_browser():
    link = prolific()
    Client().post(arriving(link), AGREED)
    snoop, owner = Client(), Client()
    assert snoop.post(arriving(link, session="guess"), {"rejoin": ""}).status_code == 409
    snoop.post(arriving(link, session="guess"), AGREED)
    assert RATER_COOKIE not in snoop.cookies
    assert 'name="rejoin"' in owner.get(arriving(link)).text
    work = owner.post(arriving(link), {"rejoin": ""}, follow=True)
    assert work.context["session"]["rater"] == Rater.objects.get().pseudonym


def test_sona_gets_its_participant_back_with_their_code(client):
    credit = "https://school.example.org/webstudy_credit.aspx?credit_token=t"
    link = links.create_link(make_study(), kind="sona", credit_url=credit)
    client.post(f"{link.path}?survey_code=4711", AGREED)
    rank(Rater.objects.get(), 1)
    assert f"{credit}&amp;survey_code=4711" in finish(client, link).text


def test_an_invitation_admits_one_person_who_can_come_back(client):
    [link] = links.create_invitations(make_study(), 1)
    client.post(link.path, AGREED)
    assert "Welcome back" in client.post(link.path, AGREED).text
    assert Client().get(link.path).status_code == 409
    assert Rater.objects.count() == 1


def test_the_study_s_own_questions_are_asked_on_joining(client):
    study = make_study()
    age = {"name": "age", "text": "Age?", "options": [str(age) for age in range(18, 40)], "required": True}
    questions.set_questions(study, [age, {"name": "consent", "text": "Sing?", "options": ["yes", "no"]}])
    path = studies.join_link(study).path
    assert list(client.post(path, AGREED).context["form"].errors) == ["question-age"]
    client.post(path, AGREED | {"question-age": "20", "question-consent": WITHHELD})
    assert Rater.objects.get().answers == {"age": "20"}
