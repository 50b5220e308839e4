import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.decomposition import PCA
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from modeling import reduction
from modeling.folds import deal_folds
from modeling.reduction import fit_reduction
from modeling.ridge import PENALTIES, RidgePath


@pytest.mark.parametrize("width", [3, 30])
@pytest.mark.parametrize("people", [np.arange(12), np.array([7, 1, 1, 2, 7, 7, 3, 4, 4, 5, 6, 8])])
def test_leave_one_out_errors_equal_refitting_without_each_person(width, people):
    rng = np.random.default_rng(0)
    features, targets = rng.normal(size=(12, width)) + 2, rng.normal(size=(12, 2))
    errors = RidgePath(features, people).errors(targets)
    for index in (0, 12):
        refitted = cross_val_predict(
            Ridge(PENALTIES[index]), features, targets, groups=people, cv=LeaveOneGroupOut()
        )
        assert errors[index] == pytest.approx(np.sum((refitted - targets) ** 2))


@pytest.mark.parametrize("width", [8, 200])
def test_the_reduction_is_standardising_and_pca_at_total_variance_1(width):
    rng = np.random.default_rng(0)
    features = (rng.normal(size=(40, width)) * rng.lognormal(0, 2, width) + 1).astype(np.float32)
    features[:, 0] = 0.1
    ours = fit_reduction(features[:30], 5)
    reference = make_pipeline(StandardScaler(), PCA(5, svd_solver="full")).fit(features[:30].astype(float))
    expected = reference.transform(features) / np.sqrt(reference.transform(features[:30]).var(axis=0).sum())
    assert np.abs(ours.transform(features)) == pytest.approx(np.abs(expected), abs=1e-3)
    assert ours.reduced == pytest.approx(ours.transform(features[:30]), abs=1e-4)
    weights = rng.normal(size=(5, 2))
    collapsed = (features - ours.mean) @ ours.on_raw_features(weights)
    assert collapsed == pytest.approx(ours.transform(features) @ weights, abs=1e-3)


def test_the_randomised_pca_of_a_large_study_finds_the_exact_components(monkeypatch):
    rng = np.random.default_rng(0)
    signal = (rng.normal(size=(400, 5)) * [5, 4, 3, 2, 1]) @ rng.normal(size=(5, 600))
    features = (signal + rng.normal(size=(400, 600))).astype(np.float32)
    exact = fit_reduction(features[:300], 5)
    monkeypatch.setattr(reduction, "LARGEST_EXACT", 0)
    ours = fit_reduction(features[:300], 5)
    assert np.abs(ours.transform(features)) == pytest.approx(np.abs(exact.transform(features)), abs=1e-3)
    assert ours.reduced == pytest.approx(ours.transform(features[:300]), abs=1e-4)


@pytest.mark.parametrize("largest_exact", [0, reduction.LARGEST_EXACT])
def test_pca_shrinks_to_what_the_data_allows(monkeypatch, largest_exact):
    monkeypatch.setattr(reduction, "LARGEST_EXACT", largest_exact)
    features = np.random.default_rng(0).normal(size=(6, 500)).astype(np.float32)
    assert fit_reduction(features, 250).reduced.shape == (6, 5)
    assert not fit_reduction(np.ones((6, 500), np.float32), 250).transform(features).any()


@settings(max_examples=50)
@given(st.lists(st.tuples(st.integers(0, 20), st.booleans()), min_size=1), st.integers(2, 5))
def test_folds_keep_a_person_together_and_share_out_the_scored(rows, folds):
    people, scored = map(np.array, zip(*rows, strict=True))
    fold_of = deal_folds(people, scored, folds, np.random.default_rng(0))
    assert len(set(zip(people, fold_of, strict=True))) == len(set(people))
    assert np.ptp([len(set(people[scored & (fold_of == fold)])) for fold in range(folds)]) <= 1
