"""Equation 2: its data, its value and its gradient.

Instances are rows here, so `attributes[m]` is the transpose of the paper's Aᵐ and the columns of
`tasks[m]` are its ωₜᵐ. A modality's labelled attributes come first, then its latent ones.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from annotation.tasks import TASKS
from modeling.arrays import Array, Mask, Named, present
from modeling.axes import principal_axes


class Targets:
    """Labels or scores, a column each, of which only some entries are known."""

    def __init__(self, values: Array, usable: Mask) -> None:
        self.known = usable & ~np.isnan(values)
        self.values = np.where(self.known, values, 0)
        self._weights = self.known.astype(float)
        self._counts = np.maximum(self.known.sum(axis=0), 1)
        self.centred = self.project(self.values)

    def mean(self, values: Array) -> Array:
        return np.asarray(np.einsum("ij,ij->j", values, self._weights) / self._counts)

    def project(self, errors: Array) -> Array:
        """Drop the errors of unknown entries and centre the rest, so each column has a free intercept."""
        return np.asarray((errors - self.mean(errors)) * self._weights)

    def patterns(self) -> list[tuple[Mask, list[int]]]:
        """Rows, with the columns that are known in exactly those rows."""
        columns: dict[bytes, list[int]] = {}
        for column in np.flatnonzero(self.known.any(axis=0)):
            columns.setdefault(self.known[:, column].tobytes(), []).append(int(column))
        return [(self.known[:, same[0]], same) for same in columns.values()]

    def energies(self, features: Array) -> Array:
        """Each feature's sum of squares about its mean, over each column's known entries."""
        sums = features.T @ self._weights
        return np.asarray(np.maximum((features**2).T @ self._weights - sums**2 / self._counts, 0))


class Modality:
    """One modality's features, centred and turned onto their principal axes, which equation 2 cannot see."""

    def __init__(self, features: Array, labels: Array, scores: Targets, in_task: Mask) -> None:
        rows = present(features)
        self.mean = features[rows].mean(axis=0) if rows.any() else np.zeros(features.shape[1])
        centred = np.where(rows[:, None], features - self.mean, 0)
        vectors, energies = principal_axes(centred)
        self.axes = centred.T @ (vectors / np.sqrt(energies))
        self.features = vectors * np.sqrt(energies)
        self.labels = Targets(labels, rows[:, None])
        self.labelled = labels.shape[1]
        self.in_task = in_task
        self.label_energies = self.labels.energies(self.features)
        self.score_energies = scores.energies(self.features)


class Problem:
    def __init__(self, features: Named, scores: Named, attributes: Named) -> None:
        self.tasks = list(scores)
        usable = [np.all([present(features[name]) for name in TASKS[task]], axis=0) for task in scores]
        self.scores = Targets(np.column_stack(list(scores.values())), np.column_stack(usable))
        self.modalities = {
            name: Modality(
                values,
                attributes.get(name, np.empty((len(values), 0))),
                self.scores,
                np.array([name in TASKS[task] for task in scores]),
            )
            for name, values in features.items()
        }


@dataclass(frozen=True)
class Penalties:
    """`latent` has, for each modality with latent attributes, what stands in for λ2 / λ1 on them."""

    lambda1: float
    lambda2: float
    latent: Mapping[str, float] = field(default_factory=dict)

    def per_attribute(self, name: str, modality: Modality) -> Array:
        latent = [self.lambda1 * self.latent[name]] * modality.in_task.sum() if name in self.latent else []
        return np.array([self.lambda2] * modality.labelled + latent)


@dataclass
class Weights:
    """What a solver works on: features × attributes and attributes × tasks, by modality."""

    attributes: dict[str, Array]
    tasks: dict[str, Array]


def hidden_layer(problem: Problem, weights: Weights) -> dict[str, Array]:
    return {name: part.features @ weights.attributes[name] for name, part in problem.modalities.items()}


def score_errors(problem: Problem, weights: Weights, hidden: Named) -> Array:
    predicted = sum(hidden[name] @ weights.tasks[name] for name in hidden)
    return problem.scores.project(predicted - problem.scores.values)


def label_errors(modality: Modality, hidden: Array) -> Array:
    return modality.labels.project(hidden[:, : modality.labelled] - modality.labels.values)


def objective(problem: Problem, penalties: Penalties, weights: Weights, hidden: Named) -> float:
    total = penalties.lambda1 * np.sum(score_errors(problem, weights, hidden) ** 2)
    for name, modality in problem.modalities.items():
        sizes = np.sum(weights.attributes[name] ** 2, axis=0) + np.sum(weights.tasks[name] ** 2, axis=1)
        total += np.sum(label_errors(modality, hidden[name]) ** 2)
        total += penalties.per_attribute(name, modality) @ sizes
    return float(total / 2)


def attribute_gradient(
    problem: Problem, penalties: Penalties, weights: Weights, hidden: Named, name: str
) -> Array:
    """∇F(Aᵐ), as in step 2 of Algorithm 1."""
    modality = problem.modalities[name]
    errors = penalties.lambda1 * score_errors(problem, weights, hidden) @ weights.tasks[name].T
    errors[:, : modality.labelled] += label_errors(modality, hidden[name])
    return modality.features.T @ errors + weights.attributes[name] * penalties.per_attribute(name, modality)
