"""The estimators against scikit-learn and choix, on 15 simulated raters per instance in batches of 10.

Our times run from the rankings to the result. LinearSVC's matrix is built before its clock starts, and it
stops at its default tolerance. Each time is the best of several runs.
"""

import argparse
import dataclasses
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import choix
import numpy as np

from scoring.estimators.plackett_luce import fit_plackett_luce
from scoring.estimators.scores import METHODS
from scoring.estimators.svm import fit_svm
from scoring.estimators.tau import default_tau
from tests.scoring import panels


def timed(function, seconds=1.0):
    times = []
    while sum(times) < seconds and len(times) < 30:
        start = time.perf_counter()
        result = function()
        times.append(time.perf_counter() - start)
    return min(times), result


def study(items):
    rng = np.random.default_rng(items)
    return panels.full_study(panels.noisy_panel(rng.normal(size=items), 15, 1.2, rng), rng)


def afresh(fit, rankings, *settings):
    """Without what `rankings` has cached from earlier runs."""
    return fit(dataclasses.replace(rankings), *settings)


def svm_table(full):
    print(
        "| Instances | τ | Likewise, ms | LinearSVC, ms | Times faster | Objective over LinearSVC's, less 1 |"
    )
    print("| --- " * 6 + "|")
    for items in (620, 6_200, 62_000):
        rankings = study(items)
        pairs = panels.pairs_of(rankings)
        vectors, signs = panels.difference_vectors(pairs, items)
        for tau in (default_tau(rankings), 0.12, 1.0)[: 3 if full or items < 62_000 else 2]:
            ours, fit = timed(partial(afresh, fit_svm, rankings, tau))
            theirs, scores = timed(partial(panels.linear_svc, vectors, signs, tau, 1e-4))
            excess = panels.svm_objective(fit.raw, pairs, tau) / panels.svm_objective(scores, pairs, tau) - 1
            cells = f"{ours * 1e3:,.1f} | {theirs * 1e3:,.1f} | {theirs / ours:.1f} | {excess:.0e}"
            print(f"| {items:,} | {tau:g} | {cells} |", flush=True)


def plackett_luce_table():
    print("\n| Instances | Plackett-Luce, ms | choix, ms | Times faster | Largest difference in log-worth |")
    print("| --- " * 5 + "|")
    for items in (620, 6_200):
        rankings = study(items)
        # A chain of pairs, each in both orders, makes sure that the maximum exists.
        links = [order for item in range(items - 1) for order in ([item, item + 1], [item + 1, item])]
        orders = panels.orders_of(rankings) + links
        ours, fit = timed(partial(afresh, fit_plackett_luce, panels.rankings_of(orders), 0))
        theirs, worths = timed(partial(choix.ilsr_rankings, items, orders, tol=1e-4))
        cells = f"{ours * 1e3:,.1f} | {theirs * 1e3:,.0f} | {theirs / ours:,.0f}"
        print(f"| {items:,} | {cells} | {abs(fit.raw - worths).max():.0e} |", flush=True)


def command_table(folder):
    options = [*(("--method", method) for method in METHODS), ("--intervals",)]
    print(f"\n| `likewise score`, whole process, s | {' | '.join(option[-1] for option in options)} |")
    print("| --- " * 5 + "|")
    for items in (620, 6_200):
        rankings = study(items)
        columns = [rankings.spread(np.arange(len(rankings))), rankings.entry_raters, rankings.items]
        file = folder / "rankings.csv"
        table = np.column_stack([*columns, rankings.places + 1])
        np.savetxt(file, table, "%d", ",", header="batch,rater,item,rank", comments="")
        run = partial(subprocess.run, check=True, capture_output=True)
        times = [
            timed(partial(run, [sys.executable, "-m", "likewise", "score", file, *o]))[0] for o in options
        ]
        print(f"| {items:,} instances | {' | '.join(f'{seconds:.2f}' for seconds in times)} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="also τ = 1 at 62,000 instances")
    svm_table(parser.parse_args().full)
    plackett_luce_table()
    with tempfile.TemporaryDirectory() as folder:
        command_table(Path(folder))


if __name__ == "__main__":
    main()
