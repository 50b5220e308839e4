"""Dawid-Skene beside crowd-kit's, in accuracy and speed, and the answers that stopping early saves.

The real crowds are from the collection of Zheng et al. (2017). The timed labels are simulated: four values,
five of 200 annotators an item, each right 40% to 95% of the time. Both sides start from columns of names
in memory and run on their default settings, and the best of five runs counts.
"""

import argparse
import csv
import json
import os
import subprocess
import tempfile
import timeit
from collections import defaultdict
from pathlib import Path

import numpy as np

from annotation.labelling.estimators.dawid_skene import dawid_skene
from annotation.labelling.estimators.labels import Labels, numbered
from annotation.labelling.estimators.majority import decide
from tests.harness.london import shared_data_folder

PEER = Path(os.environ.get("CROWD_KIT_PYTHON", ".venv/crowd-kit/bin/python")).absolute()
PEER_PROGRAM = """
import json, sys, timeit
import pandas
from crowdkit.aggregation import DawidSkene

labels = pandas.read_csv(sys.argv[1], dtype=str, header=0, names=["task", "worker", "label"])
found = DawidSkene().fit_predict(labels)
seconds = min(timeit.repeat(lambda: DawidSkene().fit_predict(labels), number=1, repeat=5))
print(json.dumps([found.to_dict(), seconds]))
"""
OFFLINE = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1"}
CROWDS = ("birds", "expressions")
PLANNED, DRAWS = 5, 200


def columns(file):
    with file.open(newline="") as stream:
        return list(zip(*list(csv.reader(stream))[1:], strict=True))


def estimate(named):
    (item, items), (rater, raters), (value, values) = map(numbered, named)
    found = dawid_skene(Labels(item, rater, value, len(items), len(raters), len(values)))
    return dict(zip(items, map(values.__getitem__, found.value.tolist()), strict=True))


def ours(file):
    named = columns(file)
    return estimate(named), min(timeit.repeat(lambda: estimate(named), number=1, repeat=5))


def crowd_kit(file):
    return json.loads(subprocess.check_output([PEER, "-c", PEER_PROGRAM, file], env=os.environ | OFFLINE))


def simulate(file, size):
    """Writes the labels, and returns the truth."""
    random = np.random.default_rng(0)
    truth, skill = random.integers(4, size=size // PLANNED), random.uniform(0.4, 0.95, 200)
    item = np.repeat(np.arange(len(truth)), PLANNED)
    rater = np.concatenate([random.choice(len(skill), PLANNED, replace=False) for _ in truth])
    error = np.where(random.random(size) < skill[rater], 0, random.integers(1, 4, size))
    table = np.column_stack([item, rater, (truth[item] + error) % 4])
    np.savetxt(file, table, "%d", ",", header="item,rater,label", comments="")
    return {str(number): str(value) for number, value in enumerate(truth)}


def compare(name, file, truth):
    (own, own_seconds), (peer, peer_seconds) = ours(file), crowd_kit(file)
    accuracies = [np.mean([found[item] == true for item, true in truth.items()]) for found in (own, peer)]
    print(
        f"| {name} | {len(columns(file)[0]):,} | {accuracies[0]:.3f} | {accuracies[1]:.3f}"
        f" | {1000 * own_seconds:,.1f} | {1000 * peer_seconds:,.1f} | {peer_seconds / own_seconds:.1f} |",
        flush=True,
    )


def ask_until_decided(answers, n_values, extra):
    """Returns how many of the answers were asked for, and the winner if there is one."""
    votes = [0] * n_values
    while (decision := decide(tuple(votes), 0, PLANNED, extra)).needed:
        votes[answers[sum(votes)]] += 1
    return sum(votes), decision.winner


def replay(name, file, truth, extra):
    """Each item's real answers, in random orders. Items with too few answers to go on asking are left out."""
    random, answers_to = np.random.default_rng(0), defaultdict(list)
    items, _, labels = columns(file)
    value, values = numbered(labels)
    for item, answer in zip(items, value, strict=True):
        answers_to[item].append(answer)
    outcomes = [
        (*ask_until_decided(random.permutation(answers), len(values), extra), values.index(truth[item]))
        for item, answers in answers_to.items()
        if len(answers) >= PLANNED + 2
        for _ in range(DRAWS)
    ]
    asked = np.mean([count for count, _, _ in outcomes])
    right = [winner == true for _, winner, true in outcomes if winner is not None]
    print(
        f"| {name} | {len(outcomes) // DRAWS} | {extra} | {asked:.2f} | {1 - asked / PLANNED:.0%}"
        f" | {1 - len(right) / len(outcomes):.1%} | {np.mean(right):.3f} |"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="also a million labels")
    sizes = [100_000, 1_000_000] if parser.parse_args().full else [100_000]
    folder = shared_data_folder() / "crowd-labels"
    crowds = [
        (name, folder / f"{name}.csv", dict(zip(*columns(folder / f"{name}-truth.csv"), strict=True)))
        for name in CROWDS
    ]
    print("| Crowd | Labels | Accuracy | crowd-kit's | Time, ms | crowd-kit's | Times as fast |")
    print("| --- " * 7 + "|")
    for crowd in crowds:
        compare(*crowd)
    with tempfile.TemporaryDirectory(prefix="likewise-bench-") as scratch:
        file = Path(scratch) / "labels.csv"
        for size in sizes:
            compare("simulated", file, simulate(file, size))

    print("\n| Crowd | Items | Extra annotators | Answers an item | Saved | Unresolved | Right, if decided |")
    print("| --- " * 7 + "|")
    for crowd in crowds:
        for extra in (0, 2):
            replay(*crowd, extra)


if __name__ == "__main__":
    main()
