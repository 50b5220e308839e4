import numpy as np
import pytest

from annotation.simulation.judges import replayed_judges
from scoring.estimators.scores import fit_scores
from scoring.estimators.tau import default_tau
from tests.scoring import panels


def shortfall(studies):
    def mean(tau):
        return np.mean([panels.accuracy(fit_scores(rankings, tau=tau), truth) for rankings, truth in studies])

    return max(map(mean, (0.005, 0.06, 0.2, 1, 10))) - mean(None)


@pytest.mark.parametrize("design", [panels.scheduled_cards, panels.random_cards])
def test_the_default_is_near_the_best_for_london_raters(london, design):
    rng = np.random.default_rng(0)
    truth = np.array(list(london.truth.values()))
    judges = [replayed_judges(london.ratings, 20, rng) for _ in range(8)]
    assert shortfall([(panels.study_of(panel, 153, rng, design), truth) for panel in judges]) < 0.015


@pytest.mark.parametrize("design", [panels.scheduled_cards, panels.random_cards])
def test_the_default_is_near_the_best_for_nearly_noiseless_raters(design):
    rng = np.random.default_rng(0)
    truths = rng.normal(size=(4, 102))
    studies = [(panels.study_of(panels.noisy_panel(t, 20, 0.1, rng), 153, rng, design), t) for t in truths]
    assert shortfall(studies) < 0.015


def test_it_rises_when_the_better_items_were_ranked_less():
    rng = np.random.default_rng(0)
    merits = np.sort(rng.normal(size=100))
    judges = panels.noisy_panel(merits, 20, 1.2, rng)
    even = panels.scheduled_cards(rng, 100, 20, 150)
    lopsided = even[:100] + panels.scheduled_cards(rng, 70, 20, 50)
    assert default_tau(panels.answered(lopsided, judges)) > 5 * default_tau(panels.answered(even, judges))


def test_complete_rankings_are_scored_by_their_mean_place_without_ties():
    rng = np.random.default_rng(0)
    orders = np.argsort(np.arange(10) + 3 * rng.normal(size=(2000, 10)), axis=1)
    scores = fit_scores(panels.rankings_of(orders.tolist()))
    assert np.corrcoef(scores.score, orders.argsort(axis=1).mean(axis=0))[0, 1] == pytest.approx(-1)


def test_a_small_dense_study_does_not_collapse_onto_a_few_levels(london):
    rng = np.random.default_rng(0)
    truth = np.array(list(london.truth.values()))[:30]
    panel = (replayed_judges(london.ratings[:, :30], 15, rng) for _ in range(12))
    studies = [(panels.study_of(judges, 45, rng), truth) for judges in panel]
    assert np.median([len(set(fit_scores(rankings).score.round(2))) for rankings, _ in studies]) >= 22
    assert shortfall(studies) < 0.015


def test_it_rises_when_batches_hold_items_of_like_merit():
    rng = np.random.default_rng(0)
    merits = np.sort(rng.normal(size=100))
    rounds = (np.argsort(np.arange(100) + 15 * rng.normal(size=100)).reshape(10, 10) for _ in range(15))
    rankings = panels.answered(np.concatenate(list(rounds)), panels.noisy_panel(merits, 20, 1.2, rng))
    assert panels.accuracy(fit_scores(rankings), merits) > 0.1 + panels.accuracy(
        fit_scores(rankings, tau=0.1), merits
    )
