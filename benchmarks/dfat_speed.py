"""The exact solver against Algorithm 1, and one retraining, at the paper's size: 620 instances, six tasks."""

import benchmarks.scratch  # noqa: F401

# isort: split
import time
from itertools import islice

import numpy as np
from threadpoolctl import threadpool_limits

from likewise.demo.people import ATTRIBUTES
from modeling import training
from modeling.dfat import algorithm1, exact, solving
from modeling.dfat.problem import Penalties, Problem
from modeling.evaluation.crossvalidation import plan
from modeling.loading import load_group
from modeling.models import Training
from tests.factories import make_study
from tests.feature_factories import give_features
from tests.modeling.studies import give_labels, give_scores
from tests.modeling.synthetic import simulate, with_gaps

SIZE = 620
RAW_WIDTHS = {"face": 6432, "dressing": 18720, "voice": 153}


def timed(work):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, time.perf_counter() - wall, time.process_time() - cpu


def race(name, study):
    """Both start from the same problem, with the paper's λ, and each pays for its own starting point.

    A yes-or-no attribute is one column here, so Algorithm 1's guard against rounding error has no part in it.
    """
    problem = Problem(study.features, study.scores, {m: both[:, ::2] for m, both in study.attributes.items()})
    penalties = Penalties(algorithm1.LAMBDA1, algorithm1.LAMBDA2)

    def by_algorithm1():
        weights = solving.starting_weights(problem, penalties)
        return solving.solve_by_algorithm1(
            problem, penalties, weights, algorithm1.STEP, algorithm1.TOLERANCE, 10**5
        )

    def exactly():
        weights = solving.starting_weights(problem, penalties)
        sweeps = enumerate(islice(exact.descend(problem, penalties, weights, 1e-6), 1000), start=1)
        return next(sweep for sweep, value in sweeps if value <= descent.objectives[-1])

    with threadpool_limits(1):
        descent, _, slow = timed(by_algorithm1)
        sweeps, _, quick = timed(exactly)
    print(
        f"| {name} | {len(descent.objectives)} | {slow:.3f} | {sweeps} | {quick:.3f} | {slow / quick:.0f}× |",
        flush=True,
    )


def stored_study():
    """Features as wide as the extractors', and as many attribute values as the default attributes have."""
    study, truth, rng = make_study(SIZE, tuple(RAW_WIDTHS)), simulate(SIZE), np.random.default_rng(0)
    ids = list(study.instances.order_by("pk").values_list("pk", flat=True))
    for modality, width in RAW_WIDTHS.items():
        hidden = truth.features[modality]
        raw = hidden @ rng.normal(size=(hidden.shape[1], width)) + rng.normal(size=(SIZE, width))
        give_features(study, modality, dict(zip(ids, raw, strict=True)))
        for number in range(sum(map(len, ATTRIBUTES[modality].values())) // 2 + 1):
            answers = truth.attributes[modality][:, 2 * number % 12] != (rng.random(SIZE) < 0.1)
            give_labels(
                study, f"{modality}-{number}", modality, np.where(rng.random(SIZE) < 0.05, np.nan, answers)
            )
    give_scores(study, truth.scores)
    return study


def main():
    print("| Data | Algorithm 1, iterations | CPU s | Exact, sweeps to the same objective | CPU s | Sooner |")
    print("| --- " * 6 + "|")
    race("complete", simulate(SIZE))
    race("a tenth missing", with_gaps(simulate(SIZE), 0.1))

    group = stored_study().groups.get()
    print("\n| Work | Seconds | CPU seconds |\n| --- | --- | --- |")
    for _ in range(3):
        Training.objects.all().delete()
        _, wall, cpu = timed(lambda: training.retrain(group))
        print(f"| Retraining: load, PCA, tune, held-out error, store | {wall:.2f} | {cpu:.2f} |", flush=True)
    _, wall, cpu = timed(plan({"all": load_group(group).dataset})[0])
    print(f"| One of an evaluation's 20 folds, all seven methods | {wall:.2f} | {cpu:.2f} |")


if __name__ == "__main__":
    main()
