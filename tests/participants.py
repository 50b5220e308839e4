"""Taking part through the pages, in Chromium."""

from axe_playwright_python.sync_playwright import Axe
from django.core.files.storage import default_storage
from playwright.sync_api import expect

from annotation import studies
from annotation.media.pictures import encode_picture
from annotation.media.sounds import RATE, encode_sound
from annotation.models import Instance, Ranking, Stimulus
from tests import samples
from tests.factories import make_study

expect.set_options(timeout=60_000)

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
# Voices really play to their end, sixteen times as fast.
FAST_VOICES = """
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {
  this.playbackRate = window.voiceRate ?? 16;
  (window.players ??= new Set()).add(this);
  return play.call(this);
};
"""


def playable_study(n=4, modalities=("face",), **settings):
    """Like `make_study`, with files that a browser can decode."""
    study = make_study(n, modalities, **settings)
    for name in set(Stimulus.objects.filter(instance__study=study).values_list("file", flat=True)):
        sound = name.endswith(".mp3")
        with default_storage.open(name, "wb") as file:
            file.write(
                encode_sound(samples.voice(rate=RATE)) if sound else encode_picture(samples.picture(0))
            )
    return study


def consent(page, group=None):
    page.get_by_label("agree to take part").check()
    page.get_by_label("I am an adult").check()
    if group:
        page.get_by_label(group).check()
    page.get_by_role("button", name="Agree and continue").click()


def start(page, server_url, study, link=None):
    """Join, and go on to the work. Gives the list to which the page's script errors are added."""
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
    page.add_init_script(FAST_VOICES)
    page.goto(server_url + (link or studies.join_link(study)).path)
    consent(page)
    page.get_by_role("link", name="Start").click()
    return errors


def card_keys(page):
    # Not the stage itself, which counts as visible until the last stylesheet has loaded.
    expect(page.locator("#cards .card").first).to_be_visible()
    return page.locator("#cards .card").evaluate_all("cards => cards.map(card => card.dataset.key)")


def like_button(page, key):
    return page.locator(f"[data-key={key}] .like")


def stored_orders():
    key_of = dict(Instance.objects.values_list("pk", "key"))
    return [[key_of[pk] for pk in ranking.order] for ranking in Ranking.objects.order_by("pk")]


def rank_as_shown(page):
    shown = card_keys(page)
    for key in shown[:-1]:
        like_button(page, key).click()
    return shown


def send(page):
    page.get_by_role("button", name="Send this order").click()


def violations(page):
    page.evaluate(
        "document.getAnimations().filter(a => a.effect.getTiming().iterations < 2).map(a => a.finish())"
    )
    found = Axe().run(page).response["violations"]
    return [(rule["id"], [node["html"] for node in rule["nodes"]]) for rule in found]


def overflow(page):
    """How many pixels the page is wider and higher than its window."""
    size = page.viewport_size
    width, height = page.evaluate(
        "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]"
    )
    return width - size["width"], height - size["height"]
