"""Whether a cycle costs more in a large study, or at a study's end. Twenty raters take turns over HTTP.

Each row has a study of its own, and the timed cycles go round the studies, so that a machine whose speed
drifts slows all rows alike.
"""

import argparse
from collections import deque
from itertools import islice
from statistics import median
from time import perf_counter

from benchmarks.deployments import DEPLOYMENTS, seed_studies, serving
from tests.harness.raters import Rater

SAMPLE = 100
QUOTA, BATCH_SIZE = 15, 10


def cycles(site, code):
    """The milliseconds that each cycle takes, until no rater has a batch."""
    raters = deque(Rater(site.port, code) for _ in range(20))
    for rater in raters:
        rater.ask()
    while raters:
        rater = raters.popleft()
        if rater.turn["batch"]:
            sent = perf_counter()
            rater.answer()
            yield 1000 * (perf_counter() - sent)
            raters.append(rater)


def median_costs(site, rows):
    studies = [cycles(site, code) for code in seed_studies(site, [size for size, _ in rows])]
    for study, (size, part) in zip(studies, rows, strict=True):
        if part == "last":
            list(islice(study, size * QUOTA // BATCH_SIZE - SAMPLE))
    rounds = [[next(study) for study in studies] for _ in range(SAMPLE)]
    return [median(times) for times in zip(*rounds, strict=True)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="also work 6,200 instances to the end")
    rows = [(620, "first"), (620, "last"), (6200, "first"), (62_000, "first")]
    if parser.parse_args().full:
        rows.insert(3, (6200, "last"))
    print(
        f"| Deployment | Instances | {SAMPLE} cycles | Median, ms | × the first row |\n" + "| --- " * 5 + "|"
    )
    for deployment in DEPLOYMENTS:
        with serving(deployment) as site:
            costs = median_costs(site, rows)
        for (size, part), cost in zip(rows, costs, strict=True):
            print(f"| {deployment} | {size:,} | {part} | {cost:.1f} | {cost / costs[0]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
