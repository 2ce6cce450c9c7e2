"""Statistics beside their definitions, other libraries and simulated truths."""

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import expit
from sklearn import metrics

from dashboard_core.stats import auc, calibration, classes, curves, groups, loess, net_benefit
from dashboard_core.stats.estimate import Z_95, over_repeats
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses, pooled_repeats
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Counts, Ranking
from tests.dashboard_core.stats.measuring import compared, measured

PEOPLE = st.lists(st.tuples(st.booleans(), st.integers(0, 8)), min_size=2, max_size=40).filter(
    lambda people: len({event for event, _ in people}) == 2
)


def calibrated(size, seed, centre=-1.0, spread=1.2):
    random = np.random.default_rng(seed)
    odds = random.normal(centre, spread, size)
    return random.random(size) < expit(odds), odds


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(PEOPLE)
def test_auc_counts_pairs_and_is_the_area_under_a_rising_curve(people):
    event, risk = np.array([each for each, _ in people]), np.array([each / 8 for _, each in people])
    pairs = (np.sign(risk[event][:, None] - risk[~event]).mean() + 1) / 2
    every = Ranking(HeldOut.of(event, risk)).every_threshold()
    x, y = curves.roc(every)
    assert (np.diff(x) >= 0).all() and (np.diff(y) >= 0).all()
    for area in (measured("auc", event, risk).value, measured("auc", event, risk).value, np.trapezoid(y, x)):
        assert area == pytest.approx(pairs)
    assert measured("average_precision", event, risk).value == pytest.approx(
        metrics.average_precision_score(event, risk)
    )
    x, y = curves.mean_roc([(x, y), curves.roc(Ranking(HeldOut.of(event, np.roll(risk, 1))).every_threshold())])
    assert np.trapezoid(y, x) == pytest.approx((pairs + measured("auc", event, np.roll(risk, 1)).value) / 2)


@pytest.mark.parametrize(("centre", "spread", "span"), [(-1, 1, 0.75), (-9, 5, 0.75), (0, 6, 0.1), (-4, 1, 0.33)])
def test_loess_equals_a_weighted_fit_at_each_point_however_skewed_the_risks(centre, spread, span):
    event, odds = calibrated(20_000, 1, centre, spread)
    risk = expit(odds)
    at = np.quantile(risk, np.linspace(0, 1, 21))
    direct = []
    for point in at:
        distance = (risk - point) / np.sort(np.abs(risk - point))[int(20_000 * span) - 1]
        weights = np.clip(1 - np.abs(distance) ** 3, 0, None) ** 3
        direct.append(np.polyfit(distance, event, 1, w=np.sqrt(weights))[1])
    np.testing.assert_allclose(loess.loess(HeldOut.of(event, risk), at, span), direct, atol=1e-7)


def test_the_band_covers_a_calibrated_models_diagonal():
    at = np.array([0.05, 0.2, 0.5, 0.7])
    bands = [
        loess.loess_band(HeldOut.of(event, expit(odds)), at)
        for event, odds in (calibrated(800, seed) for seed in range(200))
    ]
    covered = np.mean([(band.lower <= at) & (at <= band.upper) for band in bands], axis=0)
    assert ((covered > 0.9) & (covered < 0.99)).all()


def test_hanley_and_mcneils_own_example():
    normal, abnormal = np.repeat(np.arange(5), [33, 6, 6, 11, 2]), np.repeat(np.arange(5), [3, 2, 2, 11, 33])
    area = auc.hanley_mcneil(HeldOut.of(np.arange(109) >= 58, np.concatenate([normal, abnormal]))).estimate()
    assert area.value == pytest.approx(0.893, abs=5e-4)
    assert area.se == pytest.approx(0.032, abs=1e-3)


