"""Fixtures for the real parts: Chromium, PostgreSQL, Redis and `likewise serve`."""

import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.harness.servers import NotInstalled, Postgres, Redis
from tests.harness.site import Site

DATABASE_FIXTURES = {"db", "transactional_db", "live_server"}
LAPTOP = {"width": 1366, "height": 768}
QUIET_CHROMIUM = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def pytest_addoption(parser):
    parser.addoption("--database-only", action="store_true", help="Only tests that use Django's database.")


def pytest_collection_modifyitems(config, items):
    def uses_database(item):
        return item.get_closest_marker("django_db") or DATABASE_FIXTURES & set(item.fixturenames)

    if config.getoption("--database-only"):
        config.hook.pytest_deselected(items=[item for item in items if not uses_database(item)])
        items[:] = filter(uses_database, items)


@pytest.fixture(scope="session", autouse=True)
def _servers_stay_in_this_process():
    """The settings have read them. A command that a test starts must not share that database."""
    os.environ.pop("DATABASE_URL", None)
    os.environ.pop("REDIS_URL", None)


def missing(reason):
    """Skip the test for want of a program, a package or data."""
    pytest.skip(reason)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI everything must be installed, so a test or a module that skips has failed."""
    report = yield
    if os.environ.get("CI") and report.skipped and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped in CI. {report.longrepr[2]}"
    return report


pytest_make_collect_report = pytest_runtest_makereport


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


def installed(server_class, **options):
    try:
        return server_class(**options)
    except NotInstalled as reason:
        missing(str(reason))


@pytest.fixture(scope="session")
def postgres():
    with installed(Postgres, durable=False) as server:
        yield server


@pytest.fixture(scope="session")
def redis_server():
    with installed(Redis) as server:
        yield server


@pytest.fixture(scope="module", params=["embedded", "scaled-out"])
def deployment(request):
    """The environment variables of each deployment in turn, with a new database for each module."""
    if request.param == "embedded":
        return {}
    database = request.getfixturevalue("postgres").new_database()
    return {"DATABASE_URL": database, "REDIS_URL": request.getfixturevalue("redis_server").url}


@pytest.fixture(scope="module")
def site(deployment, tmp_path_factory):
    """A real `likewise serve` on each deployment in turn, shared by the tests of a module."""
    with Site(tmp_path_factory.mktemp("site"), **deployment) as site:
        yield site.serve()
