import pytest
from playwright.sync_api import expect

from scoring.rescoring import rescore_study
from tests.factories import make_rater, make_study, rank
from tests.staff import make_staff, sign_in_page

pytestmark = pytest.mark.django_db(transaction=True)
PATIENCE = 60_000


def test_the_gallery_follows_new_rankings_without_a_page_load(page, live_server):
    study = make_study(4)
    rank(make_rater(study), key=lambda instance: int(instance.name))
    rescore_study(study)
    sign_in_page(page, live_server.url, make_staff(study))
    page.goto(f"{live_server.url}/console/studies/{study.slug}/scores/")
    names = page.locator(".gallery .name")
    expect(names).to_have_text(list("0123"))
    page.evaluate("document.querySelector('.gallery li').kept = true")

    for _ in range(3):
        rank(make_rater(study), key=lambda instance: -int(instance.name))
    rescore_study(study)
    expect(names).to_have_text(list("3210"), timeout=PATIENCE)
    assert page.evaluate("document.querySelector('.gallery li:last-child').kept")
