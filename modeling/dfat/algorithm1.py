"""Algorithm 1 of the paper: closed-form ωs, one modality at a time, and a fixed gradient step on each Aᵐ."""

from collections.abc import Iterator

import numpy as np

from modeling.arrays import Array
from modeling.dfat.problem import (
    Modality,
    Penalties,
    Problem,
    Weights,
    attribute_gradient,
    hidden_layer,
    objective,
    score_errors,
)

LAMBDA1, LAMBDA2, STEP, TOLERANCE = 0.01, 1e-3, 1e-3, 1e-4


def fit_labels(problem: Problem, weights: Weights) -> None:
    """The algorithm's start: least squares from features to labels."""
    for name, modality in problem.modalities.items():
        for rows, columns in modality.labels.patterns():
            inputs = modality.features[rows] - modality.features[rows].mean(axis=0)
            targets = modality.labels.centred[rows][:, columns]
            weights.attributes[name][:, columns] = np.linalg.lstsq(inputs, targets, rcond=1e-8)[0]


def descend(problem: Problem, penalties: Penalties, weights: Weights, step: float) -> Iterator[float]:
    """Change `weights` in place, and yield the objective after each iteration. Too long a step diverges."""
    hidden = hidden_layer(problem, weights)
    spans = {name: _label_span(modality) for name, modality in problem.modalities.items()}
    while True:
        for name, modality in problem.modalities.items():
            ridge = np.diag(penalties.per_attribute(name, modality) / penalties.lambda1)
            weights.tasks[name][:] = 0
            unexplained = -score_errors(problem, weights, hidden)
            for task in np.flatnonzero(modality.in_task & problem.scores.known.any(axis=0)):
                rows = problem.scores.known[:, task]
                inputs = hidden[name][rows] - hidden[name][rows].mean(axis=0)
                weights.tasks[name][:, task] = np.linalg.solve(
                    inputs.T @ inputs + ridge, inputs.T @ unexplained[rows, task]
                )
        for name, modality in problem.modalities.items():
            weights.attributes[name] -= step * attribute_gradient(problem, penalties, weights, hidden, name)
            weights.attributes[name][:, : modality.labelled] @= spans[name]
            hidden[name] = modality.features @ weights.attributes[name]
        yield objective(problem, penalties, weights, hidden)


def _label_span(modality: Modality) -> Array:
    """A projection that removes only rounding error, since in exact arithmetic no step leaves this span.

    An attribute's indicators add up to a constant. Over hundreds of iterations rounding error would grow in
    that sum, until it served as an attribute that no label supervises.
    """
    span = np.eye(modality.labelled)
    for rows, columns in modality.labels.patterns():
        labels = modality.labels.centred[rows][:, columns]
        span[np.ix_(columns, columns)] = np.linalg.pinv(labels, rcond=1e-8) @ labels
    return span
