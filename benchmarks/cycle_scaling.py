"""Whether a cycle costs more in a large study, or at a study's end. Twenty raters take turns over HTTP."""

import argparse
from collections import deque
from statistics import median
from time import perf_counter

from benchmarks.deployments import DEPLOYMENTS, seed_studies, serving
from tests.harness.raters import Rater

SAMPLE = 100


def cycle_times(site, code, cycles=None):
    """The milliseconds that each cycle took, for so many cycles or until no rater has a batch."""
    raters = deque(Rater(site.port, code) for _ in range(20))
    for rater in raters:
        rater.ask()
    times = []
    while raters and len(times) != cycles:
        rater = raters.popleft()
        if rater.turn["batch"]:
            sent = perf_counter()
            rater.answer()
            times.append(1000 * (perf_counter() - sent))
            raters.append(rater)
    return times


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="also work 6,200 instances to the end")
    finished = (620, 6200) if parser.parse_args().full else (620,)
    print(
        f"| Deployment | Instances | {SAMPLE} cycles | Median, ms | × the first row |\n" + "| --- " * 5 + "|"
    )
    for deployment in DEPLOYMENTS:
        with serving(deployment) as site:
            warm_up, *codes = seed_studies(site, (620, 620, 6200, 62_000))
            cycle_times(site, warm_up, SAMPLE)
            rows = []
            for size, code in zip((620, 6200, 62_000), codes, strict=True):
                times = cycle_times(site, code, None if size in finished else SAMPLE)
                rows.append((size, "first", median(times[:SAMPLE])))
                if size in finished:
                    rows.append((size, "last", median(times[-SAMPLE:])))
        for size, part, cost in rows:
            print(f"| {deployment} | {size:,} | {part} | {cost:.1f} | {cost / rows[0][2]:.2f} |", flush=True)


if __name__ == "__main__":
    main()
