"""Ridge regression whose penalty is tuned by exact leave-one-out error, at the cost of one decomposition."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from modeling.arrays import Array, People
from modeling.axes import principal_axes

# For features whose total variance is about 1.
PENALTIES = np.geomspace(1e-2, 1e4, 25)


@dataclass(frozen=True)
class Ridge:
    weights: Array
    intercept: Array
    penalty: float

    def predict(self, features: Array) -> Array:
        return features @ self.weights + self.intercept


class RidgePath:
    """All ridge fits on one matrix of features. `people` numbers the rows; a person is left out whole."""

    def __init__(self, features: Array, people: People | None = None) -> None:
        self.mean = features.mean(axis=0)
        self.centred = features - self.mean
        self.vectors, self.energies = principal_axes(self.centred)
        self.rows_by_size = _rows_by_size(np.arange(len(features)) if people is None else people)

    def errors(self, targets: Array) -> Array:
        """The summed squared leave-one-out error of each penalty."""
        centred = (targets - targets.mean(axis=0)).reshape(len(targets), -1)
        kept = self.energies / (self.energies + PENALTIES[:, None])
        residuals = centred - self.vectors @ (kept[:, :, None] * (self.vectors.T @ centred))
        errors = np.zeros(len(PENALTIES))
        for rows in self.rows_by_size:
            own, size = self.vectors[rows], rows.shape[1]
            if size == 1:
                leverage = kept @ (own[:, 0] ** 2).T + 1 / len(targets)
                left_out = residuals[:, rows[:, 0]] / np.maximum(1 - leverage, 1e-12)[:, :, None]
            elif size < len(targets):
                hats = np.array([(own * share) @ own.mT for share in kept]) + 1 / len(targets)
                left_out = np.linalg.solve(np.eye(size) - hats, residuals[:, rows])
            else:
                continue
            errors += (left_out**2).reshape(len(PENALTIES), -1).sum(axis=1)
        return errors

    def fit(self, targets: Array, penalty: float | None = None) -> Ridge:
        if penalty is None:
            penalty = best_penalty(self.errors(targets))
        mean = targets.mean(axis=0)
        dual = (self.vectors / (self.energies + penalty)) @ (self.vectors.T @ (targets - mean))
        weights = self.centred.T @ dual
        return Ridge(weights, mean - self.mean @ weights, penalty)


def best_penalty(errors: Array) -> float:
    """The strongest of equally good ones."""
    return float(PENALTIES[::-1][errors[::-1].argmin()])


def fit_ridge(features: Array, targets: Array, people: People | None = None) -> Ridge:
    return RidgePath(features, people).fit(targets)


def _rows_by_size(people: People) -> list[NDArray[np.intp]]:
    """For each number of rows that a person has, a matrix with the rows of one such person in each line."""
    order = np.argsort(people, kind="stable")
    _, starts, sizes = np.unique(people[order], return_index=True, return_counts=True)
    return [order[starts[sizes == size, None] + np.arange(size)] for size in np.unique(sizes)]
