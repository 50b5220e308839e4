"""Every route of the site, called by every kind of person, against the rules in access_rules/."""

import tomllib
from copy import deepcopy
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.urls.converters import IntConverter

from annotation import batches, studies
from annotation.staff.roles import NO_SUCH_STUDY
from frontend.participant.visits import RATER_COOKIE
from tests.factories import make_rater, make_study
from tests.frontend.routes import ROUTES
from tests.staff import make_staff, signed_in, with_token

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
TEAM = ["researcher", "manager", "owner", "administrator"]
STAFF = ["other study's owner", *TEAM]
EVERYONE = ["stranger", "rater", *STAFF]
ADMITTED = {
    "anyone": EVERYONE,
    "secret": [],
    "rater": ["rater"],
    "shown": ["rater", *TEAM],
    "staff": STAFF,
    "creator": ["other study's owner", "administrator"],
    **{role: TEAM[place:] for place, role in enumerate(TEAM)},
}
RULES = {
    name: rule
    for file in sorted(Path(__file__).with_name("access_rules").glob("*.toml"))
    for name, rule in tomllib.loads(file.read_text()).items()
}


@pytest.fixture
def world(db):
    """Values for the routes' arguments, and each kind of person's clients for pages and the API."""
    study = make_study(4)
    rater = make_rater(study)
    turn = batches.next_batch(rater)
    as_rater = Client(headers={"Authorization": f"Bearer {rater.token}"})
    as_rater.cookies[RATER_COOKIE] = rater.token
    users = {role: make_staff(study, role) for role in TEAM[:3]}
    users["administrator"] = make_staff(is_superuser=True)
    users["other study's owner"] = make_staff(make_study(0), is_staff=True)
    clients = {who: (signed_in(user), with_token(user)) for who, user in users.items()}
    clients |= {"stranger": (Client(), Client()), "rater": (as_rater, as_rater)}
    values = {
        "slug": study.slug,
        "code": studies.join_link(study).code,
        "batch_id": turn.batch.pk,
        "key": turn.keys[0],
        "shown": "face",
        "task": "F",
    }
    return values, clients


def call(client, method, url):
    """The response, with all that the request did undone."""
    cookies = deepcopy(client.cookies)
    with transaction.atomic():
        response = client.generic(method, url)
        transaction.set_rollback(True)
    client.cookies = cookies
    return response


def turned_away(response, url, rule):
    if response.status_code == 302:
        return response.url.startswith("/console/sign-in/?next=") or (
            rule == "rater" and url.startswith(response.url)
        )
    if response.status_code == 404 and "/studies/" in url:
        # Other arguments name nothing, so those who get past the gate may be told "not found" too.
        return NO_SUCH_STUDY.encode() in response.content
    return response.status_code in ((401, 403, 404) if rule in ("secret", "shown") else (401, 403))


def faults(name, url, clients):
    rules = RULES[name] if isinstance(RULES[name], dict) else dict.fromkeys(("GET", "POST"), RULES[name])
    by_token = url.startswith("/api/")
    for method, rule in rules.items():
        for who in EVERYONE if rule != "anyone" else ["stranger"]:
            response = call(clients[who][by_token], method, url)
            if response.status_code >= 500 or turned_away(response, url, rule) == (who in ADMITTED[rule]):
                yield f"{method} {name} ({rule}) answered {response.status_code} to the {who}"
    if isinstance(RULES[name], dict):
        insider = "rater" if "rater" in rules.values() else "administrator"
        for method in set(METHODS if by_token else METHODS[:2]) - set(rules):
            if call(clients[insider][by_token], method, url).status_code != 405:
                yield f"{method} {name} has no rule, yet is answered"


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert {name for name, _ in ROUTES} == set(RULES)


def test_each_route_admits_exactly_those_that_its_rule_names(world):
    values, clients = world
    found = []
    for name, converters in ROUTES:
        if name in RULES:
            arguments = {
                argument: values.get(argument, 0 if isinstance(converter, IntConverter) else "x")
                for argument, converter in converters.items()
            }
            found += faults(name, reverse(name, kwargs=arguments), clients)
    assert found == []
