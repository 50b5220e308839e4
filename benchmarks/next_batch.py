"""In Chromium, the time from sending a ranking until the next batch is painted and can be ranked.

Ten cards of real pictures and voices, from `likewise serve`. The simulated rater is faster than a person:
a Like every second, and voices at eight times their speed. "Slow 4G" is Lighthouse's: 1.6 Mbit/s down,
750 kbit/s up, and 150 ms added to each request. The first batch is timed from pressing Start.
"""

import argparse
import shutil
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.deployments import serving
from tests.harness.london import shared_data_folder
from tests.harness.studies import write_study_file
from tests.services import LAPTOP, QUIET_CHROMIUM

SOURCES = {"face": "london/neutral/*.jpg", "dressing": "outfits/photos/*", "voice": "speech/*.flac"}
CONNECTIONS = {
    "Loopback": {"latency": 0, "downloadThroughput": -1, "uploadThroughput": -1},
    "Slow 4G": {"latency": 150, "downloadThroughput": 1.6e6 / 8, "uploadThroughput": 750e3 / 8},
}
LIKE_MS = 1000
IN_THE_PAGE = """
const play = HTMLMediaElement.prototype.play;
HTMLMediaElement.prototype.play = function () {
  this.playbackRate = 8;
  return play.call(this);
};
window.usable = async () => {
  const ready = () => document.querySelector("#stage:not([hidden]) #cards:not(.review) .card");
  while (!ready()) await new Promise((resume) => setTimeout(resume));
  await Promise.all([...document.querySelectorAll("#cards img")].map((picture) => picture.decode()));
  await new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
  return performance.now();
};
"""
SEND = """async () => {
  const sent = performance.now();
  document.getElementById("send").click();
  return (await usable()) - sent;
}"""
MEDIA_BYTES = """performance.getEntriesByType("resource").filter(({ name }) => name.includes("/media/"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)"""


def create_study(site, task, size):
    folder = site.folder / task
    for modality, pattern in list(SOURCES.items())[: len(task)]:
        (folder / modality).mkdir(parents=True)
        for number, file in enumerate(sorted(shared_data_folder().glob(pattern))[:size]):
            shutil.copy(file, folder / modality / f"{number}{file.suffix}")
    return site.create(write_study_file(site.folder, task.lower(), folder, tasks=[task]))


def take_part(browser, url, connection, batches):
    """Returns a batch's bytes, and the milliseconds to the first batch and to each later one."""
    with browser.new_context(viewport=LAPTOP) as context:
        context.set_default_timeout(120_000)
        page = context.new_page()
        page.add_init_script(IN_THE_PAGE)
        devtools = context.new_cdp_session(page)
        devtools.send("Network.enable")
        devtools.send("Network.emulateNetworkConditions", {"offline": False, **connection})
        page.goto(url)
        page.get_by_label("agree to take part").check()
        page.get_by_label("I am an adult").check()
        page.get_by_role("button", name="Agree and continue").click()
        page.get_by_role("link", name="Start").click()
        page.wait_for_url("**/work/", wait_until="commit")
        first, size, later = page.evaluate("usable()"), page.evaluate(MEDIA_BYTES), []
        for _ in range(batches):
            if page.locator("#play-all").is_visible():
                page.keyboard.press("Enter")
                page.get_by_text("Like your first choice").wait_for()
            for letter in "abcdefghi":
                page.keyboard.press(letter)
                page.wait_for_timeout(LIKE_MS)
            later.append(page.evaluate(SEND))
    return size, first, later


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="five later batches a row instead of two")
    batches = 5 if parser.parse_args().full else 2
    print("| Task | Connection | Media a batch, MB | First batch, ms | Next batch, median ms | Slowest, ms |")
    print("| --- " * 6 + "|")
    with serving("embedded") as site, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET_CHROMIUM)
        for task in ("F", "FDV"):
            url = f"{site.url}/join/{create_study(site, task, 10 * (batches + 1))}/"
            for name, connection in CONNECTIONS.items():
                size, first, later = take_part(browser, url, connection, batches)
                times = f"{first:,.0f} | {median(later):,.0f} | {max(later):,.0f}"
                print(f"| {task} | {name} | {size / 1e6:.2f} | {times} |", flush=True)


if __name__ == "__main__":
    main()
