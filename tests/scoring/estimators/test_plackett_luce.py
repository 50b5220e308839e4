import choix
import numpy as np
import pytest

from annotation.errors import Refusal
from scoring.estimators.plackett_luce import fit_plackett_luce
from tests.scoring import panels


@pytest.fixture(scope="module")
def orders():
    rng = np.random.default_rng(0)
    worths = rng.normal(size=15)
    cards = [rng.choice(15, length, replace=False) for length in rng.integers(2, 9, size=80)]
    return [batch[np.argsort(-worths[batch] - rng.gumbel(size=len(batch)))].tolist() for batch in cards]


def test_without_a_ridge_it_is_choixs_maximum_likelihood_fit(orders):
    fit = fit_plackett_luce(panels.rankings_of(orders), 0)
    assert fit.raw == pytest.approx(choix.ilsr_rankings(15, orders, tol=1e-10), abs=1e-6)
    assert fit.objective == pytest.approx(-choix.log_likelihood_rankings(orders, fit.raw))


def test_the_ridge_is_choixs_alpha(orders):
    orders = orders[:25]
    theirs = choix.opt_rankings(15, orders, alpha=0.7, method="BFGS")
    assert fit_plackett_luce(panels.rankings_of(orders), 0.7).raw == pytest.approx(theirs, abs=1e-4)


def test_each_component_has_its_own_maximum():
    orders = [[0, 1]] * 3 + [[1, 0]] + [[2, 3], [3, 2]]
    half = np.log(3) / 2
    assert fit_plackett_luce(panels.rankings_of(orders), 0).raw == pytest.approx(
        [half, -half, 0, 0], abs=1e-6
    )


@pytest.mark.parametrize("orders", [[[0, 1, 2], [0, 2, 1]], [[0, 1, 2, 3], [1, 0, 3, 2]]])
def test_it_says_so_where_no_maximum_exists(orders):
    with pytest.raises(Refusal, match="No maximum-likelihood fit exists"):
        fit_plackett_luce(panels.rankings_of(orders), 0)


def test_a_long_unanimous_ranking_keeps_its_order():
    raw = fit_plackett_luce(panels.rankings_of([range(300)] * 5), 0.005).raw
    assert np.all(np.diff(raw) < 0)
