"""Fixtures for the real parts: Chromium, PostgreSQL, Redis and `likewise serve`."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

LAPTOP = {"width": 1366, "height": 768}
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def missing(reason):
    """Skip the test, except in CI, where everything must be installed."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        missing("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Opens a page with cookies and storage of its own. Takes the options of `Browser.new_context`."""
    contexts = []

    def open_page(**options):
        contexts.append(browser.new_context(**{"viewport": LAPTOP, **options}))
        contexts[-1].set_default_timeout(60_000)
        return contexts[-1].new_page()

    yield open_page
    for context in contexts:
        context.close()


@pytest.fixture
def page(new_page):
    return new_page()
