from dataclasses import replace

import numpy as np
import pytest

from modeling.dataset import UNKNOWN
from modeling.evaluation.crossvalidation import evaluate, halves, plan
from modeling.evaluation.methods import METHODS
from modeling.fitting import fit_model
from modeling.training_set import TrainingSet
from tests.modeling.synthetic import as_dataset, simulate, with_gaps

WIDTHS = {"face": 40, "dressing": 30, "voice": 10}


def mean_of(measures, field, method, trained_on="a", tested_on="a"):
    rows = [row for row in measures.errors if (row.method, *row[:2]) == (method, trained_on, tested_on)]
    return np.mean([getattr(row, field) for row in rows])


def test_nothing_about_the_test_fold_reaches_any_method():
    dataset = as_dataset(with_gaps(simulate(40, 0, WIDTHS), 0.1))
    train = halves(dataset, 0)[0]
    altered = replace(
        dataset,
        features={name: np.where(train[:, None], own, 9 * own) for name, own in dataset.features.items()},
        scores={task: np.where(train, own, -own) for task, own in dataset.scores.items()},
        labels={name: np.where(train, own, UNKNOWN) for name, own in dataset.labels.items()},
    )
    sets = [TrainingSet(each, train) for each in (dataset, altered)]
    for method in METHODS.values():
        first, second = (method(training, training.reduce(dataset, ~train)) for training in sets)
        np.testing.assert_equal(first, second)


def test_shuffled_scores_give_r_near_zero():
    """The six tasks are shuffled alike, so an instance's other scores would give this one away."""
    dataset = as_dataset(simulate(240, 0, WIDTHS))
    order = np.random.default_rng(0).permutation(240)
    shuffled = replace(dataset, scores={task: own[order] for task, own in dataset.scores.items()})
    measures = evaluate({"a": shuffled}, repeats=1)
    assert len(measures.errors) == 6 * len(METHODS)
    assert all(abs(mean_of(measures, "r", method)) < 0.1 for method in METHODS)
    assert mean_of(evaluate({"a": dataset}, repeats=1), "r", "dfat") > 0.4


def test_a_person_seen_twice_inflates_r_unless_they_are_named():
    study = simulate(60, 0, {"face": 40}, signal={"face": 0})
    for part in vars(study).values():
        part.update({key: np.concatenate([values, values]) for key, values in part.items()})
    unnamed, named = as_dataset(study), as_dataset(study, people=np.tile(np.arange(60), 2))
    assert mean_of(evaluate({"a": unnamed}, repeats=2), "r", "1nn") > 0.4
    assert abs(mean_of(evaluate({"a": named}, repeats=2), "r", "1nn")) < 0.2


def test_dfat_beats_fat_and_ridge_when_attributes_carry_few_scores():
    dataset = as_dataset(simulate(400, 0, WIDTHS, carried=0.8))
    rng = np.random.default_rng(0)
    few = {task: np.where(rng.random(400) < 0.15, own, np.nan) for task, own in dataset.scores.items()}
    measures = evaluate({"a": replace(dataset, scores=few)}, repeats=2)
    dfat, fat, ridge = (mean_of(measures, "mae", method) for method in ("dfat", "fat", "ridge"))
    assert dfat < fat - 0.01 and dfat < ridge - 0.05
    assert all(row.accuracy > row.baseline + 0.1 for row in measures.accuracies)


def test_the_neural_network_learns_a_bend_that_ridge_cannot():
    study = simulate(300, 0, {"face": 5})
    study.scores = {"F": 4 + 1.5 * abs(study.features["face"][:, 1] / study.features["face"][:, 1].std())}
    study.scores["F"] += study.features["face"][:, 0]
    measures = evaluate({"a": replace(as_dataset(study), attributes=[])}, repeats=1)
    assert mean_of(measures, "mae", "mlp") < 0.6 * mean_of(measures, "mae", "ridge")


def test_without_labels_dfat_keeps_up_with_ridge_and_the_others_say_that_they_cannot():
    dataset = replace(as_dataset(simulate(120, 0, WIDTHS)), attributes=[])
    errors = {(row.method, row.task): row for row in evaluate({"a": dataset}, repeats=2).errors}
    for task in dataset.scores:
        assert errors["dfat", task].mae < errors["ridge", task].mae + 0.02
        for method in ("fat", "dfat-paper"):
            assert errors[method, task].mae == pytest.approx(errors["mean", task].mae)
            assert errors[method, task].note


@pytest.mark.parametrize("shared_people", [True, False])
def test_a_group_with_the_opposite_taste_is_predicted_backwards(shared_people):
    first = as_dataset(simulate(100, 0, {"face": 10}))
    second = replace(
        first, scores={"F": 11 - first.scores["F"]}, people=first.people + 100 * (not shared_people)
    )
    measures = evaluate({"a": first, "b": second}, repeats=1)
    assert mean_of(measures, "r", "dfat", "a", "b") < -0.3 < 0.3 < mean_of(measures, "r", "dfat")
    if shared_people:
        assert mean_of(measures, "r", "dfat", "a", "b") == pytest.approx(-mean_of(measures, "r", "dfat"))


def test_the_default_is_two_folds_ten_times():
    assert len(plan({"a": as_dataset(simulate(20, 0, {"face": 4}))})) == 20


def test_the_attribute_that_sets_the_score_is_the_most_important():
    study = simulate(200, 0, {"face": 12, "voice": 8})
    study.scores = dict.fromkeys(("F", "FV"), 4 + 3 * study.attributes["face"][:, 4])
    dataset = as_dataset(study)
    fit = fit_model("a", dataset)
    importance = {(task, attribute): share for task, attribute, share in fit.importance}
    assert importance["F", "face-2"] == importance["FV", "face-2"] == 1
    assert ("F", "voice-0") not in importance and importance["FV", "voice-0"] < 0.3
    whole = TrainingSet(dataset, np.ones(200, bool))
    assert fit.network.scores(dataset.features)["FV"] == pytest.approx(
        fit.model.predict(whole.features)["FV"], abs=1e-3
    )
