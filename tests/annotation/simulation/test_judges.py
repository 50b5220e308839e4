import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation.simulation.judges import careless_judge, is_careless, noisy_judge, replayed_judges


@pytest.mark.parametrize("noise", [0, 0.5, 1.25, 3])
def test_noise_sets_the_correlation_with_the_merits_whatever_their_scale(noise):
    rng = np.random.default_rng(0)
    merits = 40 * rng.normal(size=20_000) + 7
    opinions = noisy_judge(merits, noise, rng).opinions
    assert np.corrcoef(opinions, merits)[0, 1] == pytest.approx((1 + noise**2) ** -0.5, abs=0.02)


def test_a_replayed_judge_follows_one_row_and_breaks_its_ties_at_random():
    rng = np.random.default_rng(0)
    ratings = np.array([[1.0, 1.001, 1.001, 0.0]])
    orders = {tuple(replayed_judges(ratings, 1, rng)[0].rank([0, 1, 2, 3])) for _ in range(30)}
    assert orders == {(1, 2, 0, 3), (2, 1, 0, 3)}


def test_no_row_is_replayed_twice():
    judges = replayed_judges(np.eye(6), 6, np.random.default_rng(0))
    assert sorted(judge.rank(range(6))[0] for judge in judges) == list(range(6))


@given(st.integers(1, 300), st.floats(0, 1))
def test_the_careless_share_is_right_wherever_recruiting_stops(raters, share):
    assert abs(sum(is_careless(turn, share) for turn in range(raters)) - raters * share) <= 0.5 + 1e-9


def test_click_times_rise_and_careless_judges_are_quicker():
    rng = np.random.default_rng(0)
    careful = noisy_judge(np.arange(10.0), 1, rng).click_times(10, rng)
    assert len(careful) == 10 and careful == sorted(careful)
    assert careless_judge(10, rng).click_times(10, rng)[-1] < careful[-1] / 2
