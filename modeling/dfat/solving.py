"""From a problem and its penalties to a network that predicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from modeling.arrays import Array, Named
from modeling.dfat import algorithm1, exact
from modeling.dfat.network import Layer, Network
from modeling.dfat.problem import Penalties, Problem, Weights, hidden_layer


@dataclass(frozen=True)
class Descent:
    """The objective after each iteration, and whether it had settled by the last."""

    objectives: list[float]
    converged: bool


def starting_weights(problem: Problem, penalties: Penalties) -> Weights:
    """Rough ridge fits to the labels and, for latent attributes, to the scores: zero is a saddle point."""
    weights = Weights({}, {})
    for name, part in problem.modalities.items():
        width = len(penalties.per_attribute(name, part))
        weights.attributes[name] = np.zeros((part.features.shape[1], width))
        weights.tasks[name] = np.zeros((width, len(problem.tasks)))
        to_labels = part.features.T @ part.labels.centred / (part.label_energies + penalties.lambda2)
        weights.attributes[name][:, : part.labelled] = to_labels
        if name in penalties.latent and part.features.size:
            ridge = part.score_energies.mean() + 1e-12
            to_scores = part.features.T @ problem.scores.centred / (part.score_energies + ridge)
            exact.set_latent(weights, name, part.labelled, to_scores * part.in_task)
    return weights


def solve_exactly(
    problem: Problem, penalties: Penalties, weights: Weights, tolerance: float, max_iterations: int
) -> Descent:
    """`tolerance` is relative to the scores' term at zero weights, which a small λ1 would otherwise hide."""
    enough = tolerance * penalties.lambda1 * max(float(np.sum(problem.scores.centred**2)), 1e-6) / 2
    return _follow(exact.descend(problem, penalties, weights, enough / 10), enough, max_iterations)


def solve_by_algorithm1(
    problem: Problem,
    penalties: Penalties,
    weights: Weights,
    step: float,
    tolerance: float,
    max_iterations: int,
) -> Descent:
    algorithm1.fit_labels(problem, weights)
    return _follow(algorithm1.descend(problem, penalties, weights, step), tolerance, max_iterations)


def _follow(descent: Iterator[float], enough: float, max_iterations: int) -> Descent:
    objectives: list[float] = []
    for value in islice(descent, max_iterations):
        objectives.append(value)
        if not value <= 1e6 * (objectives[0] + 1):
            raise ArithmeticError("Algorithm 1 diverged. Scale the features down or take a smaller step.")
        if len(objectives) > 1 and abs(objectives[-2] - value) < enough:
            return Descent(objectives, converged=True)
    return Descent(objectives, converged=False)


def network_of(problem: Problem, weights: Weights) -> Network:
    """The weights on the features as they were given, with the intercepts that centring stood for."""
    hidden: Named = hidden_layer(problem, weights)
    layers: dict[str, Layer] = {}
    for name, part in problem.modalities.items():
        offsets: Array = part.labels.mean(part.labels.values - hidden[name][:, : part.labelled])
        offsets[~part.labels.known.any(axis=0)] = np.nan
        layers[name] = Layer(
            part.mean, part.axes @ weights.attributes[name], offsets, weights.tasks[name].copy()
        )
    predicted = sum(hidden[name] @ weights.tasks[name] for name in hidden)
    intercepts = problem.scores.mean(problem.scores.values - predicted)
    intercepts[~problem.scores.known.any(axis=0)] = np.nan
    return Network(layers, dict(zip(problem.tasks, intercepts.tolist(), strict=True)))
