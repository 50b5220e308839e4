import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from annotation.staff import accounts, links, throttle
from annotation.staff.models import OneTimeLink, SignInAttempt
from tests.staff import PASSWORD, make_staff, signed_in, with_token

pytestmark = pytest.mark.django_db
DETAILS = {"email": "First@Example.org", "password": PASSWORD}


def path_in(text):
    return re.search(r"/console/welcome/\S+/", text)[0]


def sign_in(user, password=PASSWORD, address="10.0.0.1", query=""):
    details = {"email": user.username.upper(), "password": password}
    return Client().post(f"/console/sign-in/{query}", details, REMOTE_ADDR=address)


def test_the_printed_link_makes_one_administrator_and_no_second(client):
    first, second = path_in(links.how_to_sign_in()), path_in(links.how_to_sign_in())
    assert client.get(first).status_code == 200
    assert client.post(first, DETAILS, follow=True).context["user"].is_superuser
    for path in (first, second):
        assert Client().post(path, DETAILS | {"email": "late@example.org"}).status_code == 404
    assert [user.username for user in User.objects.all()] == ["first@example.org"]
    assert "welcome" not in links.how_to_sign_in()


def test_a_weak_password_is_refused_and_leaves_the_link_usable(client):
    path = path_in(links.how_to_sign_in())
    assert "too short" in client.post(path, DETAILS | {"password": "short"}).text
    assert client.post(path, DETAILS).status_code == 302


def test_links_are_not_stored_and_expire(client):
    path = path_in(links.how_to_sign_in())
    assert path.split("/")[3] not in str(list(OneTimeLink.objects.values()))
    OneTimeLink.objects.update(expires_at=timezone.now())
    assert client.get(path).status_code == 404


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/console/account/", "/console/account/"), ("//example.org/", "/console/"), ("nowhere", "/console/")],
)
def test_signing_in_leads_on_only_within_the_site(wanted, reached):
    assert sign_in(make_staff(), query=f"?next={wanted}").url == reached


def test_guessing_locks_one_account_at_one_address_for_a_while():
    target, colleague = make_staff(), make_staff()
    for _ in range(throttle.TRIES_PER_ADDRESS):
        assert "do not match" in sign_in(target, "a guess").text
    assert "Too many tries" in sign_in(target).text
    assert sign_in(colleague).status_code == 302
    assert "10.0.0.1" not in str(list(SignInAttempt.objects.values()))
    SignInAttempt.objects.update(at=timezone.now() - throttle.WINDOW - timedelta(seconds=1))
    assert sign_in(target).status_code == 302


def test_guessing_elsewhere_does_not_lock_the_holder_out_until_it_is_widespread(monkeypatch):
    monkeypatch.setattr(throttle, "TRIES_IN_ALL", 7)
    target = make_staff()
    for _ in range(9):
        sign_in(target, "a guess", address="10.0.0.66")
    assert sign_in(target).status_code == 302
    for number in range(7):
        sign_in(target, "a guess", address=f"10.0.1.{number}")
    assert "Too many tries" in sign_in(target, address="10.0.2.1").text


def test_a_reset_link_ends_other_sessions_and_tokens(client):
    user = make_staff()
    session, script = signed_in(user), with_token(user)
    path = accounts.issue_access(links.Purpose.RESET, user, by=None)
    assert client.post(path, {"password": "another long phrase"}).url == "/console/"
    assert session.get("/console/").status_code == 302
    assert script.get("/api/v1/studies/").status_code == 401
    assert sign_in(user, "another long phrase").status_code == 302
    assert Client().get(path).status_code == 404


def test_a_reset_by_mail_is_sent_once_and_reveals_no_account(client, settings, mailoutbox):
    settings.SENDS_EMAIL = True
    user = make_staff()
    answers = [
        client.post("/console/forgotten/", {"email": email}) for email in (user.email, user.email, "x@y")
    ]
    assert {answer.url for answer in answers} == {"/console/sign-in/"}
    assert [message.to for message in mailoutbox] == [[user.email]]
    assert "Choose a new password" in client.get(path_in(mailoutbox[0].body)).text


def test_without_a_mail_server_the_page_says_what_to_do(client, mailoutbox):
    page = client.post("/console/forgotten/", {"email": make_staff().email})
    assert "likewise account --reset" in page.text
    assert mailoutbox == []


def test_changing_the_password_takes_the_current_one():
    user = make_staff()
    client, change = signed_in(user), {"do": "password", "password": "another long phrase"}
    assert "do not match" in client.post("/console/account/", change | {"current": "wrong"}).text
    assert "is changed" in client.post("/console/account/", change | {"current": PASSWORD}, follow=True).text
    assert sign_in(user, "another long phrase").status_code == 302


def test_a_token_works_until_it_is_revoked():
    user = make_staff()
    client = signed_in(user)
    secret = client.post("/console/account/", {"do": "token", "name": "R"}).context["secret"]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert script.get("/api/v1/studies/").status_code == 200
    assert secret not in client.get("/console/account/").text
    revoke = f"/console/account/tokens/{user.api_tokens.get().pk}/revoke/"
    assert signed_in(make_staff()).post(revoke).status_code == 404
    client.post(revoke)
    assert script.get("/api/v1/studies/").status_code == 401
