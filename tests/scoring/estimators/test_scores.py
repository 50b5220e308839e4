import numpy as np
import pytest
import scipy.sparse
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from annotation.errors import Refusal
from scoring.estimators.intervals import score_intervals
from scoring.estimators.rankings import Rankings
from scoring.estimators.scale import components
from scoring.estimators.scores import METHODS, fit_scores
from scoring.estimators.split_half import split_half_reliability
from tests.scoring import panels

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
each_method = pytest.mark.parametrize("method", METHODS)


@given(panels.small_studies)
def test_components_are_scipys_numbered_largest_first(study):
    rankings = panels.rankings_of([order[:2] for order, _ in study])
    pairs = panels.pairs_of(rankings)
    graph = scipy.sparse.coo_matrix((np.ones(pairs.shape[1]), pairs), shape=(rankings.n_items,) * 2)
    ours, theirs = components(rankings), connected_components(graph, directed=False)[1]
    assert np.array_equal(ours[:, None] == ours, theirs[:, None] == theirs)
    sizes = np.bincount(ours)[1:].tolist()
    assert sizes == sorted(sizes, reverse=True)
    assert 0 not in sizes


@each_method
def test_each_component_has_its_own_scale_and_an_unranked_item_no_score(method):
    rankings = Rankings(np.array([0, 1, 3, 4, 5]), np.array([2, 3]), np.array([0, 0]), 6, 1)
    scores = fit_scores(rankings, method)
    assert scores.component.tolist() == [2, 2, 0, 1, 1, 1]
    assert scores.score[[0, 1, 3, 5]].tolist() == [10, 1, 10, 1]
    assert np.isnan([scores.score[2], scores.raw[2]]).all()
    assert scores.best_first().tolist() == [3, 4, 5, 0, 1]


@each_method
def test_a_dead_heat_sits_in_the_middle(method):
    rankings = panels.rankings_of([[0, 1, 2], [1, 2, 0], [2, 0, 1]])
    assert fit_scores(rankings, method).score.tolist() == [5.5] * 3


def test_a_rater_who_met_an_item_twice_counts_once():
    rankings = panels.rankings_of([[0, 1], [0, 2], [0, 1]], ["a", "a", "b"])
    assert fit_scores(rankings).raters.tolist() == [2, 2, 1]


@each_method
@settings(max_examples=30)
@given(study=panels.small_studies, names=st.permutations(range(9)))
def test_names_and_the_order_of_batches_do_not_matter(method, study, names):
    def raw_by_item(study):
        rankings, items, _ = Rankings.from_orders(*zip(*study, strict=True))
        return dict(zip(items, fit_scores(rankings, method).raw, strict=True))

    renamed = raw_by_item([([names[item] for item in order], -rater) for order, rater in reversed(study)])
    assert renamed == pytest.approx({names[item]: raw for item, raw in raw_by_item(study).items()}, abs=1e-5)


@each_method
@settings(max_examples=12)
@given(study=panels.small_studies)
def test_any_small_study_gets_finite_scores_inside_their_intervals(method, study):
    rankings = panels.rankings_of(*zip(*study, strict=True))
    scores = fit_scores(rankings, method)
    bounds = score_intervals(rankings, scores)
    assert np.all(np.diff([np.ones(rankings.n_items), bounds.low, scores.score, bounds.high], axis=0) >= 0)
    assert np.all(bounds.high <= 10)
    assert 0 <= (split_half_reliability(rankings, scores) or 0) <= 1


@each_method
@pytest.mark.parametrize(("k", "batches"), [(2, 900), (5, 200), (40, 20)])
def test_rankings_of_any_length_recover_the_truth(method, k, batches):
    rng = np.random.default_rng(k)
    truth = rng.normal(size=40)
    rankings = panels.study_of(panels.noisy_panel(truth, 20, 0.7, rng), batches, rng, panels.random_cards, k)
    assert panels.accuracy(fit_scores(rankings, method), truth) > 0.92


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tau": 0}, "tau must lie between"),
        ({"tau": float("nan")}, "tau must lie between"),
        ({"ridge": 1}, "svm takes tau"),
        ({"method": "thurstone", "tau": 1}, "takes a ridge"),
        ({"method": "thurstone", "ridge": -1}, "ridge must lie between"),
        ({"method": "elo"}, "no method “elo”"),
    ],
)
def test_senseless_settings_are_refused(options, message):
    with pytest.raises(Refusal, match=message):
        fit_scores(panels.rankings_of([[0, 1]]), **options)
