"""Starting, stopping, rescoring and backing up, at the paper's size: 1,240 instances in six tasks."""

import argparse
from statistics import median
from time import perf_counter, sleep

from annotation.tasks import MODALITIES, TASKS
from benchmarks.deployments import DEPLOYMENTS, import_rankings, installation, seed_studies
from tests.harness.raters import Rater
from tests.harness.site import UNSCORED_POOLS
from tests.harness.waiting import wait_for


def timed(action, *arguments):
    start = perf_counter()
    action(*arguments)
    return perf_counter() - start


def rescoring_delays(site, code):
    """From the acknowledgement of a ranking to stored scores that include it, at uneven moments."""
    rater = Rater(site.port, code)
    rater.ask()
    delays = []
    for number in range(8):
        sleep(number % 4 * 0.3)
        rater.answer()
        delays.append(timed(wait_for, lambda: not site.query(UNSCORED_POOLS), "the scores"))
    return delays


def measure(deployment, size):
    figures = {}
    with installation(deployment) as site, installation(deployment) as empty:
        started = perf_counter()
        site.port = site.listen("serve", "--port", 0)
        (server,) = site.started
        figures["First `serve` until `/healthz` answers, s"] = perf_counter() - started
        site.wait_until_ready()
        figures["… until the workers are heard, s"] = perf_counter() - started
        idle = site.processor_seconds()
        sleep(4)
        figures["Idle, % of a core"] = 25 * (site.processor_seconds() - idle)
        figures["Idle, memory of all processes (PSS), MB"] = (
            sum(process.memory_full_info().pss for process in site.family()) / 1e6
        )
        (code,) = seed_studies(site, [size], MODALITIES)
        ((slug,),) = site.query("SELECT slug FROM annotation_study")
        import_rankings(site, slug, range(size), TASKS, raters=14)
        site.wait_until_scored()
        delays = rescoring_delays(site, code)
        figures["From a ranking to its scores, median, s"] = median(delays)
        figures["… longest of 8, s"] = max(delays)
        figures["`backup`, without media, s"] = timed(site.run, "backup", site.folder / "backup.zip")
        figures["Stopping, s"] = timed(lambda: (server.terminate(), server.wait()))
        figures["`restore`, s"] = timed(empty.run, "restore", site.folder / "backup.zip")
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="ten times the paper's size")
    size = 12_400 if parser.parse_args().full else 1240
    columns = [measure(deployment, size) for deployment in DEPLOYMENTS]
    print(f"| {size:,} instances, 14 raters each | {' | '.join(DEPLOYMENTS)} |\n| --- | --- | --- |")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:.1f}' for column in columns)} |")


if __name__ == "__main__":
    main()
