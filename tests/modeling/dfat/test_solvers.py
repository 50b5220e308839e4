from itertools import islice

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.tasks import TASKS
from modeling.dfat import exact
from modeling.dfat.estimator import DFAT
from modeling.dfat.problem import Penalties, Problem, attribute_gradient, hidden_layer, objective
from modeling.dfat.solving import starting_weights
from tests.modeling.synthetic import simulate, with_gaps

WIDTHS = {"face": 5, "dressing": 4, "voice": 3}
PENALTIES = Penalties(0.7, 0.3, {"face": 2.0, "dressing": 0.5, "voice": 1.0})


def small(seed=0, gaps=0.25, n=30):
    return with_gaps(simulate(n, seed, WIDTHS), gaps, seed)


def at_random_weights(study):
    problem = Problem(study.features, study.scores, study.attributes)
    weights, rng = starting_weights(problem, PENALTIES), np.random.default_rng(0)
    for name, modality in problem.modalities.items():
        weights.attributes[name] = rng.normal(size=weights.attributes[name].shape)
        weights.tasks[name] = rng.normal(size=weights.tasks[name].shape) * modality.in_task
    return problem, weights


def numerical_gradient(problem, weights, block):
    gradient = np.zeros_like(block)
    for index in np.ndindex(block.shape):
        for sign in (1, -1):
            block[index] += sign * 1e-4
            gradient[index] += (
                sign * objective(problem, PENALTIES, weights, hidden_layer(problem, weights)) / 2e-4
            )
            block[index] -= sign * 1e-4
    return gradient


def test_the_objective_is_equation_2_summed_over_what_is_known():
    study = small()
    model = DFAT(0.7, 0.3, latent=False).fit(study.features, study.scores, study.attributes)
    total = 0
    for name, layer in model.network_.layers.items():
        predicted = (study.features[name] - layer.mean) @ layer.to_attributes + layer.label_intercepts
        total += np.nansum((predicted - study.attributes[name]) ** 2) / 2
        total += 0.3 / 2 * (np.sum(layer.to_attributes**2) + np.sum(layer.to_tasks**2))
    for column, (task, shown) in enumerate(TASKS.items()):
        layers = model.network_.layers
        predicted = sum(
            study.features[m] @ layers[m].to_attributes @ layers[m].to_tasks[:, column] for m in shown
        )
        errors = predicted - study.scores[task]
        total += 0.7 / 2 * np.nansum((errors - np.nanmean(errors)) ** 2)
    assert model.objectives_[-1] == pytest.approx(total, rel=1e-9)


@pytest.mark.parametrize("name", WIDTHS)
def test_the_gradient_matches_finite_differences(name):
    problem, weights = at_random_weights(small())
    gradient = attribute_gradient(problem, PENALTIES, weights, hidden_layer(problem, weights), name)
    assert gradient == pytest.approx(numerical_gradient(problem, weights, weights.attributes[name]), abs=1e-5)


@pytest.mark.parametrize("gaps", [0, 0.3])
def test_each_block_lands_on_its_minimum(gaps):
    problem, weights = at_random_weights(small(gaps=gaps))
    exact.minimise_attributes(problem, PENALTIES, weights, hidden_layer(problem, weights), "face", 1e-18)
    assert numerical_gradient(problem, weights, weights.attributes["face"]) == pytest.approx(0, abs=1e-5)
    exact.minimise_tasks(problem, PENALTIES, weights, hidden_layer(problem, weights))
    for name, modality in problem.modalities.items():
        gradient = numerical_gradient(problem, weights, weights.tasks[name])
        assert gradient[:, modality.in_task] == pytest.approx(0, abs=1e-5)
        assert not weights.tasks[name][:, ~modality.in_task].any()


@settings(max_examples=25)
@given(st.integers(0, 999), st.integers(4, 40), st.floats(0, 0.6), st.floats(-3, 2), st.floats(-3, 2))
def test_the_objective_never_rises(seed, n, gaps, log_lambda1, log_lambda2):
    study = small(seed, gaps, max(n, 12))
    problem = Problem(*({key: values[:n] for key, values in part.items()} for part in vars(study).values()))
    penalties = Penalties(10**log_lambda1, 10**log_lambda2, PENALTIES.latent)
    values = np.array(
        list(islice(exact.descend(problem, penalties, starting_weights(problem, penalties), 1e-9), 8))
    )
    assert (np.diff(values) <= 1e-10 * values[:-1]).all()


def test_both_solvers_find_the_same_minimum_and_the_exact_one_in_far_fewer_iterations():
    study = small()
    slow = DFAT(0.05, 0.3, latent=False, solver="algorithm1", step=0.02, tolerance=1e-9)
    quick = DFAT(0.05, 0.3, latent=False, tolerance=1e-10)
    for model in (slow, quick):
        model.fit(study.features, study.scores, study.attributes)
    assert slow.converged_ and quick.converged_
    assert quick.objectives_[-1] == pytest.approx(slow.objectives_[-1], rel=1e-6)
    assert len(quick.objectives_) < len(slow.objectives_) / 10


def test_with_the_papers_settings_the_indicators_of_an_attribute_keep_adding_up_to_one():
    study = simulate(200, 0, {"face": 60})
    slow = DFAT.paper().set_params(step=5e-3, tolerance=1e-9, max_iterations=1500)
    quick = DFAT.paper("exact")
    for model in (slow, quick):
        indicators = model.fit(study.features, study.scores, study.attributes).predict_attributes(
            study.features
        )
        assert indicators["face"][:, ::2] + indicators["face"][:, 1::2] == pytest.approx(1, abs=1e-6)
    assert quick.objectives_[-1] <= slow.objectives_[-1] * (1 + 1e-6)


def test_algorithm_1_says_when_its_step_is_too_long():
    study = small()
    unscaled = {name: 1000 * values for name, values in study.features.items()}
    with pytest.raises(ArithmeticError, match="diverged"):
        DFAT.paper().fit(unscaled, study.scores, study.attributes)
