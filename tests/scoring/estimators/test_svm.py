import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotation.errors import Refusal
from scoring.estimators import svm
from scoring.estimators.rankings import Rankings
from scoring.estimators.svm import fit_svm
from tests.scoring import panels


def reference(rankings, tau):
    """LinearSVC's scores. Each pair is given twice at half the weight, so that even one makes two classes."""
    pairs = np.repeat(panels.pairs_of(rankings), 2, axis=1)
    return panels.linear_svc(*panels.difference_vectors(pairs, rankings.n_items), tau / 2, 1e-7)


@pytest.mark.parametrize(("tau", "lead"), [(0.5, 0.25), (1, 0.5), (100, 0.5)])
def test_one_pair_has_the_solution_worked_out_by_hand(tau, lead):
    assert fit_svm(panels.rankings_of([[0, 1]]), tau).raw == pytest.approx([lead, -lead], abs=1e-5)


@pytest.mark.parametrize(("noise", "tau"), [(1.2, 0.01), (1.2, 0.12), (1.2, 1), (0.1, 1), (0.1, 10)])
def test_the_objective_is_that_of_linear_svc(noise, tau):
    rng = np.random.default_rng(0)
    rankings = panels.full_study(panels.noisy_panel(rng.normal(size=100), 15, noise, rng), rng)
    fit, theirs, pairs = fit_svm(rankings, tau), reference(rankings, tau), panels.pairs_of(rankings)
    assert panels.svm_objective(fit.raw, pairs, tau) == pytest.approx(fit.objective, rel=1e-12)
    assert fit.objective == pytest.approx(panels.svm_objective(theirs, pairs, tau), rel=2e-6)
    assert fit.raw == pytest.approx(theirs, abs=5e-3)


@settings(max_examples=60)
@given(panels.small_studies, st.sampled_from([0.05, 1, 30]), st.sampled_from([1e-2, 1e-6]))
def test_the_gap_bounds_the_distance_from_the_optimum(study, tau, tolerance):
    rankings = panels.rankings_of([order for order, _ in study])
    fit, best = fit_svm(rankings, tau, tolerance), reference(rankings, tau)
    assert fit.gap <= tolerance * fit.objective
    assert fit.objective - fit.gap <= panels.svm_objective(best, panels.pairs_of(rankings), tau) + 1e-9
    assert np.linalg.norm(fit.raw - best) <= fit.gap**0.5 + 1e-4


def test_a_huge_tau_gives_the_hard_margin():
    fit = fit_svm(panels.rankings_of([[0, 1, 2, 3, 4]] * 3), 1e6)
    assert fit.raw == pytest.approx([2, 1, 0, -1, -2], abs=1e-3)


def test_item_numbers_beyond_sixteen_bits_stay_apart():
    rankings = Rankings(np.array([70_000, 4_464]), np.array([2]), np.array([0]), 70_001, 1)
    assert fit_svm(rankings, 1).raw[[70_000, 4_464]] == pytest.approx([0.5, -0.5])


def test_too_many_pairs_are_refused_before_any_work():
    with pytest.raises(Refusal, match="199,990,000 pairs"):
        fit_svm(panels.rankings_of([range(20_000)]), 1)


def test_an_unfinished_solution_is_never_returned(monkeypatch):
    monkeypatch.setattr(svm, "MAX_ITERATIONS", 10)
    with pytest.raises(Refusal, match="did not converge"):
        fit_svm(panels.rankings_of([range(60)]), 1000)
