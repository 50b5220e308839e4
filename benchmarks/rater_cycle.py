"""The rater's cycle (send a ranking, get the next batch) over HTTP, beside Potato.

Clients work without a pause and fetch no media. Each run has a new study of the paper's size: 1,240
instances in six tasks for Likewise, with durable commits and scoring running, and one task's 1,860
batches for Potato. In both, a client becomes a new rater after 45 batches.
"""

import argparse
import signal
from functools import partial
from time import perf_counter

import numpy as np

from annotation.tasks import MODALITIES
from benchmarks import potato
from benchmarks.deployments import DEPLOYMENTS, seed_studies, serving
from tests.harness.raters import Rater, all_at_once


def measure(site, new_rater, clients, seconds):
    """Returns the cycles a second, and the rest of the table's row."""
    waits, errors = [], []

    def sit_down():
        rater = new_rater()
        rater.ask()
        return rater

    def work(rater):
        answered = 0
        while perf_counter() < deadline:
            try:
                if answered == potato.BATCHES_PER_RATER or not rater.turn["batch"]:
                    rater.client.connection.close()
                    rater, answered = sit_down(), 0
                    if not rater.turn["batch"]:
                        break
                sent = perf_counter()
                rater.answer()
                waits.append(perf_counter() - sent)
                answered += 1
            except (AssertionError, ConnectionError) as error:
                errors.append(error)
        rater.client.connection.close()

    # Untimed, so that neither system is charged for what it loads on first use.
    first = sit_down()
    for _ in range(10):
        first.answer()
    raters = [sit_down() for _ in range(clients)]
    used, start = site.processor_seconds(), perf_counter()
    deadline = start + seconds
    all_at_once(work, raters)
    rate = len(waits) / (perf_counter() - start)
    cost = 1000 * (site.processor_seconds() - used) / len(waits)
    median, tail = 1000 * np.percentile(waits, (50, 95))
    return rate, f"{median:.1f} | {tail:.1f} | {cost:.1f} | {len(errors)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=DEPLOYMENTS, help="one deployment, without Potato")
    parser.add_argument("--clients", type=int, nargs="+", default=[1, 8, 32])
    parser.add_argument("--full", action="store_true", help="15 seconds a run instead of 5")
    options = parser.parse_args()
    seconds = 15 if options.full else 5
    peer = {}

    def report(system, clients, rate, rest):
        ratio = f"{rate / peer[clients]:.1f}" if peer else "–"
        print(f"| {system} | {clients} | {rate:.0f} | {ratio} | {rest} |", flush=True)

    print(
        "| System | Clients | Cycles a second | × Potato | Median, ms | 95%, ms | CPU a cycle, ms | Errors |"
    )
    print("| --- " * 8 + "|")
    for clients in () if options.only else options.clients:
        with potato.serving() as site:
            peer[clients], rest = measure(site, partial(potato.Rater, site.port), clients, seconds)
        report("Potato", clients, peer[clients], rest)
    for deployment in [options.only] if options.only else DEPLOYMENTS:
        with serving(deployment) as site:
            spare, *codes = seed_studies(site, [1240] * (1 + len(options.clients)), MODALITIES)
            for clients, code in zip(options.clients, codes, strict=True):
                result = measure(site, partial(Rater, site.port, code), clients, seconds)
                report(f"Likewise, {deployment}", clients, *result)
            if site.redis:
                site.redis.process.send_signal(signal.SIGSTOP)
                result = measure(site, partial(Rater, site.port, spare), clients, seconds)
                report(f"Likewise, {deployment}, Redis frozen", clients, *result)
    print("\nCPU counts the web server, scheduler and workers, but not PostgreSQL or Redis.")


if __name__ == "__main__":
    main()
