"""The default τ, the effort ratio and the intervals' coverage, with 20 raters unless told. All is seeded."""

import argparse
import math

import numpy as np

from annotation.simulation.judges import careless_judge
from benchmarks.panels import Replayed, Simulated, print_table
from scoring.estimators.intervals import score_intervals
from scoring.estimators.scores import METHODS, fit_scores
from tests.scoring.panels import accuracy, full_study, random_cards, scheduled_cards, study_of

TAUS = (0.005, 0.03, 0.06, 0.1, 0.2, 0.5, 1, 3, 10, 30)
DESIGNS = {"ours": scheduled_cards, "random": random_cards}


def studies(panel, count, batches, design="ours", careless=0, raters=20):
    """A seed has the same raters whatever the batches, so that comparisons are paired."""
    for seed in range(count):
        rng = np.random.default_rng([1, seed])
        truth, judges = panel.draw(raters, rng)
        judges[:careless] = [careless_judge(len(truth), rng) for _ in range(careless)]
        yield study_of(judges, batches, rng, DESIGNS[design]), truth


def accuracies(sample, method="svm", tau=None):
    return [accuracy(fit_scores(rankings, method, tau=tau), truth) for rankings, truth in sample]


def mean_accuracy(sample, tau=None):
    return float(np.mean(accuracies(sample, tau=tau)))


def best_tau(sample, taus=TAUS):
    return max((mean_accuracy(sample, tau=tau), tau) for tau in taus)


def largest_tie(sample):
    """The most items whose default scores lie within 0.01 of one score."""
    scores = [fit_scores(rankings).score for rankings, _ in sample]
    return round(np.mean([(abs(values[:, None] - values) < 0.01).sum(axis=1).max() for values in scores]))


def tau_rows(london, count):
    for panel, batches in ((london, 76), (london, 153), (Simulated(0.5), 153), (Simulated(0.1), 153)):
        for design in DESIGNS:
            sample = list(studies(panel, count, batches, design))
            (best, tau), ours = best_tau(sample), mean_accuracy(sample)
            yield panel.name, f"{batches} {design}", f"{tau:g}", best, ours, best - ours, largest_tie(sample)


def with_error(values, form):
    return f"{np.mean(values):{form}} ± {np.std(values) / math.sqrt(len(values) - 1):{form}}"


def print_effort(london, count):
    random = list(studies(london, count, 153, "random"))
    paper, tau = best_tau(random, TAUS[1:5])
    sizes, rows, reached = (76, 84, 102, 153), [], []
    for batches, careless in (*((size, 0) for size in sizes), (153, 4)):
        sample = list(studies(london, count, batches, careless=careless))
        found = {method: accuracies(sample, method) for method in METHODS}
        name = f"{batches}, {careless} raters clicking at random" if careless else batches
        rows.append((name, *(with_error(values, ".3f") for values in found.values())))
        reached.append(np.mean(found["thurstone"]))
    print_table((f"Our batches ({count} studies each)", *METHODS), rows)
    baseline = with_error(accuracies(random, tau=tau), ".3f")
    print(f"\n153 random batches under the Ranking SVM with its best τ ({tau:g}): r = {baseline}.")
    for goal in (paper, 0.869):
        needed = np.interp(goal, reached[: len(sizes)], sizes)
        print(f"Thurstone reaches {goal:.3f} with {needed:.0f} batches: effort ratio {needed / 153:.2f}.")


def print_half_quota(london, count):
    found = with_error(accuracies(studies(london, count, 76), "thurstone"), ".4f")
    print(f"Thurstone at 76 batches, over {count:,} studies: r = {found}.")


def coverage_cases(london, count):
    yield from ((london, batches, count) for batches in (153, 76))
    yield from ((Simulated(noise), 153, count) for noise in (1.2, 0.6, 0.2, 0.05))
    yield Simulated(1.2, items=620), 930, count // 4
    yield from ((panel, 50, count, 5) for panel in (london, Simulated(0.2)))


def coverage_row(panel, batches, count, raters=20):
    covered, widths = np.zeros((2, len(METHODS), count))
    large = {}
    for number, (rankings, truth) in enumerate(studies(panel, count, batches, raters=raters)):
        if (key := truth.tobytes()) not in large:
            rng = np.random.default_rng(len(large))
            everybody = full_study(panel.crowd(truth, rng), rng)
            large[key] = [fit_scores(everybody, method).score for method in METHODS]
        for column, (method, value) in enumerate(zip(METHODS, large[key], strict=True)):
            bounds = score_intervals(rankings, fit_scores(rankings, method))
            covered[column, number] = 100 * np.mean((bounds.low <= value) & (value <= bounds.high))
            widths[column, number] = np.mean(bounds.high - bounds.low)
    cells = (f"{with_error(c, '.1f')} ({w.mean():.1f})" for c, w in zip(covered, widths, strict=True))
    return panel.name, raters, rankings.n_items, batches, *cells


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="five times as many studies")
    scale = 5 if parser.parse_args().full else 1
    london = Replayed()
    header = ("Raters", "Batches", "Best fixed τ", "Its r", "r of the default", "Shortfall", "Largest tie")
    print_table(header, tau_rows(london, 6 * scale))
    print_effort(london, 120 * scale)
    print_half_quota(london, 500 * scale)
    header = ("Coverage, % (mean width)", "Panel", "Items", "Batches", *METHODS)
    print_table(header, (coverage_row(*case) for case in coverage_cases(london, 16 * scale)))


if __name__ == "__main__":
    main()
