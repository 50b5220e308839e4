"""Reliability, its forecast, the comparison of groups and the raters' flags, against known truths."""

import numpy as np

from annotation.simulation.judges import Judge, careless_judge
from benchmarks.panels import Replayed, Simulated, print_table
from scoring.estimators import quality
from scoring.estimators.agreement import Opinion, compare
from scoring.estimators.arrays import correlation
from scoring.estimators.intervals import score_intervals
from scoring.estimators.scores import METHODS, fit_scores
from scoring.estimators.split_half import batches_to_reach, split_half_reliability
from tests.scoring.panels import answered, positions_of, scheduled_cards, study_of

STUDIES = 30
BATCHES_EACH = 8


def recruit(judges, batches, rng):
    """As many of the judges as it takes, at eight batches each."""
    return study_of(judges[: -(-batches // BATCHES_EACH)], batches, rng)


def repeatability(judges, batches, method, rng):
    """A study's split-half reliability, and its correlation with a second study of other judges."""
    study, twin = recruit(judges, batches, rng), recruit(judges[::-1], batches, rng)
    scores = fit_scores(study, method)
    return split_half_reliability(study, scores), correlation(scores.raw, fit_scores(twin, method).raw)


def forecast_rows(panels):
    for panel in panels:
        for method in METHODS:
            found = []
            for seed in range(STUDIES):
                rng = np.random.default_rng([2, seed])
                judges = panel.draw(320, rng)[1]
                now = repeatability(judges, 120, method, rng)
                more = batches_to_reach(0.9, now[0], 120)
                found.append((*now, more, *repeatability(judges, 120 + more, method, rng)))
            split, repeated, more, *then = np.mean(found, axis=0).tolist()
            spreads = np.std(found, axis=0)[3:]
            reached = (f"{mean:.3f} ({spread:.3f})" for mean, spread in zip(then, spreads, strict=True))
            yield panel.name, method, split, repeated, round(more), *reached


def opinion(judges, rng):
    rankings = study_of(judges, 153, rng)
    scores = fit_scores(rankings)
    return Opinion(
        scores.score, score_intervals(rankings, scores).error, split_half_reliability(rankings, scores)
    )


def group_rows(panels):
    for panel in panels:
        for changed in (0, 10):
            found = []
            for seed in range(STUDIES):
                rng = np.random.default_rng([3, seed])
                truth, judges = panel.draw(40, rng)
                # The second group likes some of the less liked items more, by 1.5 of a rater's deviations.
                moved = np.isin(np.arange(102), rng.choice(truth.argsort()[:51], changed, replace=False))
                others = [Judge(j.opinions + 1.5 * j.opinions.std() * moved) for j in judges[20:]]
                result = compare(opinion(judges[:20], rng), opinion(others, rng))
                called = result.differs[moved].sum(), result.differs[~moved].sum()
                found.append((result.correlation, result.ceiling, *called))
            observed, ceiling, right, wrong = np.mean(found, axis=0).tolist()
            yield panel.name, changed, observed, ceiling, f"{right:.1f}", f"{wrong:.2f}"


def flag_rows(london):
    for clickers in (0, 4, 10):
        flagged = []
        for seed in range(200):
            rng = np.random.default_rng([4, seed])
            judges = london.draw(20, rng)[1]
            judges[:clickers] = [careless_judge(102, rng) for _ in range(clickers)]
            cards = scheduled_cards(rng, 102, 20, 20 * BATCHES_EACH)
            rankings = answered(cards, judges)
            flagged.append(
                quality.agreement(rankings, np.ones(20, bool)).flagged
                | quality.position_reliance(rankings, positions_of(rankings, cards)).flagged
            )
        shares = np.mean(flagged, axis=0)
        yield (
            clickers,
            f"{shares[:clickers].mean():.1%}" if clickers else "",
            f"{shares[clickers:].mean():.1%}",
        )


def main():
    panels = (Replayed(), Simulated(1.2))
    header = ("Split-half at 120 batches", "r with a second study", "More batches for 0.9")
    then = ("Split-half then (SD)", "r with a second study then (SD)")
    print_table(("Raters", "Method", *header, *then), forecast_rows(panels))
    header = ("Items that differ", "r between groups", "Ceiling", "Rightly called", "Wrongly called")
    print_table(("Raters", *header), group_rows(panels))
    print_table(("Random clickers in 20", "Of them flagged", "Real raters flagged"), flag_rows(panels[0]))


if __name__ == "__main__":
    main()
