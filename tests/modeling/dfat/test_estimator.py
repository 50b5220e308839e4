import doctest

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeCV

from modeling.dfat import estimator
from modeling.dfat.estimator import DFAT
from modeling.dfat.network import Network
from modeling.ridge import PENALTIES
from tests.modeling.synthetic import simulate, with_gaps

WIDTHS = {"face": 30, "dressing": 20, "voice": 8}


@pytest.fixture
def study():
    return with_gaps(simulate(60, 0, WIDTHS), 0.2)


def fit(study, model=None):
    return (model or DFAT(0.1, 1, tolerance=1e-12)).fit(study.features, study.scores, study.attributes)


def assert_alike(first, second):
    for task in first:
        np.testing.assert_allclose(first[task], second[task], atol=1e-3)


def test_the_example_in_its_docstring_holds():
    assert doctest.testmod(estimator) == (0, 3)


def test_it_behaves_as_a_scikit_learn_estimator(study):
    paper = clone(DFAT.paper())
    assert (paper.lambda1, paper.lambda2, paper.step, paper.solver) == (0.01, 0.001, 0.001, "algorithm1")
    with pytest.raises(NotFittedError):
        paper.predict(study.features)
    assert fit(study, paper.set_params(max_iterations=3)).converged_ is False


@pytest.mark.parametrize("n", [20, 80])
def test_with_one_task_and_no_labels_it_is_ridge_tuned_by_leave_one_out(n):
    study = simulate(n + 10, 1, {"face": 30})
    faces, scores = study.features["face"], study.scores["F"]
    model = DFAT(tolerance=1e-12).fit({"face": faces[:n]}, {"F": scores[:n]})
    reference = RidgeCV(PENALTIES).fit(faces[:n], scores[:n])
    assert model.predict({"face": faces[n:]})["F"] == pytest.approx(reference.predict(faces[n:]), abs=1e-3)


def test_instances_without_labels_or_scores_change_nothing(study):
    before = fit(study).predict(study.features)
    known = dict(study.features)
    extra = simulate(40, 1, WIDTHS)
    for name in WIDTHS:
        study.features[name] = np.vstack([study.features[name], extra.features[name] + 3])
        study.attributes[name] = np.vstack([study.attributes[name], extra.attributes[name] * np.nan])
    study.scores = {task: np.append(values, np.full(40, np.nan)) for task, values in study.scores.items()}
    assert_alike(before, fit(study).predict(known))


def test_a_missing_modality_masks_its_labels_and_tasks_and_gets_no_prediction(study):
    silent = np.isnan(study.features["voice"][:, 0])
    before = fit(study).predict(study.features)
    study.scores["FV"][silent], study.attributes["voice"][silent] = 1000, 1000
    assert_alike(before, fit(study).predict(study.features))
    assert silent.any() and np.isnan(before["FV"][silent]).all()
    assert list(fit(study).predict({"face": study.features["face"]})) == ["F"]


def test_turning_the_features_and_shifting_the_scores_changes_only_the_intercept(study):
    before = fit(study).predict(study.features)
    turn = np.linalg.qr(np.random.default_rng(0).normal(size=(30, 30)))[0]
    study.features["face"] = study.features["face"] @ turn + 5
    study.scores = {task: values + 100 for task, values in study.scores.items()}
    assert_alike(before, {task: values - 100 for task, values in fit(study).predict(study.features).items()})


def test_tuning_does_not_depend_on_the_units_of_the_features(study):
    before = fit(study, DFAT()).predict(study.features)
    study.features["face"] *= 1000
    study.features["voice"] /= 100
    assert_alike(before, fit(study, DFAT()).predict(study.features))


def test_the_network_survives_storage_as_plain_arrays(study):
    model = fit(study)
    stored = Network.from_bytes(model.network_.to_bytes())
    assert_alike(model.predict(study.features), stored.scores(study.features))
    assert_alike(model.predict_attributes(study.features), stored.attributes(study.features))


@pytest.mark.parametrize("flaw", ["equal scores", "equal features", "one person"])
def test_data_with_nothing_to_learn_gives_finite_predictions(flaw):
    study = simulate(12, 0, WIDTHS)
    if flaw == "equal scores":
        study.scores = dict.fromkeys(study.scores, np.full(12, 5.0))
    if flaw == "equal features":
        study.features["face"] = np.ones((12, 30))
    people = np.zeros(12) if flaw == "one person" else None
    model = DFAT().fit(study.features, study.scores, study.attributes, people)
    assert np.isfinite(list(model.predict(study.features).values())).all()


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda study: study.features.pop("voice"), "no features, for voice"),
        (lambda study: study.scores.update(DV=study.scores["F"]), "Neither a modality nor a task: DV"),
        (lambda study: study.scores.update(F=np.ones(3)), "one row for each"),
        (lambda study: study.features["face"][:, 1].fill(np.nan), "all NaN"),
        (lambda study: study.scores.clear(), "no score"),
    ],
)
def test_bad_data_is_named(study, change, words):
    change(study)
    with pytest.raises(ValueError, match=words):
        fit(study)
