import numpy as np
import pytest

from annotation.simulation.judges import careless_judge, replayed_judges
from scoring.estimators import quality
from tests.scoring import panels

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def test_most_random_clickers_are_flagged_and_few_london_raters(london):
    rng = np.random.default_rng(0)
    flagged = []
    for _ in range(40):
        judges = [careless_judge(102, rng) for _ in range(4)] + replayed_judges(london.ratings, 16, rng)
        cards = panels.scheduled_cards(rng, 102, 20, 20 * 8)
        rankings = panels.answered(cards, judges)
        by_position = quality.position_reliance(rankings, panels.positions_of(rankings, cards))
        flagged.append(quality.agreement(rankings, np.ones(20, bool)).flagged | by_position.flagged)
    shares = np.mean(flagged, axis=0)
    assert shares[:4].mean() >= 0.8
    assert shares[4:].mean() <= 0.1


def test_an_excluded_rater_is_measured_as_before_but_measures_nobody():
    rng = np.random.default_rng(0)
    rankings = panels.full_study(panels.noisy_panel(rng.normal(size=80), 8, 1, rng), rng)
    included = np.arange(8) > 0
    before, after = (quality.agreement(rankings, mask).values for mask in (np.ones(8, bool), included))
    assert after[0] == pytest.approx(before[0], abs=0.03)
    without = quality.agreement(rankings.with_raters(included.astype(int)), included).values
    assert after[1:] == pytest.approx(without[1:])


def test_agreement_is_unknown_for_items_that_nobody_else_ranked():
    measure = quality.agreement(panels.rankings_of([[0, 1, 2], [0, 1, 2], [3, 4, 5]]), np.ones(3, bool))
    assert measure.values[:2] == pytest.approx(1, abs=0.02)
    assert np.isnan(measure.values[2])
    assert not measure.flagged.any()


def test_any_fixed_path_through_the_cards_is_flagged():
    rng = np.random.default_rng(0)
    paths = [range(10), range(9, -1, -1), [4, 5, 3, 6, 2, 7, 1, 8, 0, 9], None, [-1] * 10]
    positions = [rng.permutation(10) if path is None else path for path in paths for _ in range(5)]
    rankings = panels.rankings_of([range(10)] * 25, np.repeat(range(5), 5))
    measure = quality.position_reliance(rankings, np.concatenate(positions))
    assert measure.flagged.tolist() == [True, True, True, False, False]
    assert measure.values[:2] == pytest.approx([1, -1])
    assert np.isnan(measure.values[4])


def test_haste_is_judged_against_the_same_task_and_not_hidden_by_its_own_many_batches():
    raters = [0, 0, 1, 1, 2, 2, 3, 3, *[4] * 20, 5, 5]
    seconds = np.array([50, 70, 60, 60, 55, 65, 10, 12, *[9] * 20, np.nan, np.nan])
    tasks = np.array([0] * 6 + [1] * 2 + [0] * 22)
    measure = quality.pace(panels.rankings_of([range(10)] * 30, raters), seconds, tasks)
    assert measure.flagged.tolist() == [False, False, False, False, True, False]
    np.testing.assert_array_equal(measure.values, [60, 60, 60, 11, 9, np.nan])
