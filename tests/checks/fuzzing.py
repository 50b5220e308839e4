"""Runs Schemathesis on our whole OpenAPI schema, on each deployment: no 5xx.

The site holds this version's kept data folder, so that each kind of id names something. It is called as
nobody, as a rater, as an annotator and as an administrator. Other options are passed to Schemathesis.
"""

import argparse
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from benchmarks.deployments import DEPLOYMENTS, installation, serve
from tests.data_folders import RATER_TOKEN, SLUG, STAFF_TOKEN, archive_of
from tests.harness.console import Console
from tests.harness.raters import Rater
from tests.harness.site import Site

PROGRAM = Path(sys.executable).with_name("schemathesis")
# Real values, so that requests get past the lookups to the code behind them. Other ids are 1.
KNOWN = {
    "key": "SELECT key FROM annotation_instance",
    "code": "SELECT code FROM annotation_link WHERE activity = 'rank' AND kind = 'open'",
    "pseudonym": "SELECT pseudonym FROM annotation_rater",
    "batch_id": "SELECT id FROM annotation_batch WHERE state = 'held'",
    "ask_id": "SELECT id FROM labelling_label WHERE state = 'held'",
}
NAMES = {"slug": SLUG, "name": "glasses", "section": "scores"}
NUMBERS = ("id", "number", "video_id", "candidate_id")
RATERS_ROUTES = "^[A-Z]+ /api/v1/(join|batches|checks|asks)/"
# These end the caller's access, after which requests would test only the refusal. So they go last.
FINAL = "^(POST /api/v1/(finish|withdraw)/|DELETE /api/v1/studies/.slug./$)"


def fill(site):
    kept = Site(site.folder / "kept")
    shutil.unpack_archive(archive_of(version("likewise")), kept.folder)
    kept.run("backup", site.folder / "backup.zip")
    site.run("restore", "backup.zip")


def new_annotator(site):
    code = site.query("SELECT code FROM annotation_link WHERE activity = 'label' ORDER BY id")[0][0]
    annotator = Rater(site.port, code, group="north")
    annotator.call("POST", "/api/v1/asks/")
    return annotator


def fuzz(site, options):
    annotator = new_annotator(site)
    known = {name: site.query(f"{sql} ORDER BY id")[0][0] for name, sql in KNOWN.items()}
    known |= NAMES | dict.fromkeys(NUMBERS, 1)
    settings = "[parameters]\n" + "".join(f'"path.{name}" = {value!r}\n' for name, value in known.items())
    (site.folder / "schemathesis.toml").write_text(settings)
    with Console(site.port) as console:
        # The routes for tokens and accounts are called in a session, since they revoke tokens.
        session = [f"Cookie: {console.sign_in().headers['Cookie']}"]
        session.append(f"X-CSRFToken: {console.cookies['csrftoken'].value}")
    rater, labeller, staff = (
        [f"Authorization: Bearer {token}"] for token in (RATER_TOKEN, annotator.token, STAFF_TOKEN)
    )
    of_studies = "^[A-Z]+ /api/v1/studies/"
    runs = [
        ([], ["--phases=fuzzing", "--max-examples=2"]),
        (rater, [f"--include-name-regex={RATERS_ROUTES}"]),
        (labeller, [f"--include-name-regex={RATERS_ROUTES}"]),
        (staff, [f"--include-name-regex={of_studies}", "--exclude-method=DELETE"]),
        (staff, ["--include-name-regex=^DELETE /api/v1/studies/.slug./."]),
        *((headers, [f"--include-name-regex={FINAL}"]) for headers in (rater, labeller, staff)),
        (session, [f"--exclude-name-regex={of_studies}|{RATERS_ROUTES}|{FINAL}"]),
    ]
    command = [PROGRAM, "run", f"{site.url}/api/schema/?format=json", "--checks=not_a_server_error"]
    command += ["--max-redirects=0", "--suppress-health-check=all", "--warnings=off", *options]
    failed = False
    for headers, selection in runs:
        arguments = [*(f"--header={header}" for header in headers), *selection]
        failed |= subprocess.call([*command, *arguments], cwd=site.folder) != 0
    # A worker that trips over what was sent leaves its trace only here.
    if failed := failed or "Traceback" in site.log.read_text():
        print(site.log.read_text())
    return failed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=DEPLOYMENTS)
    own, options = parser.parse_known_args()
    failed = False
    for deployment in [own.only] if own.only else DEPLOYMENTS:
        with installation(deployment) as site:
            # No made-up name of an encoder may be asked of the model hub.
            site.environment["HF_HUB_OFFLINE"] = "1"
            fill(site)
            failed |= fuzz(serve(site), ["--max-examples=30", "--seed=1", *options])
    sys.exit(failed)


if __name__ == "__main__":
    main()
