"""Choosing the penalties from the training data alone.

Two of the three have exact leave-one-out answers, which leaves one line to search by cross-validation.
"""

import numpy as np

from annotation.tasks import TASKS
from modeling.arrays import Array, Mask, Named, People, present, take
from modeling.dfat.problem import Penalties, Problem
from modeling.dfat.solving import network_of, solve_exactly, starting_weights
from modeling.folds import deal_folds
from modeling.ridge import PENALTIES, RidgePath, best_penalty, fit_ridge

FOLDS = 4
# From trusting only the latent attributes to trusting only the labelled ones: λ2 / λ1, which is the ridge
# penalty on the ωs, and a factor on the latent penalty.
BALANCES = (
    (1e4, 1.0),
    (100.0, 1.0),
    (30.0, 1.0),
    (30.0, 1.7),
    (10.0, 1.7),
    (3.0, 1.7),
    (1.0, 8.0),
    (0.3, 8.0),
)
# The search along that line stops this many steps past its best so far.
_PATIENCE = 3
_ROUGH_TOLERANCE, _ROUGH_ITERATIONS = 3e-4, 30


def unit_of(features: Array) -> float:
    """The divisor that brings the total variance within a factor of about three of 1, as tuning assumes."""
    known = features[present(features)]
    variance = float(known.var(axis=0).sum()) if len(known) else 0
    return float(10 ** (round(np.log10(variance)) / 2)) if variance > 1e-20 else 1.0


def tune_lambda2(problem: Problem, people: People) -> float:
    """The penalty under which ridge regression best predicts the labels of people left out."""
    errors = np.zeros(len(PENALTIES))
    for modality in problem.modalities.values():
        for rows, columns in modality.labels.patterns():
            path = RidgePath(modality.features[rows], people[rows])
            errors += path.errors(modality.labels.values[rows][:, columns])
    return best_penalty(errors) if errors.any() else 1.0


def tune_latent(problem: Problem, people: People) -> dict[str, float]:
    """For each modality, the penalty under which latent attributes shrink as much as tuned ridge does.

    Penalising both layers amounts to the nuclear norm of their product, so at the minimum the penalty equals
    the spectral norm of Xᵀ · errors. With one task and no labels, DFAT then is that ridge regression.
    """
    errors = np.zeros_like(problem.scores.values)
    for column, (task, rows) in enumerate(zip(problem.tasks, problem.scores.known.T, strict=True)):
        if rows.any():
            inputs = np.hstack([problem.modalities[name].features[rows] for name in TASKS[task]])
            scores = problem.scores.values[rows, column]
            errors[rows, column] = scores - fit_ridge(inputs, scores, people[rows]).predict(inputs)
    penalties = {}
    for name, part in problem.modalities.items():
        if part.in_task.any() and part.features.size:
            norm = np.linalg.norm(part.features.T @ errors[:, part.in_task], 2)
            # Tasks that share a modality average out each other's noise, and so can do with less shrinkage.
            penalties[name] = max(float(norm / part.in_task.sum() ** 0.25), 1e-6)
    return penalties


def tune_balance(
    features: Named, scores: Named, attributes: Named, people: People, given: Penalties, seed: int
) -> Penalties:
    """The given penalties with the balance that predicts held-out scores best."""
    scored = np.logical_or.reduce([present(values) for values in scores.values()])
    fold_of = deal_folds(people, scored, FOLDS, np.random.default_rng(seed))
    tests = [fold_of == fold for fold in np.unique(fold_of[scored])]
    problems = [
        Problem(take(features, ~test), take(scores, ~test), take(attributes, ~test)) for test in tests
    ]

    def error(problem: Problem, test: Mask, ratio: float, factor: float) -> float:
        # The spectral norm that the latent penalty matches grows with the root of the sample.
        shrink = np.sqrt(scored[~test].sum() / scored.sum()) or 1
        penalties = _balanced(given, ratio, factor * shrink)
        weights = starting_weights(problem, penalties)
        solve_exactly(problem, penalties, weights, _ROUGH_TOLERANCE, _ROUGH_ITERATIONS)
        predicted = network_of(problem, weights).scores(take(features, test))
        return float(sum(np.nansum((predicted[task] - scores[task][test]) ** 2) for task in scores))

    errors: list[float] = []
    for balance in BALANCES:
        errors.append(sum(error(*fold, *balance) for fold in zip(problems, tests, strict=True)))
        if len(errors) - np.argmin(errors) > _PATIENCE:
            break
    return _balanced(given, *BALANCES[np.argmin(errors)])


def _balanced(given: Penalties, ratio: float, factor: float) -> Penalties:
    latent = {name: factor * value for name, value in given.latent.items()}
    return Penalties(given.lambda2 / ratio, given.lambda2, latent)
