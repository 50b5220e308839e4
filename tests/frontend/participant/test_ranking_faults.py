"""The ranking page when reloads, networks and other people get in the way."""

from playwright.sync_api import expect

from annotation import batches, erasing, studies
from annotation.models import Batch, Instance, Ranking, Rater
from tests.participants import (
    card_keys,
    like_button,
    playable_study,
    rank_as_shown,
    send,
    start,
    stored_orders,
)

RANKING = "**/ranking/"


def test_a_reload_loses_no_click_even_after_the_lease_ran_out(page, live_server):
    start(page, live_server.url, playable_study(4))
    a, b, c, d = card_keys(page)
    for key in "dab":
        page.keyboard.press(key)
    page.keyboard.press("Backspace")
    batches.batch_leases.release(Batch.objects.all())
    page.reload()
    assert card_keys(page) == [a, b, c, d]
    expect(page.locator(".liked .place [aria-hidden]")).to_have_text(["2", "1"])
    page.keyboard.press("c")
    page.reload()
    assert card_keys(page) == [d, a, c, b] and stored_orders() == []
    send(page)
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert stored_orders() == [[d, a, c, b]]
    assert Ranking.objects.get().times == sorted(Ranking.objects.get().times)


def test_an_answer_is_sent_again_until_it_is_stored(page, live_server):
    page.route("**/following/", lambda route: route.abort())
    errors = start(page, live_server.url, playable_study(8, batch_size=2))
    given = [rank_as_shown(page)]
    page.context.set_offline(True)
    send(page)
    expect(page.get_by_text("There is no connection")).to_be_visible()
    expect(page.get_by_role("button", name="Finish")).to_be_disabled()
    page.context.set_offline(False)
    expect(page.get_by_text("Batch 2 of")).to_be_visible()

    # A proxy fails, a wireless sign-in page answers, and then the server's own reply is lost.
    faults = [
        lambda route: route.fulfill(status=502, body="Bad gateway"),
        lambda route: route.fulfill(status=200, body="<h1>Sign in</h1>"),
        lambda route: (route.fetch(), route.abort()),
    ]
    page.route(RANKING, lambda route: faults.pop(0)(route), times=3)
    given.append(rank_as_shown(page))
    send(page)
    expect(page.get_by_text("Batch 3 of")).to_be_visible()
    assert faults == []

    page.route(RANKING, lambda route: route.abort())
    given.append(rank_as_shown(page))
    send(page)
    expect(page.get_by_role("button", name="Try again now")).to_be_visible()
    page.goto("about:blank")
    page.unroute(RANKING)
    assert stored_orders() == given[:2]
    page.go_back()
    expect(page.get_by_text("Batch 4 of")).to_be_visible()
    assert stored_orders() == given and errors == []


def test_ranking_starts_only_when_every_file_has_loaded_and_decodes(page, live_server):
    study = playable_study(3, ["face", "voice"], tasks=["FV"])
    first, second, third = study.instances.values_list("key", flat=True)
    broken = {
        f"**/{first}/face": lambda route: route.abort(),
        f"**/{second}/face": lambda route: route.fulfill(content_type="image/jpeg", body="no picture"),
        f"**/{third}/voice": lambda route: route.fulfill(content_type="audio/mpeg", body="no sound"),
    }
    for pattern, fault in broken.items():
        page.route(pattern, fault)
    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    start(page, live_server.url, study)
    for pattern in broken:
        # Two more rounds: the first may have begun before the last file was mended.
        for _ in range(2):
            with page.expect_request("**/api/v1/batches/"):
                page.get_by_role("button", name="Try again now").click()
        assert page.locator(".card").count() == 0
        page.unroute(pattern)
    page.evaluate("dispatchEvent(new Event('online'))")
    assert len(card_keys(page)) == 3
    assert fetched.count(f"{live_server.url}/media/{first}/voice") == 1


def test_the_page_follows_what_happens_elsewhere(page, live_server):
    study = playable_study(12, batch_size=4)
    page.route("**/following/", lambda route: route.abort())
    start(page, live_server.url, study)
    a, b, c, d = card_keys(page)
    like_button(page, b).click()
    like_button(page, d).click()
    erasing.erase_instance(Instance.objects.get(key=b))
    page.reload()
    assert card_keys(page) == [a, c, d]
    like_button(page, c).click()

    # The same rater answers on another device, and then staff pause the study.
    rater = Rater.objects.get()
    batches.submit_ranking(rater, Batch.objects.get().pk, [a, c, d])
    studies.set_status(study, "paused")
    send(page)
    expect(page.get_by_role("alert")).to_contain_text("already given in another window")
    expect(page.get_by_role("status")).to_contain_text("nothing for you just now")
    assert stored_orders() == [[a, c, d]]
    studies.set_status(study, "open")
    page.evaluate("dispatchEvent(new Event('online'))")

    rank_as_shown(page)
    erasing.erase_rater(rater)
    send(page)
    expect(page.get_by_role("status")).to_contain_text("has been withdrawn")
