"""Runs Schemathesis on our OpenAPI schema, against a throwaway demo on each deployment: no 5xx.

Each is run as nobody, as a rater and as an administrator. Other options are passed to Schemathesis.
"""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from benchmarks.deployments import DEPLOYMENTS, serving
from tests.harness.raters import Rater

PROGRAM = os.environ.get("SCHEMATHESIS", Path(sys.executable).with_name("schemathesis"))
PREPARE = """
from likewise import startup
startup.load_django()
from annotation.staff import api_tokens
from annotation.studies import join_link
from likewise.demo.building import build_demo
from tests.staff import make_staff
study = build_demo(lambda news: None)
token = api_tokens.issue(make_staff(study, is_superuser=True), "fuzzing")[1]
print(study.slug, join_link(study).code, study.groups.first().name, study.instances.first().key, token)
"""
# These would end the caller's access, and all later requests would test only the refusal. They go last.
FINAL = "^(POST /api/v1/(finish|withdraw)/|DELETE /api/v1/studies/.slug./$)"


def fuzz(site, options):
    prepared = subprocess.check_output([sys.executable, "-c", PREPARE], env=site.environment, text=True)
    slug, code, group, key, staff_token = prepared.split()
    rater = Rater(site.port, code, group=group)
    rater.ask()
    # Real values, so that requests get past the lookups to the code behind them.
    known = {"slug": slug, "code": code, "key": key, "batch_id": rater.turn["batch"]["id"]}
    settings = "[parameters]\n" + "".join(f'"path.{name}" = "{value}"\n' for name, value in known.items())
    (site.folder / "schemathesis.toml").write_text(settings)
    command = [PROGRAM, "run", f"{site.url}/api/schema/?format=json", "--checks=not_a_server_error"]
    command += ["--max-redirects=0", "--suppress-health-check=all", "--warnings=off", *options]
    staff_routes = "--include-path-regex=^/api/v1/studies/"
    runs = [
        ("nobody", ["--phases=fuzzing", "--max-examples=3"]),
        (rater.token, [f"--exclude-name-regex={FINAL}|/studies/"]),
        (rater.token, [f"--include-name-regex={FINAL}"]),
        (staff_token, [staff_routes, f"--exclude-name-regex={FINAL}"]),
        (staff_token, [f"--include-name-regex={FINAL}"]),
    ]
    failed = False
    for token, selection in runs:
        header = f"--header=Authorization: Bearer {token}"
        failed |= subprocess.call([*command, header, *selection], cwd=site.folder) != 0
    if failed:
        print(site.log.read_text())
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=DEPLOYMENTS)
    own, options = parser.parse_known_args()
    failed = False
    for deployment in [own.only] if own.only else DEPLOYMENTS:
        with serving(deployment) as site:
            failed |= fuzz(site, ["--max-examples=30", "--seed=1", *options])
    sys.exit(failed)


if __name__ == "__main__":
    main()