def test_overconfidence_gains_idi_but_loses_on_brier_and_halves_the_slope():
    event, odds = calibrated(40_000, 2)
    idi = compared("idi", event, expit(2 * odds), expit(odds))
    assert idi.lower > 0.05
    assert idi.upper - idi.lower == pytest.approx(2 * Z_95 * idi.se, rel=0.08)
    assert compared("brier_difference", event, expit(2 * odds), expit(odds)).lower > 0
    assert measured("calibration_slope", event, expit(2 * odds)).value == pytest.approx(0.5, abs=0.02)


def test_freezing_the_intercept_hides_a_poor_slope_when_the_outcome_is_rare():
    event, odds = calibrated(60_000, 3, centre=-4, spread=1)
    risk = expit(2 * odds + 3)
    assert measured("calibration_slope", event, risk).value == pytest.approx(0.5, abs=0.04)
    assert calibration.frozen_intercept_slope(HeldOut.of(event, risk)).estimate().value > 0.75


def test_repeats_are_not_more_people():
    event, odds = calibrated(300, 5)
    once = measured("auc", event, odds)
    assert over_repeats([once] * 4).lower == pytest.approx(once.lower)
    pooled = pooled_repeats([HeldOut.of(event, expit(odds))] * 4)
    assert Ranking(pooled, repeats=4).counts(0.3).flagged == (expit(odds) >= 0.3).sum()
    alone = calibration.risk_groups(HeldOut.of(event, expit(odds)))
    np.testing.assert_allclose(calibration.risk_groups(pooled, widening=4).lower, alone.lower)


def test_tests_avoided_by_hand():
    counts = Counts(np.array([0.05]), np.array([19.0]), np.array([182.0]), events=20, total=1000)
    assert net_benefit.net_benefit(counts) - net_benefit.net_benefit(
        net_benefit.flag_everyone(counts)
    ) == pytest.approx(0.041)
    assert net_benefit.avoided_per_100(counts) == pytest.approx(77.9)


@pytest.mark.parametrize(("prevalence", "end"), [(0.002, 0.01), (0.03, 0.1), (0.25, 0.8), (0.6, 0.95)])
def test_the_threshold_grid_suits_the_prevalence(prevalence, end):
    grid = net_benefit.threshold_grid(net_benefit.highest_useful_threshold(prevalence))
    assert grid[-1] == end and grid[0] > 0 and 50 <= grid.size <= 100


def test_class_metrics_match_scikit_learn():
    random = np.random.default_rng(6)
    probabilities = random.dirichlet([2, 2, 2, 0.01], 300)
    labels, predicted = random.integers(4, size=300), probabilities.argmax(axis=1)
    probabilities = (probabilities + 0.01) / 1.04
    held = HeldOutClasses(labels, probabilities, Sampling.of(300))
    assert classes.log_loss(held).value == pytest.approx(metrics.log_loss(labels, probabilities))
    assert classes.accuracy(held).value == pytest.approx(metrics.accuracy_score(labels, predicted))
    assert classes.macro("f1", held).value == pytest.approx(metrics.f1_score(labels, predicted, average="macro"))
    np.testing.assert_equal(classes.confusion(held), metrics.confusion_matrix(labels, predicted))
    assert classes.summed_brier(held).value == pytest.approx(metrics.brier_score_loss(labels, probabilities))


def test_the_ranked_probability_score_punishes_distance():
    held = HeldOutClasses(np.array([0, 1, 2, 0]), np.array([[1, 0, 0]] * 3 + [[0.5, 0.3, 0.2]]), Sampling.of(4))
    losses = [classes.ranked_probability_score(held.take([row])).value for row in range(4)]
    np.testing.assert_allclose(losses, [0, 0.5, 1, (0.25 + 0.04) / 2])


def test_standardised_differences_by_hand():
    assert groups.number_smd([(2, 1), (5, 9)]) == pytest.approx(3 / np.sqrt(5))
    assert groups.category_smd(np.array([[80, 20], [50, 50]])) == pytest.approx(0.3 / np.sqrt((0.16 + 0.25) / 2))
    counts = np.array([[10, 30, 60], [25, 25, 50]])
    assert groups.category_smd(counts) == pytest.approx(groups.category_smd(counts[:, ::-1]))
