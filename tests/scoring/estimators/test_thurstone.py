import numpy as np
import pytest
import scipy.stats

from annotation.simulation.judges import Judge, careless_judge, replayed_judges
from scoring.estimators.normal_scores import normal_scores
from scoring.estimators.scores import fit_scores
from scoring.estimators.thurstone import fit_thurstone
from tests.scoring import panels


def test_places_become_expected_normal_order_statistics():
    draws = -np.sort(-np.random.default_rng(0).normal(size=(100_000, 10)), axis=1).mean(axis=0)
    values = normal_scores(panels.rankings_of([range(10), [3, 1], range(10)]))
    assert values == pytest.approx([*draws, np.pi**-0.5, -(np.pi**-0.5), *draws], abs=0.03)


def test_it_learns_each_raters_reliability():
    rng = np.random.default_rng(0)
    truth = scipy.stats.zscore(rng.normal(size=400))
    reliabilities = np.repeat([0, 0.5, 0.8], 6)
    judges = [Judge(rho * truth + (1 - rho**2) ** 0.5 * rng.normal(size=400)) for rho in reliabilities]
    fit = fit_thurstone(panels.full_study(judges, rng))
    assert fit.reliabilities.reshape(3, 6).mean(axis=1) == pytest.approx([0, 0.5, 0.8], abs=0.08)


def test_a_rater_gains_nothing_by_agreeing_with_themselves():
    rng = np.random.default_rng(0)
    truth = rng.normal(size=60)
    judges = [careless_judge(60, rng), *panels.noisy_panel(truth, 8, 1, rng)]
    rankings = panels.full_study(judges, rng).with_raters(np.array([10] + [1] * 8))
    assert fit_thurstone(rankings).reliabilities[0] < 0.2
    assert panels.accuracy(fit_scores(rankings, "thurstone"), truth) > 0.85


def test_a_ridge_shrinks_the_scores():
    rng = np.random.default_rng(0)
    rankings = panels.full_study(panels.noisy_panel(rng.normal(size=30), 5, 1, rng), rng)
    free, usual, tight = (fit_thurstone(rankings, ridge).raw.std() for ridge in (0, 1, 100))
    assert 2 * usual > free > usual > 10 * tight


@pytest.mark.parametrize(
    ("batches", "clickers", "least", "gain"), [(76, 0, 0.845, 0.015), (153, 4, 0.89, 0.04)]
)
def test_it_beats_the_svm_on_london_raters(london, batches, clickers, least, gain):
    rng = np.random.default_rng(0)
    truth = np.array(list(london.truth.values()))
    found = []
    for _ in range(40):
        judges = replayed_judges(london.ratings, 20 - clickers, rng)
        rankings = panels.study_of([careless_judge(102, rng) for _ in range(clickers)] + judges, batches, rng)
        found.append(
            [panels.accuracy(fit_scores(rankings, method), truth) for method in ("thurstone", "svm")]
        )
    thurstone, svm = np.mean(found, axis=0)
    assert thurstone > max(least, svm + gain)


@pytest.mark.parametrize("sign", [1, -1])
def test_one_outstanding_item_does_not_upset_the_order_of_unanimous_raters(sign):
    rng = np.random.default_rng(0)
    truth = sign * np.append(np.linspace(0, 1, 59), 50)
    raw = fit_thurstone(panels.full_study([Judge(truth)] * 30, rng, k=30)).raw
    assert scipy.stats.spearmanr(raw, truth).statistic > 0.995
