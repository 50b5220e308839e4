"""The ranking page in Chromium."""

import shutil
from pathlib import Path

from playwright.sync_api import expect

import frontend
from annotation import studies
from annotation.intake.adding import add_instances
from annotation.labelling import schema
from annotation.models import Instance, Ranking, Rater
from annotation.tasks import TASKS
from tests.factories import make_study
from tests.participants import (
    PHONE,
    card_keys,
    consent,
    like_button,
    overflow,
    playable_study,
    start,
    violations,
)
from tests.services import LAPTOP
from tests.staff import make_staff, sign_in_page

BOXES = "all => all.map(one => one.getBoundingClientRect()).map(box => [box.x, box.y, box.width, box.height])"


def keys_of(ids):
    return [Instance.objects.get(pk=pk).key for pk in ids]


def real_study(shared_data, folder):
    sources = {"face": "london/neutral/*.jpg", "dressing": "outfits/photos/*", "voice": "speech/*.flac"}
    for modality, pattern in sources.items():
        (folder / modality).mkdir()
        for number, file in enumerate(sorted(shared_data.glob(pattern))[:10]):
            shutil.copy(file, folder / modality / f"{number}{file.suffix}")
    study = make_study(0)
    add_instances(study, folder)
    studies.set_status(study, "open")
    return study


def test_a_batch_of_real_media_is_ranked_in_each_of_the_six_tasks(page, live_server, shared_data, tmp_path):
    errors = start(page, live_server.url, real_study(shared_data, tmp_path))
    card_keys(page)
    page.evaluate("window.samePage = true")
    given = {}
    for number in range(1, 7):
        expect(page.get_by_text(f"Batch {number} of up to 6")).to_be_visible()
        shown = card_keys(page)
        task = page.locator("#cards").get_attribute("data-task")
        parts = page.locator(".card [data-modality]").evaluate_all(
            "all => all.map(one => one.dataset.modality)"
        )
        assert parts == list(TASKS[task]) * 10
        boxes = page.locator(".card").evaluate_all(BOXES)
        bar = page.locator(".bottom").bounding_box()
        assert overflow(page) == (0, 0) and all(y + height <= bar["y"] for _, y, _, height in boxes)
        assert len({(round(width), round(height)) for _, _, width, height in boxes}) == 1
        page.set_viewport_size(PHONE["viewport"])
        assert overflow(page) == (0, 0)
        page.set_viewport_size(LAPTOP)
        if "V" in task:
            page.get_by_role("button", name="Play all").click()
        expect(page.get_by_text("Like your first choice")).to_be_visible()

        letters = "jchadbgfi"
        for letter in letters[:-1]:
            page.keyboard.press(letter)
        assert page.locator(".card").evaluate_all(BOXES) == boxes
        assert page.locator(".card [data-modality]:visible").count() == 2 * len(TASKS[task])
        if task in ("V", "FDV"):
            assert violations(page) == []
        page.keyboard.press(letters[-1])
        order = [shown[ord(letter) - ord("a")] for letter in letters + "e"]
        assert card_keys(page) == order and Ranking.objects.count() < number
        assert page.evaluate("window.samePage")
        given[task] = shown, order
        page.keyboard.press("Enter")

    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    stored = Ranking.objects.all()
    assert {r.batch.pool.task: (keys_of(r.batch.cards), keys_of(r.order)) for r in stored} == given
    assert set(given) == set(TASKS)
    assert all(0 < r.times[0] < r.times[-1] and r.times == sorted(r.times) for r in stored)
    assert errors == []


def test_a_thumb_does_it_all_on_a_phone(new_page, live_server):
    page = new_page(**PHONE)
    errors = start(page, live_server.url, playable_study(10, TASKS["FDV"], tasks=["FDV"]))
    shown = card_keys(page)
    assert overflow(page) == (0, 0)
    targets = page.locator("#stage button:visible").evaluate_all(BOXES)
    assert min(min(width, height) for _, _, width, height in targets) >= 44

    frame = page.get_by_role("button", name="Enlarge: Outfit J")
    frame.tap()
    enlarged = page.get_by_role("dialog").get_by_alt_text("Outfit J")
    assert enlarged.bounding_box()["width"] > 3 * frame.bounding_box()["width"]
    enlarged.tap()
    page.get_by_role("button", name="Play all").tap()
    for key in shown[:0:-1]:
        like_button(page, key).tap()
    send = page.get_by_role("button", name="Send this order")
    expect(send).to_be_in_viewport(ratio=1)
    assert violations(page) == []
    send.tap()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert keys_of(Ranking.objects.get().order) == shown[::-1]
    assert errors == []


