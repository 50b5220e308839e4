"""What holds for every page of the console and every list of the staff API."""

from html import escape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.frontend.full_study import addresses, full_study, train
from tests.participants import PHONE, overflow, violations
from tests.staff import sign_in_page, signed_in

MARKUP = """</title></textarea>'"><u id=planted>{{7*7}}</u>"""


def query_counts(study):
    client, counts = signed_in(study.administrator), {}
    for name, address in addresses(study, client):
        with CaptureQueriesContext(connection) as queries:
            response = client.get(address)
        assert response.status_code == 200, name
        counts[name] = len(queries)
    return counts


@pytest.mark.django_db
def test_no_page_asks_more_queries_of_a_larger_study():
    small = query_counts(train(full_study(40, scale=1, quota=4, attributes=["smile"])))
    large = query_counts(train(full_study(80, scale=3, quota=4, attributes=["smile", "glasses", "collar"])))
    assert len(small) > 90
    assert {name for name in large if large[name] > small[name]} == set()


@pytest.mark.django_db
def test_markup_stays_text_on_every_page_under_a_strict_policy():
    study = train(full_study(40, scale=1, quota=4, text=MARKUP))
    client, showing = signed_in(study.administrator), 0
    for name, address in addresses(study, client):
        response = client.get(address)
        if response["Content-Type"].startswith("text/html"):
            assert "<u id=planted" not in response.text, name
            showing += escape(MARKUP) in response.text
            if "attachment" not in response.get("Content-Disposition", ""):
                policy = response["Content-Security-Policy"]
                assert "default-src 'self'" in policy and "unsafe" not in policy, name
    assert showing > 40


def test_the_pages_fit_a_phone_break_no_policy_and_are_accessible(new_page, live_server):
    study, page, faults = full_study(8, scale=1, quota=2, text=MARKUP), new_page(**PHONE), []
    page.on("pageerror", lambda error: faults.append((page.url, error.message)))
    page.on("console", lambda line: "Content Security" in line.text and faults.append((page.url, line.text)))
    sign_in_page(page, live_server.url, study.administrator)
    client = signed_in(study.administrator)
    for name, address in addresses(study, client):
        own = name.startswith("console:") and "?" not in name
        if own and client.get(address)["Content-Type"].startswith("text/html"):
            page.goto(live_server.url + address)
            assert page.locator("#planted").count() == 0, name
            faults += [(name, fault) for fault in (overflow(page)[0], *violations(page)) if fault]
    assert faults == []
