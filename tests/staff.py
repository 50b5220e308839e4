"""Staff accounts and their clients, for tests."""

import itertools

from django.contrib.auth.models import User
from django.test import Client
from rest_framework.test import APIClient

from annotation.staff import api_tokens
from annotation.staff.models import Membership

PASSWORD = "a long pass phrase"
_numbers = itertools.count(1)


def make_staff(study=None, role="owner", **fields):
    """An account with this role in the study; with `is_superuser=True`, an administrator."""
    email = f"staff-{next(_numbers)}@example.org"
    user = User.objects.create_user(email, email, PASSWORD, **fields)
    if study:
        Membership.objects.create(study=study, user=user, role=role)
    return user


def signed_in(user):
    """A client for the console's pages."""
    client = Client(headers={"Referer": "http://testserver/console/"})
    client.force_login(user)
    return client


def with_token(user):
    """A client for the staff API."""
    return APIClient(headers={"Authorization": f"Bearer {api_tokens.issue(user, 'test')[1]}"})


def sign_in_page(page, server_url, user):
    """Give a Playwright page this account's session."""
    cookie = signed_in(user).cookies["sessionid"]
    page.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": server_url}])


def pages_of(study):
    return f"/console/studies/{study.slug}/"


def api_of(study):
    return f"/api/v1/studies/{study.slug}/"


def logged(study):
    """The actions in a study's audit log, oldest first."""
    return list(study.audit_entries.order_by("id").values_list("action", flat=True))