def test_tab_and_enter_alone_join_enlarge_like_undo_send_and_finish(page, live_server):
    def reach(name):
        for _ in range(20):
            page.keyboard.press("Tab")
            if page.locator(":focus").and_(name).count():
                return
        raise AssertionError(f"Tab never reaches {name}.")

    def press(name, role="button", key="Enter"):
        target = page.get_by_role(role, name=name)
        expect(target).to_be_visible()
        reach(target)
        page.keyboard.press(key)

    study = playable_study(6, batch_size=3, groups=["east", "west"])
    page.goto(live_server.url + studies.join_link(study).path)
    press("Agree and continue")
    expect(page.get_by_role("alert")).to_be_visible()
    assert violations(page) == []
    press("agree to take part", "checkbox", "Space")
    press("I am an adult", "checkbox", "Space")
    press("East", "radio", "Space")
    press("Agree and continue")
    press("Start", "link")
    a, b, c = card_keys(page)
    press("Enlarge: Face B")
    expect(page.get_by_role("dialog").get_by_alt_text("Face B")).to_be_visible()
    page.keyboard.press("a")
    page.keyboard.press("Escape")
    press("Like B")
    expect(like_button(page, c)).to_be_focused()
    page.keyboard.press("Enter")
    assert card_keys(page) == [b, c, a]
    press("Undo")
    assert card_keys(page) == [a, b, c]
    page.keyboard.press("Enter")
    expect(page.locator(".liked")).to_have_count(0)
    press("Like C")
    # Enter is held down: that likes one card, and does not go on to send.
    page.keyboard.down("Enter")
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    assert card_keys(page) == [c, b, a]
    page.keyboard.press("Enter")
    expect(page.get_by_text("Batch 2 of")).to_be_visible()
    expect(page.locator("#finish")).to_be_enabled()
    assert keys_of(Ranking.objects.get().order) == [c, b, a]

    card_keys(page)
    page.keyboard.press("a")
    press("Help")
    assert violations(page) == []
    page.keyboard.press("Escape")
    press("Finish")
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    page.wait_for_load_state()
    assert violations(page) == []
    assert Rater.objects.get().finished_at
    assert page.evaluate("localStorage.length") == 0
    assert [cookie["name"] for cookie in page.context.cookies()] == ["csrftoken"]


def test_nothing_can_be_liked_until_every_voice_has_been_heard_to_its_end(page, live_server):
    start(page, live_server.url, playable_study(3, ["voice"]))
    a, _, _ = card_keys(page)
    page.evaluate("window.voiceRate = 0")
    for letter in "ABC":
        page.get_by_role("button", name=f"Play voice {letter}").click()
    expect(page.locator(".playing")).to_have_count(1)
    assert page.evaluate("[...players].filter(player => !player.paused).length") == 1
    expect(page.get_by_text("0 of 3 heard")).to_be_visible()

    page.evaluate("window.voiceRate = 16")
    for heard, letter in enumerate("AB", start=1):
        page.keyboard.press(f"Shift+{letter}")
        expect(page.get_by_text(f"{heard} of 3 heard")).to_be_visible()
    page.reload()
    expect(page.get_by_text("2 of 3 heard")).to_be_visible()
    page.keyboard.press("a")
    like_button(page, a).click(force=True)
    assert page.locator(".liked").count() == 0
    page.keyboard.press("Enter")
    like_button(page, a).click()
    expect(page.locator(".liked")).to_have_count(1)


def test_an_attention_check_comes_between_batches(page, live_server):
    start(page, live_server.url, playable_study(4, batch_size=2, check_every=1))
    like_button(page, card_keys(page)[0]).click()
    page.keyboard.press("Enter")
    told = page.get_by_role("heading", name="This is an attention check").inner_text()
    page.get_by_role("button", name=f"Like {told.split()[-1].rstrip('.')}").click()
    assert len(card_keys(page)) == 2
    assert Rater.objects.values_list("checks_passed", "checks_failed").get() == (1, 0)


def test_one_browser_takes_part_in_two_studies(page, live_server):
    paths = [studies.join_link(make_study()).path for _ in range(2)]
    for path in paths:
        page.goto(live_server.url + path)
        consent(page)
        expect(page.get_by_role("link", name="Start")).to_be_visible()
    page.goto(live_server.url + paths[0])
    expect(page.get_by_role("heading", name="Welcome back")).to_be_visible()


def test_staff_preview_every_page_and_nothing_is_stored(page, live_server):
    study = playable_study(2, check_every=5)
    schema.save_attribute(study, {"name": "glasses"})
    sign_in_page(page, live_server.url, make_staff(study, "manager"))
    page.goto(f"{live_server.url}/console/studies/{study.slug}/preview/")
    consent(page)
    page.get_by_role("link", name="Start").click()
    like_button(page, card_keys(page)[0]).click()
    page.get_by_role("button", name="Send this order").click()
    page.get_by_role("button", name="Like star").click()
    page.get_by_role("button", name="Yes").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert not Rater.objects.exists() and page.evaluate("localStorage.length") == 0


def test_all_the_scripts_together_are_under_50_kb():
    scripts = (Path(frontend.__file__).parent / "static" / "participant").glob("*.js")
    assert 0 < sum(script.stat().st_size for script in scripts) < 50_000
