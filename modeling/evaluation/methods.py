"""The rows of Table 2. Each learns from a training set, and predicts every task for some other instances."""

import warnings
from collections.abc import Callable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from modeling.arrays import Array, Named, present
from modeling.dfat.estimator import DFAT
from modeling.dfat.problem import Targets
from modeling.ridge import RidgePath, fit_ridge
from modeling.training_set import TrainingSet, side_by_side

Method = Callable[[TrainingSet, Named], dict[str, Array]]

_HIDDEN_UNITS, _MLP_ITERATIONS = 16, 80


def mean(training: TrainingSet, test: Named) -> dict[str, Array]:
    return {
        task: np.full(len(side_by_side(test, task)), np.nanmean(scores))
        for task, scores in training.scores.items()
    }


def nearest_neighbour(training: TrainingSet, test: Named) -> dict[str, Array]:
    predicted = {}
    for task in training.scores:
        inputs, scores, _ = training.examples(task)
        distances = (inputs**2).sum(axis=1) - 2 * side_by_side(test, task) @ inputs.T
        predicted[task] = scores[distances.argmin(axis=1)]
    return predicted


def ridge(training: TrainingSet, test: Named) -> dict[str, Array]:
    return {task: fit.predict(side_by_side(test, task)) for task, fit in training.ridges.items()}


def neural_network(training: TrainingSet, test: Named) -> dict[str, Array]:
    """One hidden layer, with half the weight decay at which a linear network would equal the tuned ridge."""
    predicted = {}
    for task, linear in training.ridges.items():
        inputs, scores, _ = training.examples(task)
        network = MLPRegressor(
            hidden_layer_sizes=[_HIDDEN_UNITS],
            activation="relu",
            solver="lbfgs",
            alpha=linear.penalty * float(np.linalg.norm(linear.weights)) / 2,
            max_iter=_MLP_ITERATIONS,
            random_state=0,
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.fit(inputs, scores - scores.mean())
        predicted[task] = network.predict(np.nan_to_num(side_by_side(test, task))) + scores.mean()
    return predicted


def two_steps(training: TrainingSet, test: Named) -> dict[str, Array]:
    """F-A-T: a tuned ridge from features to attributes, and another from its outputs to the scores."""
    fitted, expected = {}, {}
    for name, features in training.features.items():
        labels = training.attributes.get(name, np.empty((len(features), 0)))
        fitted[name] = np.zeros_like(labels)
        expected[name] = np.zeros((len(test[name]), labels.shape[1]))
        for rows, columns in Targets(labels, present(features)[:, None]).patterns():
            first = RidgePath(features[rows], training.people[rows]).fit(labels[rows][:, columns])
            fitted[name][:, columns] = first.predict(features)
            expected[name][:, columns] = first.predict(test[name])
    return {
        task: fit_ridge(*training.examples(task, fitted)).predict(side_by_side(expected, task))
        for task in training.scores
    }


def dfat(training: TrainingSet, test: Named) -> dict[str, Array]:
    return training.dfat.predict(test)


def dfat_of_the_paper(training: TrainingSet, test: Named) -> dict[str, Array]:
    return training.fit(DFAT.paper(solver="exact")).predict(test)


METHODS: dict[str, Method] = {
    "mean": mean,
    "1nn": nearest_neighbour,
    "ridge": ridge,
    "mlp": neural_network,
    "fat": two_steps,
    "dfat": dfat,
    "dfat-paper": dfat_of_the_paper,
}
