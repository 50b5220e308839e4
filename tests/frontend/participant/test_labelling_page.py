"""The labelling page in Chromium."""

import pytest
from playwright.sync_api import expect

from annotation.labelling import planning, results, schema
from annotation.labelling.example_files import read_example
from annotation.models import Rater
from annotation.tasks import MODALITIES
from tests import samples
from tests.annotators import make_job
from tests.participants import PHONE, overflow, playable_study, start, violations


def on_question(page, number):
    expect(page.get_by_text(f"Question {number} of")).to_be_visible()
    expect(page.get_by_role("button", name="Can’t tell")).to_be_enabled()


def answer(page, number, key):
    on_question(page, number)
    # The next question follows in a task of its own.
    page.evaluate("new Promise(requestAnimationFrame)")
    page.keyboard.press(key)


def stored(study):
    return list(results.labels_of(study).order_by("pk").values_list("value__name", flat=True))


@pytest.mark.parametrize("device", [{}, PHONE], ids=["laptop", "phone"])
def test_a_face_an_outfit_and_a_voice_are_labelled(new_page, live_server, tmp_path, device):
    study = playable_study(1, MODALITIES)
    rough = read_example(samples.write_media(tmp_path, ["a"], ["voice"]) / "voice" / "a.wav")
    voices = {"name": "smoothness", "values": [{"name": "smooth"}, {"name": "rough", "example": rough}]}
    schema.save_attributes(study, [{"name": "smile"}, {"name": "collar"}, {"name": "smoothness"}, voices])
    page = new_page(**device)
    errors = start(page, live_server.url, study, planning.job_link(planning.create_job(study)))

    def choose(name, key):
        assert overflow(page) == (0, 0)
        page.get_by_role("button", name=name).tap() if device else page.keyboard.press(key)

    expect(page.get_by_alt_text("The face to describe")).to_be_visible()
    assert page.locator(".option img").evaluate_all("all => all.map(one => one.naturalWidth)") == [96] * 3
    choose("No smile", "1")
    expect(page.get_by_alt_text("The outfit to describe")).to_be_visible()
    choose("Undo", "Backspace")
    expect(page.get_by_role("heading", name="Is this person smiling?")).to_be_visible()
    choose("A broad smile", "3")
    expect(page.get_by_text("Your last answer: A broad smile")).to_be_visible()
    assert violations(page) == []
    page.evaluate("window.voiceRate = 0")
    choose("Can’t tell", "0")

    expect(page.get_by_role("status")).to_have_text("Listen to the voice first")
    page.keyboard.press("1")
    expect(page.get_by_text("Question 3 of")).to_be_visible()
    assert page.locator(".chosen").count() == 0
    page.evaluate("window.voiceRate = 16")
    page.get_by_role("button", name="Play an example of: Rough or hoarse").click()
    expect(page.locator(".voice use[href='#stop']")).to_have_count(0)
    expect(page.get_by_role("button", name="Can’t tell")).to_be_disabled()
    choose("Play the voice", "Shift+Tab")
    if not device:
        page.get_by_role("button", name="Play the voice").press("Enter")
    on_question(page, 3)
    choose("Smooth and clear", "1")
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert stored(study) == ["broad", None, "smooth"] and errors == []
    assert all(results.labels_of(study).values_list("milliseconds", flat=True))


def test_no_answer_is_lost_to_a_dead_connection_a_reload_or_finishing(page, live_server):
    job = make_job(study=playable_study(12))
    pictures = []
    page.on("requestfinished", lambda request: "/media/" in request.url and pictures.append(request))
    page.route("**/media/**", lambda route: route.abort(), times=1)
    errors = start(page, live_server.url, job.study, planning.job_link(job))
    on_question(page, 1)
    while len(pictures) < 8:
        page.wait_for_timeout(50)

    # What is in hand is already loaded, so the work goes on without a connection until that runs out.
    page.context.set_offline(True)
    for number, key in enumerate("12312312", start=1):
        answer(page, number, key)
    expect(page.get_by_text("There is no connection")).to_be_visible()
    assert stored(job.study) == []
    page.goto("about:blank")
    page.context.set_offline(False)
    page.go_back()
    answer(page, 9, "0")
    page.get_by_role("button", name="Finish").click()
    page.get_by_role("dialog").get_by_role("button", name="Finish").click()
    expect(page.get_by_role("heading", name="Thank you")).to_be_visible()
    assert stored(job.study) == [*(["sad", "calm", "glad"] * 3)[:8], None]
    assert Rater.objects.get().finished_at and errors == []
