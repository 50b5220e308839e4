import pytest
from playwright.sync_api import expect

from annotation import wording
from annotation.jobs.inline import run_pending
from annotation.models import Study
from scoring.rescoring import rescore_study
from tests import samples
from tests.factories import make_rater, make_study, rank
from tests.staff import make_staff, pages_of, sign_in_page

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


def drop(page, path):
    """As from the file manager: a script's own DataTransfer cannot hold a folder."""
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(path)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, "x": 700, "y": 300, "data": data})


def test_a_dropped_folder_is_mended_in_place_and_erasing_asks_first(page, live_server, tmp_path):
    def work():
        expect(page.get_by_text("Waiting for a worker")).to_be_visible(timeout=PATIENCE)
        run_pending("upload")

    study = make_study(0, groups=["east", "west"])
    photos, spare = samples.write_media(tmp_path / "photos", "ab"), tmp_path / "spare.jpg"
    (photos / "face" / "b.jpg").rename(spare)
    (photos / "face" / "b.jpg").write_bytes(b"damaged")
    sign_in_page(page, live_server.url, make_staff(study))
    page.goto(f"{live_server.url}{pages_of(study)}instances/")
    page.get_by_label("to be rated by").select_option("west")
    drop(page, photos)
    work()
    page.get_by_label("Replace west/photos/face/b.jpg").set_input_files(spare)
    work()

    for name, choice in (("a", "Cancel"), ("b", "Erase")):
        page.get_by_role("button", name=f"Erase {name}").click()
        page.get_by_role("dialog").get_by_role("button", name=choice).click()
    expect(page.get_by_text("“b” is erased")).to_be_visible(timeout=PATIENCE)
    assert list(study.instances.values_list("name", "group__name")) == [("a", "west")]


def test_the_standard_consent_text_can_be_adapted(page, live_server):
    study = make_study(0)
    sign_in_page(page, live_server.url, make_staff(study))
    page.goto(f"{live_server.url}{pages_of(study)}settings/")
    page.get_by_role("button", name="Adapt the standard text").click()
    page.keyboard.type(" Approved.")
    page.get_by_role("button", name="Save the settings").click()
    expect(page.get_by_text("The settings are saved")).to_be_visible(timeout=PATIENCE)
    study.refresh_from_db()
    assert study.consent == f"{wording.consent_text(Study())} Approved."
