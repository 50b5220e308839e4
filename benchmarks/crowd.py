"""500 raters at a human pace, media included, while features are extracted and a model trains.

The raters are spread evenly over the six tasks, on mixtures of real faces, outfits and voices. Each sends a
ranking every 20 to 40 seconds, then fetches the next batch's files over six connections as a browser does,
with no cache. Requests are grouped by what the slow worker was doing when they were sent.
"""

import argparse
import random
from collections import defaultdict
from threading import Event, Thread
from time import monotonic, perf_counter

import numpy as np

from annotation.tasks import TASKS
from benchmarks.deployments import DEPLOYMENTS, import_rankings, installation, serve
from benchmarks.mixtures import write_people
from likewise.serving.web import allow_many_connections
from tests.harness.client import Client
from tests.harness.london import shared_data_folder
from tests.harness.raters import Rater, all_at_once
from tests.harness.studies import write_study_file

INSTANCES = 620
CONNECTIONS = 6
SLOW_JOB = "SELECT kind FROM jobs_job WHERE state = 'running' AND worker LIKE 'slow@%'"
AWAITED = {"features", "models"}
LONGEST_SECONDS = 600


def create_study(site):
    # No two files are the same, or the cache would finish the features before the raters have joined.
    write_people(shared_data_folder(), site.folder / "people", INSTANCES)
    study = write_study_file(
        site.folder, "crowd", "people", raters_per_instance=1000, one_task_per_rater=True
    )
    code = site.create(study)
    import_rankings(site, "crowd", range(INSTANCES), TASKS, raters=15)
    return code


class Crowd:
    def __init__(self, site):
        self.site = site
        self.over = Event()
        self.slow_job = "nothing"
        self.waits = defaultdict(lambda: {"rankings": [], "files": []})
        self.errors = []

    def timed(self, kind, request, *arguments):
        waits, sent = self.waits[self.slow_job][kind], perf_counter()
        try:
            request(*arguments)
        except (AssertionError, ConnectionError) as error:
            self.errors.append(error)
        waits.append(1000 * (perf_counter() - sent))

    def take_part(self, rater):
        lanes = [Client(self.site.port) for _ in range(CONNECTIONS)]

        def fetch(client, url):
            assert client.request("GET", url, headers=rater.client.headers).status == 200

        def fetch_files(client):
            for url in urls:
                self.timed("files", fetch, client, url)

        pause = random.uniform(0, 30)
        while not self.over.wait(pause):
            self.timed("rankings", rater.answer)
            if not rater.turn["batch"]:
                break
            urls = iter(rater.media_urls())
            all_at_once(fetch_files, lanes)
            pause = random.uniform(20, 40)
        for client in (rater.client, *lanes):
            client.connection.close()

    def watch_slow_worker(self, at_least):
        """Ends the run once it has lasted long enough, and the awaited jobs have been and gone."""
        start = monotonic()
        while (elapsed := monotonic() - start) < LONGEST_SECONDS:
            self.slow_job = next((kind for (kind,) in self.site.query(SLOW_JOB)), "nothing")
            if elapsed > at_least and set(self.waits) - {self.slow_job} >= AWAITED:
                break
            self.over.wait(0.2)
        self.over.set()


def measure(deployment, count, seconds):
    with installation(deployment) as site:
        code = create_study(site)
        serve(site)
        raters = [Rater(site.port, code) for _ in range(count)]
        for rater in raters:
            rater.ask()
        crowd = Crowd(site)
        Thread(target=crowd.watch_slow_worker, args=(seconds,)).start()
        all_at_once(crowd.take_part, raters)
    assert set(crowd.waits) >= AWAITED, f"The raters met only these jobs: {list(crowd.waits)}"
    return crowd


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raters", type=int, default=500)
    parser.add_argument("--full", action="store_true", help="both deployments, for two minutes each")
    options = parser.parse_args()
    allow_many_connections()
    print("| Deployment | Slow worker | Rankings | Median, 95%, ms | Files | Median, 95%, ms |")
    print("| --- " * 6 + "|")
    for deployment in DEPLOYMENTS if options.full else DEPLOYMENTS[:1]:
        crowd = measure(deployment, options.raters, 120 if options.full else 45)
        parts = list(crowd.waits.values())
        whole = {kind: [wait for part in parts for wait in part[kind]] for kind in ("rankings", "files")}
        for job, waits in (*crowd.waits.items(), (f"whole run, {len(crowd.errors)} errors", whole)):
            cells = [f"{len(each):,} | {percentiles(each)}" for each in waits.values()]
            print(f"| {deployment} | {job} | {' | '.join(cells)} |", flush=True)


def percentiles(waits):
    return ", ".join(f"{wait:.0f}" for wait in np.percentile(waits, (50, 95))) if waits else "–"


if __name__ == "__main__":
    main()
