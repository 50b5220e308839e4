"""How `likewise serve` starts and ends."""

import os
import re
import signal

import psutil
import pytest

from tests.harness.client import Client
from tests.harness.site import Site
from tests.harness.waiting import wait_for


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site")) as site:
        yield site


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_it_starts_in_one_process_group_and_stops_cleanly_on_ctrl_c(installation):
    site = installation.serve()
    family = site.server.children(recursive=True)
    assert {os.getpgid(process.pid) for process in family} == {site.server.pid}
    assert site.child("--queue slow").nice() > site.child("serving.web").nice()

    first_administrator = re.search(rf"{site.url}(/console/welcome/\S+)", site.log.read_text())
    with Client(site.port) as client:
        assert client.request("GET", first_administrator[1]).status == 200

    second = site.run("serve", "--port", site.port, check=False)
    assert second.returncode == 1
    assert f"Port {site.port} is already in use" in second.stderr

    printed = site.log.read_text()
    os.killpg(site.server.pid, signal.SIGINT)
    assert site.server.wait(120) == 0
    assert all(map(has_ended, family))
    assert site.log.read_text() == printed
    assert site.query("SELECT * FROM jobs_heartbeat") == []


def test_killing_the_supervisor_alone_leaves_no_orphan(installation):
    family = installation.serve().server.children(recursive=True)
    installation.server.kill()
    wait_for(lambda: all(map(has_ended, family)), "the children to follow their supervisor")


def test_an_address_without_its_scheme_is_refused_in_one_line(tmp_path):
    refused = Site(tmp_path, LIKEWISE_URL="study.example.org").run("serve", check=False)
    assert refused.stderr.startswith("Error: LIKEWISE_URL must look like https://")
