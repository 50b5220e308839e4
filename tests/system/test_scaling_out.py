"""From SQLite to the compose file's processes, run outside Docker."""

import subprocess
import sys
from pathlib import Path

import yaml

from tests.harness.client import Client
from tests.harness.raters import Rater, all_at_once
from tests.harness.site import Site
from tests.harness.studies import assert_scored_as_by_a_fresh_fit, assert_whole, write_plain_study

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def here(command, port):
    """A container's command, kept to loopback and to this port."""
    return [word.replace("0.0.0.0", "127.0.0.1").replace("8000", str(port)) for word in command]


def is_healthy(site, service):
    _, program, *arguments = here(SERVICES[service]["healthcheck"]["test"], site.port)
    command = [Path(sys.executable).with_name(program), *arguments]
    return subprocess.run(command, env=site.environment, capture_output=True).returncode == 0


def test_a_live_study_moves_to_postgresql_and_is_finished_by_two_web_servers_and_two_workers(
    tmp_path, postgres, redis_server
):
    with Site(tmp_path / "laptop") as laptop:
        code = laptop.create(write_plain_study(laptop.folder, "moving", 40, raters_per_instance=6))
        laptop.port = laptop.listen("web", "--port", 0)
        raters = [Rater(laptop.port, code) for _ in range(8)]
        for rater in raters:
            rater.ask()
            rater.answer()
        picture = raters[0].media_urls()[0]
        original = raters[0].client.request("GET", picture).body
        laptop.run("backup", tmp_path / "backup.zip")

    with Site(tmp_path / "server", DATABASE_URL=postgres.new_database(), REDIS_URL=redis_server.url) as site:
        assert site.run("restore", tmp_path / "backup.zip").stdout == "moving\n"
        assert not is_healthy(site, "scoring-worker")
        for service in ("scheduler", "scoring-worker", "scoring-worker", "slow-worker"):
            site.start(*SERVICES[service]["command"][1:])
        site.port = site.listen(*here(SERVICES["web"]["command"], 0)[1:])
        ports = (site.port, site.listen("web", "--port", 0))
        for port in ports:
            site.wait_until_ready(port)
        assert all(
            is_healthy(site, service) for service in ("web", "scheduler", "scoring-worker", "slow-worker")
        )

        for number, rater in enumerate(raters):
            rater.client.connection.close()
            rater.client.connection = Client(ports[number % 2]).connection
        assert raters[0].client.request("GET", picture)[::2] == (200, original)
        all_at_once(Rater.work, raters)
        site.wait_until_scored()
        export = site.export("moving")
        assert_whole(export, raters, quota=6)
        assert_scored_as_by_a_fresh_fit(site, export)

        for process in site.started:
            process.terminate()
        assert [process.wait(120) for process in site.started] == [0] * 6


def test_djangos_deployment_check_is_clean_behind_an_https_proxy(tmp_path):
    environment = Site(tmp_path, LIKEWISE_URL="https://study.example.org").environment
    command = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    check = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert check.returncode == 0, check.stderr
