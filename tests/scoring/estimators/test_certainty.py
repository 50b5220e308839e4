import numpy as np
import pytest
import scipy.stats

from annotation.simulation.judges import careless_judge, replayed_judges
from scoring.estimators.agreement import Opinion, compare
from scoring.estimators.arrays import correlation
from scoring.estimators.intervals import score_intervals
from scoring.estimators.refitting import refit
from scoring.estimators.scores import METHODS, fit_scores
from scoring.estimators.split_half import batches_to_reach, split_half_reliability, stepped_up
from tests.scoring import panels


def simulated(truth, raters, rng, noise=1.2):
    return panels.full_study(panels.noisy_panel(truth, raters, noise, rng), rng)


def covered(rankings, method, value):
    bounds = score_intervals(rankings, fit_scores(rankings, method))
    return np.mean((bounds.low <= value) & (value <= bounds.high))


@pytest.mark.parametrize("method", METHODS)
def test_intervals_cover_the_large_study_value_for_simulated_raters(method):
    rng = np.random.default_rng(0)
    shares = []
    for truth in rng.normal(size=(12, 50)):
        value = fit_scores(simulated(truth, 400, rng), method).score
        shares.append(covered(simulated(truth, 15, rng), method, value))
    assert 0.92 <= np.mean(shares) <= 0.98


@pytest.mark.parametrize("method", ["thurstone", "plackett-luce"])
def test_intervals_hold_for_nearly_noiseless_raters(method):
    rng = np.random.default_rng(0)
    shares = []
    for truth in rng.normal(size=(8, 100)):
        value = fit_scores(simulated(truth, 200, rng, noise=0.05), method).score
        shares.append(covered(simulated(truth, 15, rng, noise=0.05), method, value))
    assert np.mean(shares) >= 0.92


def test_intervals_cover_the_large_study_value_for_london_raters(london):
    rng = np.random.default_rng(0)
    value = fit_scores(panels.full_study(replayed_judges(london.ratings, 1200, rng), rng)).score
    studies = [panels.study_of(replayed_judges(london.ratings, 20, rng), 153, rng) for _ in range(10)]
    assert 0.92 <= np.mean([covered(rankings, "svm", value) for rankings in studies]) <= 0.98


def test_repeating_the_same_raters_answers_does_not_narrow_the_intervals():
    rng = np.random.default_rng(0)
    once = simulated(rng.normal(size=40), 10, rng)
    widths = []
    for rankings, tau in ((once, 0.2), (once.with_raters(np.full(10, 4)), 0.05)):
        bounds = score_intervals(rankings, fit_scores(rankings, tau=tau))
        widths.append(np.mean(bounds.high - bounds.low))
    assert widths[1] == pytest.approx(widths[0], rel=0.02)


def test_two_raters_leave_the_whole_scale_open():
    rankings = panels.rankings_of([[0, 1, 2], [0, 1, 2]])
    bounds = score_intervals(rankings, fit_scores(rankings))
    assert (bounds.low.tolist(), bounds.high.tolist()) == ([1] * 3, [10] * 3)


def test_an_item_with_one_rater_is_open_and_a_few_unanimous_raters_leave_doubt():
    rankings = panels.rankings_of([[0, 1, 2]] * 3 + [[0, 3]])
    bounds = score_intervals(rankings, fit_scores(rankings))
    assert (bounds.low[3], bounds.high[3]) == (1, 10)
    assert np.all(bounds.high - bounds.low > 1)


@pytest.mark.parametrize("method", METHODS)
def test_resamples_fitted_together_come_out_as_if_fitted_alone(method):
    rng = np.random.default_rng(0)
    rankings = simulated(rng.normal(size=40), 12, rng)
    scores, draws = fit_scores(rankings, method), rng.integers(3, size=(4, 12))
    options = {name: scores.settings[name] for name in ("tau", "ridge") if name in scores.settings}
    for draw, raw in zip(draws, refit(rankings, scores, draws), strict=True):
        assert correlation(raw, fit_scores(rankings.with_raters(draw), method, **options).raw) > 0.995


def test_reliability_is_the_correlation_with_a_second_study_and_its_forecast_comes_true():
    rng = np.random.default_rng(0)
    found = []
    for truth in rng.normal(size=(24, 100)):
        study = simulated(truth, 8, rng)
        scores = fit_scores(study)
        now = split_half_reliability(study, scores)
        raters = round((len(study) + batches_to_reach(0.9, now, len(study))) / 10)
        first, second = (fit_scores(simulated(truth, raters, rng)).raw for _ in range(2))
        twin = fit_scores(simulated(truth, 8, rng)).raw
        found.append((now - correlation(scores.raw, twin), correlation(first, second)))
    error, reached = np.mean(found, axis=0)
    assert abs(error) < 0.04
    assert reached == pytest.approx(0.9, abs=0.02)


def test_random_clickers_are_not_reliable_and_one_rater_cannot_be_split():
    rng = np.random.default_rng(0)
    clicks = panels.full_study([careless_judge(200, rng) for _ in range(12)], rng)
    assert split_half_reliability(clicks, fit_scores(clicks)) < 0.2
    alone = panels.rankings_of([range(10)])
    assert split_half_reliability(alone, fit_scores(alone)) is None


@pytest.mark.parametrize(
    ("target", "now", "more"),
    [(0.75, 0.5, 200), (0.8, 0.9, 0), (0.9, None, None), (0.9, 0, None), (1, 0.9, None)],
)
def test_the_forecast_follows_spearman_and_brown(target, now, more):
    assert batches_to_reach(target, now, 100) == more


def test_the_forecast_curve_meets_the_target_at_the_batches_asked_for():
    more = batches_to_reach(0.9, 0.7, 1000)
    assert stepped_up(0.7, 1 + more / 1000) == pytest.approx(0.9, abs=1e-3)


def opinion(truth, raters, rng):
    rankings = simulated(truth, raters, rng)
    scores = fit_scores(rankings)
    return Opinion(
        scores.score, score_intervals(rankings, scores).error, split_half_reliability(rankings, scores)
    )


def test_groups_of_one_mind_reach_their_ceiling_and_seldom_differ_on_anything():
    rng = np.random.default_rng(0)
    found = [
        compare(opinion(truth, 10, rng), opinion(truth, 30, rng)) for truth in rng.normal(size=(30, 100))
    ]
    assert np.mean([agreement.correlation for agreement in found]) < 0.92
    assert np.mean([agreement.corrected for agreement in found]) > 0.97
    assert sum(agreement.differs.any() for agreement in found) <= 4


def test_the_items_on_which_groups_differ_are_named_with_few_others():
    rng = np.random.default_rng(0)
    wrongly = 0
    for rest in rng.normal(size=(20, 90)):
        truth, other = (np.concatenate([np.full(10, merit), rest]) for merit in (1.5, -1.5))
        agreement = compare(opinion(truth, 20, rng), opinion(other, 20, rng))
        assert agreement.differs[:10].all()
        assert (agreement.difference[:10] > 0).all()
        wrongly += agreement.differs[10:].sum()
    assert wrongly / (200 + wrongly) < 0.08


def test_q_values_are_scipys():
    first, second = scipy.stats.zscore(np.random.default_rng(0).normal(size=(2, 50)), axis=1)
    errors = np.full(50, 1.5 * 0.5**0.5)
    agreement = compare(Opinion(first, errors, 1), Opinion(second, errors, 1))
    p = 2 * scipy.stats.norm.sf(abs(first - second) / 1.5)
    assert agreement.q == pytest.approx(scipy.stats.false_discovery_control(p))
