"""The default solver. Equation 2 is quadratic in the ωs and in each Aᵐ, so each jumps to its minimum."""

from collections.abc import Iterator

import numpy as np

from modeling.arrays import Array, Named
from modeling.dfat.problem import Penalties, Problem, Weights, attribute_gradient, hidden_layer, objective


def descend(problem: Problem, penalties: Penalties, weights: Weights, precision: float) -> Iterator[float]:
    """Improve `weights` in place, and yield the objective after each sweep over the blocks."""
    hidden = hidden_layer(problem, weights)
    while True:
        minimise_tasks(problem, penalties, weights, hidden)
        for name, modality in problem.modalities.items():
            minimise_attributes(problem, penalties, weights, hidden, name, precision)
            _balance_latent(weights, name, modality.labelled)
            hidden[name] = modality.features @ weights.attributes[name]
        yield objective(problem, penalties, weights, hidden)


def minimise_tasks(problem: Problem, penalties: Penalties, weights: Weights, hidden: Named) -> None:
    """Each task is a ridge regression on the attributes of all its modalities at once."""
    ridges = {name: penalties.per_attribute(name, part) for name, part in problem.modalities.items()}
    for task, rows in enumerate(problem.scores.known.T):
        if not rows.any():
            continue
        names = [name for name, part in problem.modalities.items() if part.in_task[task]]
        inputs = np.hstack([hidden[name][rows] for name in names])
        inputs -= inputs.mean(axis=0)
        ridge = np.diag(np.concatenate([ridges[name] for name in names]) / penalties.lambda1)
        best = np.linalg.solve(inputs.T @ inputs + ridge, inputs.T @ problem.scores.centred[rows, task])
        for name in names:
            weights.tasks[name][:, task], best = best[: len(ridges[name])], best[len(ridges[name]) :]


def minimise_attributes(
    problem: Problem, penalties: Penalties, weights: Weights, hidden: Named, name: str, precision: float
) -> None:
    """Solve one modality's normal equations, until less than `precision` of the objective is left to gain.

    With nothing missing they fall apart into one small system for each principal axis. Otherwise those
    systems precondition conjugate gradients, whose every step lowers the objective.
    """
    modality, to_tasks = problem.modalities[name], weights.tasks[name]
    ridge, labelled = penalties.per_attribute(name, modality), modality.labelled

    diagonal = np.tile(ridge, (modality.features.shape[1], 1))
    diagonal[:, :labelled] += modality.label_energies
    # Woodbury's identity shrinks each axis's system from attributes × attributes to tasks × tasks.
    own = to_tasks[:, modality.in_task]
    root = np.sqrt(penalties.lambda1 * modality.score_energies[:, modality.in_task])
    outer = root[:, :, None] * root[:, None, :]
    coupling = np.tensordot(1 / diagonal, own[:, :, None] * own[:, None, :], 1) * outer
    core = np.linalg.inv(np.eye(own.shape[1]) + coupling) * outer

    def precondition(residual: Array) -> Array:
        through_tasks = np.einsum("kst,kt->ks", core, (residual / diagonal) @ own)
        return np.asarray((residual - through_tasks @ own.T) / diagonal)

    def curvature(direction: Array) -> Array:
        change = modality.features @ direction
        errors = penalties.lambda1 * problem.scores.project(change @ to_tasks) @ to_tasks.T
        errors[:, :labelled] += modality.labels.project(change[:, :labelled])
        return modality.features.T @ errors + direction * ridge

    residual = -attribute_gradient(problem, penalties, weights, hidden, name)
    direction = precondition(residual)
    gain = np.vdot(residual, direction)
    for _ in range(residual.size):
        if gain <= 2 * precision:
            break
        bent = curvature(direction)
        step = gain / np.vdot(direction, bent)
        weights.attributes[name] += step * direction
        residual -= step * bent
        eased, previous = precondition(residual), gain
        gain = np.vdot(residual, eased)
        direction = eased + gain / previous * direction


def _balance_latent(weights: Weights, name: str, labelled: int) -> None:
    """Of all latent attributes that predict the same scores, take those with the smallest penalty."""
    to_latent, to_tasks = weights.attributes[name][:, labelled:], weights.tasks[name][labelled:]
    if to_latent.size:
        set_latent(weights, name, labelled, to_latent @ to_tasks)


def set_latent(weights: Weights, name: str, labelled: int, product: Array) -> None:
    """Split weights from features to tasks evenly between the two layers."""
    to_latent, to_tasks = weights.attributes[name][:, labelled:], weights.tasks[name][labelled:]
    left, sizes, right = np.linalg.svd(product, full_matrices=False)
    rank = min(len(sizes), len(to_tasks))
    to_latent[:], to_tasks[:] = 0, 0
    to_latent[:, :rank] = left[:, :rank] * np.sqrt(sizes[:rank])
    # Zero times rounding error would otherwise leak a modality into tasks that do not show it.
    to_tasks[:rank] = np.sqrt(sizes[:rank, None]) * right[:rank] * product.any(axis=0)
