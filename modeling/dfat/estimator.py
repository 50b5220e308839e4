"""DFAT with scikit-learn's interface."""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from annotation.tasks import MODALITIES, TASKS
from modeling.arrays import Array, Named
from modeling.dfat import algorithm1, solving, tuning
from modeling.dfat.problem import Penalties, Problem


class DFAT(BaseEstimator):  # type: ignore[misc]
    """Predicts each task's score from features, through attributes that are themselves supervised.

    Parameters
    ----------
    lambda1, lambda2
        The weights in equation 2 of the scores' errors and of the penalty. None tunes them on the
        training data. Tuning `lambda2` first scales each modality to a total variance of about 1.
    latent
        Whether each modality gets unlabelled attributes too, one for each task that shows it.
    solver
        "exact" minimises each block exactly. "algorithm1" is the paper's, with gradient steps of `step`.
    tolerance
        The change in the objective at which to stop. For "exact" it is relative to the scores' term
        (default 1e-6), and for "algorithm1" it is the paper's absolute ε (default 1e-4).
    random_state
        Seeds the folds that tune `lambda1`.

    Attributes
    ----------
    network_, penalties_
        The fitted arrays, and the penalties that were used.
    objectives_, converged_
        The objective after each iteration, and whether it settled within `max_iterations`.

    References
    ----------
    Nguyen, Liu, Ni, Tan, Rui and Yan (2012). Sense beauty via face, dressing, and/or voice. ACM Multimedia.

    Examples
    --------
    >>> faces = np.random.default_rng(0).normal(size=(80, 4)) / 2
    >>> model = DFAT().fit({"face": faces}, {"F": 5 + faces[:, 0]}, {"face": faces[:, :1] > 0})
    >>> model.predict({"face": np.array([[1.0, 0, 0, 0]])})["F"].round(1)
    array([6.])
    """

    def __init__(
        self,
        lambda1: float | None = None,
        lambda2: float | None = None,
        *,
        latent: bool = True,
        solver: Literal["exact", "algorithm1"] = "exact",
        step: float = algorithm1.STEP,
        tolerance: float | None = None,
        max_iterations: int = 10_000,
        random_state: int = 0,
    ) -> None:
        self.lambda1 = lambda1
        self.lambda2 = lambda2
        self.latent = latent
        self.solver = solver
        self.step = step
        self.tolerance = tolerance
        self.max_iterations = max_iterations
        self.random_state = random_state

    @classmethod
    def paper(cls, solver: Literal["exact", "algorithm1"] = "algorithm1") -> Self:
        """The paper's model: its λ1 and λ2, and no latent attributes."""
        return cls(algorithm1.LAMBDA1, algorithm1.LAMBDA2, latent=False, solver=solver)

    def fit(
        self, features: Named, scores: Named, attributes: Named | None = None, people: ArrayLike | None = None
    ) -> Self:
        """Features and attributes are matrices by modality, and scores are vectors by task.

        All have one row for each instance. NaN marks a missing label or score, and a row of NaN a missing
        modality. Rows with the same value in `people` are held out together while tuning.
        """
        features, scores, attributes = (_floats(given) for given in (features, scores, attributes or {}))
        rows = _check_data(features, scores, attributes)
        self._check_parameters()
        person = np.arange(rows) if people is None else np.unique(people, return_inverse=True)[1]
        if person.shape != (rows,):
            raise ValueError(f"people must have one value for each of the {rows} instances.")
        units = {name: 1.0 if self.lambda2 else tuning.unit_of(values) for name, values in features.items()}
        features = {name: values / units[name] for name, values in features.items()}
        problem = Problem(features, scores, attributes)
        penalties = Penalties(
            self.lambda1 or 1.0,
            self.lambda2 or tuning.tune_lambda2(problem, person),
            tuning.tune_latent(problem, person) if self.latent else {},
        )
        if self.lambda1 is None and any(part.labels.known.any() for part in problem.modalities.values()):
            penalties = tuning.tune_balance(
                features, scores, attributes, person, penalties, self.random_state
            )
        weights = solving.starting_weights(problem, penalties)
        if self.solver == "exact":
            tolerance = self.tolerance or 1e-6
            descent = solving.solve_exactly(problem, penalties, weights, tolerance, self.max_iterations)
        else:
            tolerance = self.tolerance or algorithm1.TOLERANCE
            descent = solving.solve_by_algorithm1(
                problem, penalties, weights, self.step, tolerance, self.max_iterations
            )
        self.penalties_, self.network_ = penalties, solving.network_of(problem, weights).before_scaling(units)
        self.objectives_, self.converged_ = descent.objectives, descent.converged
        return self

    def predict(self, features: Named) -> dict[str, Array]:
        """Scores for each task whose modalities are all given."""
        check_is_fitted(self)
        return self.network_.scores(_floats(features))

    def predict_attributes(self, features: Named) -> dict[str, Array]:
        check_is_fitted(self)
        return self.network_.attributes(_floats(features))

    def _check_parameters(self) -> None:
        if self.solver not in ("exact", "algorithm1"):
            raise ValueError(f"solver must be 'exact' or 'algorithm1', not {self.solver!r}.")
        for name in ("lambda1", "lambda2", "step", "tolerance", "max_iterations"):
            if (value := getattr(self, name)) is not None and not 0 < value < np.inf:
                raise ValueError(f"{name} must be above zero, not {value!r}.")


def _floats(arrays: Named) -> dict[str, Array]:
    return {name: np.asarray(values, float) for name, values in arrays.items()}


def _check_data(features: Named, scores: Named, attributes: Named) -> int:
    """Returns the number of instances."""
    if unknown := (features.keys() - set(MODALITIES)) | (scores.keys() - set(TASKS)):
        raise ValueError(f"Neither a modality nor a task: {', '.join(sorted(unknown))}.")
    if lacking := {*attributes, *(name for task in scores for name in TASKS[task])} - features.keys():
        raise ValueError(
            f"There are scores or attributes, but no features, for {', '.join(sorted(lacking))}."
        )
    matrices = [*features.values(), *attributes.values()]
    if any(each.ndim != 2 for each in matrices) or any(each.ndim != 1 for each in scores.values()):
        raise ValueError("Features and attributes must be matrices, and scores must be vectors.")
    arrays = [*matrices, *scores.values()]
    if len({len(each) for each in arrays}) > 1 or any(np.isinf(each).any() for each in arrays):
        raise ValueError("All arrays must have one row for each instance, and no infinite value.")
    for name, values in features.items():
        if (np.isnan(values).any(axis=1) != np.isnan(values).all(axis=1)).any():
            raise ValueError(f"A row of {name} features must be all NaN, if it is missing, or have no NaN.")
    if all(np.isnan(values).all() for values in scores.values()):
        raise ValueError("There is no score to learn from.")
    return len(arrays[0])
