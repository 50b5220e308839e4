from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from annotation.errors import Refusal
from likewise.commands.account import command
from tests.staff import make_staff

pytestmark = pytest.mark.django_db


def link(*arguments):
    return urlsplit(CliRunner().invoke(command, arguments, catch_exceptions=False).stdout.strip()).path


def test_a_new_installation_gets_a_link_that_makes_the_administrator(client):
    assert "first administrator" in client.get(link()).text


def test_the_link_signs_the_administrator_in_once(client):
    administrator = make_staff(is_superuser=True)
    path = link()
    assert client.post(path, follow=True).context["user"] == administrator
    assert client.post(path).status_code == 404


def test_a_reset_link_asks_for_a_password(client):
    assert "Choose a new password" in client.get(link("--reset", make_staff().email)).text


def test_an_unknown_or_unclear_account_is_refused():
    with pytest.raises(Refusal, match="no active account"):
        link("nobody@example.org")
    first, _ = make_staff(is_superuser=True), make_staff(is_superuser=True)
    with pytest.raises(Refusal, match=first.username):
        link()
