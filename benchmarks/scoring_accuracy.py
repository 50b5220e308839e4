"""The default τ, the effort ratio and the intervals' coverage, on 102 items and 20 raters. All is seeded."""

import argparse

import numpy as np

from annotation.simulation.judges import careless_judge
from benchmarks.panels import Replayed, Simulated, print_table
from scoring.estimators.intervals import score_intervals
from scoring.estimators.scores import METHODS, fit_scores
from tests.scoring.panels import accuracy, full_study, random_cards, scheduled_cards, study_of

TAUS = (0.01, 0.03, 0.06, 0.1, 0.2, 0.5, 1, 3, 10, 30)
DESIGNS = {"ours": scheduled_cards, "random": random_cards}


def studies(panel, count, batches, design="ours", careless=0):
    """A seed has the same raters whatever the batches, so that comparisons are paired."""
    for seed in range(count):
        rng = np.random.default_rng([1, seed])
        truth, judges = panel.draw(20, rng)
        judges[:careless] = [careless_judge(len(truth), rng) for _ in range(careless)]
        yield study_of(judges, batches, rng, DESIGNS[design]), truth


def mean_accuracy(sample, method="svm", tau=None):
    return float(
        np.mean([accuracy(fit_scores(rankings, method, tau=tau), truth) for rankings, truth in sample])
    )


def best_tau(sample, taus=TAUS):
    return max((mean_accuracy(sample, tau=tau), tau) for tau in taus)


def tau_rows(london, count):
    for panel, batches in ((london, 76), (london, 153), (Simulated(0.5), 153), (Simulated(0.1), 153)):
        for design in DESIGNS:
            sample = list(studies(panel, count, batches, design))
            (best, tau), ours = best_tau(sample), mean_accuracy(sample)
            yield panel.name, f"{batches} {design}", f"{tau:g}", best, ours, best - ours


def print_effort(london, count):
    paper, tau = best_tau(list(studies(london, count, 153, "random")), TAUS[:5])
    sizes, rows = (76, 82, 92, 102, 153), []
    for batches, careless in (*((size, 0) for size in sizes), (153, 4)):
        sample = list(studies(london, count, batches, careless=careless))
        name = f"{batches}, {careless} raters clicking at random" if careless else batches
        rows.append((name, *(mean_accuracy(sample, method) for method in METHODS)))
    print_table((f"Our batches ({count} studies each)", *METHODS), rows)
    needed = np.interp(paper, [row[2] for row in rows[: len(sizes)]], sizes)
    print(f"\n153 random batches under the Ranking SVM with its best τ ({tau:g}): r = {paper:.3f}.")
    print(f"Thurstone reaches that with {needed:.0f} of our batches. Effort ratio: {needed / 153:.2f}.")


def coverage_rows(london, count):
    panels = (
        (london, 153),
        (london, 76),
        (Simulated(1.2), 153),
        (Simulated(0.6), 153),
        (Simulated(0.2), 153),
    )
    for panel, batches in panels:
        covered, widths = np.zeros((2, len(METHODS)))
        large = {}
        for rankings, truth in studies(panel, count, batches):
            if (key := truth.tobytes()) not in large:
                rng = np.random.default_rng(len(large))
                everybody = full_study(panel.crowd(truth, rng), rng)
                large[key] = [fit_scores(everybody, method).score for method in METHODS]
            for column, (method, value) in enumerate(zip(METHODS, large[key], strict=True)):
                bounds = score_intervals(rankings, fit_scores(rankings, method))
                covered[column] += np.mean((bounds.low <= value) & (value <= bounds.high)) / count
                widths[column] += np.mean(bounds.high - bounds.low) / count
        yield panel.name, batches, *(f"{c:.1%} ({w:.1f})" for c, w in zip(covered, widths, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--full", action="store_true", help="five times as many studies")
    scale = 5 if parser.parse_args().full else 1
    london = Replayed()
    header = ("Raters", "Batches", "Best fixed τ", "Its r", "r of the default", "Shortfall")
    print_table(header, tau_rows(london, 8 * scale))
    print_effort(london, 100 * scale)
    print_table(("Coverage (mean width)", "Batches", *METHODS), coverage_rows(london, 8 * scale))


if __name__ == "__main__":
    main()
