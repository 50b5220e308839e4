"""The pages before and after the work, without a browser."""

import pytest
from django.test import Client
from django.urls import reverse

from annotation import batches, studies
from annotation.models import Batch, Link, Ranking, Rater
from frontend.participant.forms import WITHHELD
from frontend.participant.visits import RATER_COOKIE
from tests.factories import make_rater, make_study, rank

pytestmark = pytest.mark.django_db
AGREED = {"consent": "on", "adult": "on"}


def path_of(study):
    return studies.join_link(study).path


def join(client, study, **answers):
    client.post(path_of(study), AGREED | answers)
    return client.cookies[RATER_COOKIE].value


def test_consent_comes_first_with_the_study_s_own_words(client):
    study = make_study(consent="Our words.", ethics_contact="board@example.org")
    page = client.get(path_of(study)).text
    assert "Our words." in page and "mailto:board@example.org" in page
    assert "Which group" not in page
    assert client.get(path_of(study) + "work/").url == path_of(study)


@pytest.mark.parametrize("left_out", ["consent", "adult", "group"])
def test_nobody_joins_without_each_declaration(client, left_out):
    study = make_study(groups=["east", "west"])
    answers = AGREED | {"group": "west"}
    del answers[left_out]
    assert list(client.post(path_of(study), answers).context["form"].errors) == [left_out]
    assert not Rater.objects.exists()


def test_joining_keeps_the_group_and_the_wording(client):
    study = make_study(groups=["east", "west"], consent="Our words.", instructions="Take your time.")
    response = client.post(path_of(study), AGREED | {"group": "west"}, follow=True)
    rater = Rater.objects.get()
    assert (rater.group.name, rater.consent.text) == ("west", "Our words.")
    assert "Take your time." in response.text
    assert client.cookies[RATER_COOKIE]["httponly"] and client.cookies[RATER_COOKIE]["path"] == path_of(study)


@pytest.mark.parametrize("answer", [{"group": WITHHELD}, {"decline": "", "group": "east"}])
def test_having_no_group_or_declining_ends_politely_and_stores_nothing(client, answer):
    study = make_study(groups=["east", "west"])
    assert "Nothing about you has been stored" in client.post(path_of(study), AGREED | answer).text
    assert not Rater.objects.exists()


def test_a_link_that_fixes_the_group_does_not_ask(client):
    study = make_study(groups=["east", "west"])
    link = Link.objects.create(study=study, group=study.groups.get(name="west"))
    assert "Which group" not in client.get(link.path).text
    client.post(link.path, AGREED | {"group": "east"})
    assert Rater.objects.get().group.name == "west"


@pytest.mark.parametrize(("status", "words"), [("paused", "not open at the moment"), ("closed", "has ended")])
def test_a_study_that_is_not_open_says_so(client, status, words):
    study = make_study()
    studies.set_status(study, status)
    assert words in client.get(path_of(study)).text
    assert client.post(path_of(study), AGREED).status_code == 409
    assert not Rater.objects.exists()


def test_a_code_typed_in_capitals_leads_to_the_link(client):
    link = studies.join_link(make_study())
    assert client.get(f"/join/{link.code.upper()}/?a=1").url == f"{link.path}?a=1"


def test_a_revoked_link_keeps_newcomers_out_and_lets_its_raters_go_on(client):
    study = make_study()
    path = path_of(study)
    join(client, study)
    study.links.update(revoked=True)
    assert Client().get(path).status_code == Client().post(path, AGREED).status_code == 404
    assert client.post(path, AGREED).status_code == 404
    assert client.get(path + "work/").status_code == 200


def test_coming_back_offers_to_continue_or_to_start_as_somebody_new(client):
    study = make_study()
    first = join(client, study)
    assert "I am a new participant" in client.get(path_of(study)).text
    assert "Before you begin" in client.post(path_of(study), {"new": "", "token": first}, follow=True).text
    assert join(client, study) != first
    assert Rater.objects.count() == 2


def test_finishing_frees_the_batch_and_shows_the_private_link_only_once(client):
    study = make_study(debrief="What it was about.")
    token = join(client, study)
    batches.next_batch(Rater.objects.get())
    response = client.post(path_of(study) + "finish/", {"token": token}, follow=True)
    ending = response.text
    assert "What it was about." in ending and f"/resume/{token}/" in ending
    assert Batch.objects.get().state == "released"
    again = client.get(response.redirect_chain[0][0]).text
    assert "What it was about." in again and token not in again
    assert "Before you begin" in client.get(path_of(study)).text


def test_finishing_in_an_old_tab_leaves_the_next_person_alone(client):
    study = make_study()
    earlier = make_rater(study)
    token = join(client, study)
    client.post(path_of(study) + "finish/", {"token": earlier.token}, follow=True)
    assert list(Rater.objects.exclude(finished_at=None)) == [earlier]
    assert client.cookies[RATER_COOKIE].value == token


def test_the_private_link_resumes_on_another_device(client):
    rater = make_rater(make_study(consent="As it was."))
    studies.update_study(rater.study, consent="As it is now.")
    Client().post(rater.link.path + "finish/", {"token": rater.token})
    private = reverse("participant:private", args=[rater.token])
    assert "As it was." in client.get(private).text
    assert RATER_COOKIE not in client.cookies
    assert client.post(private, follow=True).context["session"]["token"] == rater.token
    assert Rater.objects.get().finished_at is None


def test_withdrawing_erases_only_that_rater_s_answers(client):
    study = make_study()
    leaver, other = make_rater(study), make_rater(study)
    rank(leaver, 1), rank(other, 1)
    assert "have been erased" in client.post(path_of(study) + "withdraw/", {"token": leaver.token}).text
    assert [ranking.batch.rater for ranking in Ranking.objects.all()] == [other]
    assert client.get(reverse("participant:private", args=[leaver.token])).status_code == 404


def test_a_page_whose_token_was_replaced_does_not_claim_to_have_withdrawn(client):
    rater = make_rater(make_study())
    Rater.objects.update(token_digest="replaced")
    response = client.post(rater.link.path + "withdraw/", {"token": rater.token})
    assert response.status_code == 404 and "new private link" in response.text and Rater.objects.exists()


@pytest.mark.parametrize(
    ("kind", "raters", "people"),
    [({}, False, False), ({"trial": True}, True, False), ({"trial": True, "generated": True}, True, True)],
)
def test_pages_say_what_is_simulated(client, kind, raters, people):
    study = make_study(**kind)
    join(client, study)
    for page in (Client().get(path_of(study)).text, client.get(path_of(study) + "work/").text):
        assert ("raters are simulated" in page, "people are drawn" in page) == (raters, people)


def test_the_study_s_text_stays_text(client):
    markup = '</script><img src=x onerror="alert(1)">'
    fields = ("title", "question", "instructions", "consent", "ethics_contact", "debrief")
    study = make_study(groups=[markup, "b"], **dict.fromkeys(fields, f"{markup} http://example.org/{markup}"))
    pages = [client.get(path_of(study))]
    token = join(client, study, group=markup)
    pages += [client.get(path_of(study) + step) for step in ("instructions/", "work/")]
    pages += [client.get(f"/resume/{token}/"), client.post(path_of(study) + "finish/", follow=True)]
    for page in pages:
        assert "&lt;img" in page.text and "<img" not in page.text


def test_error_pages_say_what_to_do():
    assert "ask the researchers" in Client().get("/nothing/").text
    expired = Client(enforce_csrf_checks=True).post(path_of(make_study()), AGREED)
    assert expired.status_code == 403 and "reload the page" in expired.text
