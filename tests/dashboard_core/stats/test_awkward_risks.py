"""Risks that break the usual formulas each get their right result, or a blank with the reason."""

import math

import numpy as np
import pytest

from dashboard_core.stats import calibration, loess
from dashboard_core.stats.consensus import mean_among_flagged
from dashboard_core.stats.estimate import wilson
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_core.stats.regression import fit_regression, with_intercept
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Ranking
from tests.dashboard_core.stats.measuring import compared, measured

pytestmark = pytest.mark.filterwarnings("error")

RANDOM = np.random.default_rng(4)
RISK = RANDOM.beta(2, 4, 400)
EVENT = RANDOM.random(400) < RISK


def blank(estimate, reason):
    return math.isnan(estimate.value) and reason in estimate.note


def no_interval(estimate):
    return math.isnan(estimate.lower) and math.isnan(estimate.upper) and "No interval" in estimate.note


def test_risks_of_0_and_1_are_kept_and_counted():
    risk = np.where(RISK < 0.1, 0, np.where(RISK > 0.7, 1, RISK))
    certain = np.isin(risk, (0, 1)).sum()
    slope = measured("calibration_slope", EVENT, risk)
    assert slope.lower < slope.value < slope.upper
    assert f"{certain} risks of exactly 0 or 1" in slope.note
    assert measured("brier", EVENT, risk).value == pytest.approx(np.mean((risk - EVENT) ** 2))
    assert math.isfinite(measured("log_loss", EVENT, risk).value)
    assert calibration.risk_groups(HeldOut.of(EVENT, risk)).rows.sum() == 400


def test_only_0_and_1():
    risk = (RISK > 0.4).astype(float)
    assert calibration.risk_groups(HeldOut.of(EVENT, risk)).observed.tolist() == [
        EVENT[risk == 0].mean(),
        EVENT[risk == 1].mean(),
    ]
    assert "clip" in measured("calibration_slope", EVENT, risk).note
    assert math.isfinite(measured("calibration_intercept", EVENT, risk).value)


def test_constant_risks():
    risk = np.full(400, 0.2)
    for interval in AUC_INTERVALS.values():
        area = interval.of_event(HeldOut.of(EVENT, risk)).estimate()
        assert area.value == 0.5 and no_interval(area)
    for slope in SLOPE_METHODS.values():
        assert blank(slope.of_event(HeldOut.of(EVENT, risk)), "same risk")
    odds = EVENT.mean() / (1 - EVENT.mean())
    assert measured("calibration_intercept", EVENT, risk).value == pytest.approx(math.log(odds / 0.25))
    assert measured("ici", EVENT, risk).value == pytest.approx(abs(EVENT.mean() - 0.2))
    assert not calibration.has_curve(risk)


def test_a_backwards_score_is_not_flipped():
    assert measured("auc", EVENT, 1 - RISK).value == pytest.approx(1 - measured("auc", EVENT, RISK).value)
    assert measured("auc", EVENT, 1 - RISK).upper < 0.5
    assert measured("calibration_slope", EVENT, 1 - RISK).value < 0


@pytest.mark.parametrize("interval", AUC_INTERVALS.values())
def test_one_event_or_perfect_ranking_gives_no_interval(interval):
    one = interval.of_event(HeldOut.of(np.arange(5) == 3, np.arange(5) / 5)).estimate()
    assert one.value == 0.75 and no_interval(one)
    perfect = interval.of_event(HeldOut.of(RISK > 0.5, RISK)).estimate()
    assert perfect.value == 1 and no_interval(perfect)


def test_perfect_ranking_has_no_slope():
    assert blank(measured("calibration_slope", RISK > 0.5, RISK), "separate")
    assert not fit_regression(with_intercept(RISK), RISK > 0.5, Sampling.of(400)).is_finite


def test_collinear_terms_have_no_fit():
    assert not fit_regression(with_intercept(RISK, 2 * RISK), EVENT, Sampling.of(400)).is_finite


def test_no_events_is_not_estimable():
    event = np.zeros(400, dtype=bool)
    answers = [
        measured("auc", event, RISK),
        compared("auc_difference", event, RISK, RISK),
        compared("idi", event, RISK, RISK / 2),
    ]
    answers.append(measured("average_precision", event, RISK))
    for measure in ("calibration_intercept", "calibration_slope", "observed_expected", "ici"):
        answers.append(measured(measure, event, RISK))
    assert all(blank(answer, "Not estimable: no one has the outcome") for answer in answers)
    assert math.isnan(measured("auc", event, RISK).value)


def test_identical_models_do_not_differ():
    difference = compared("auc_difference", EVENT, RISK, RISK)
    assert (difference.value, difference.p_value) == (0, 1) and no_interval(difference)
    assert no_interval(compared("idi", EVENT, RISK, RISK))


def test_a_threshold_equal_to_a_risk_flags_it_and_one_above_all_flags_no_one():
    ranking = Ranking(HeldOut.of(np.array([False, True, True]), np.array([0.1, 0.3, 0.5])))
    counts = ranking.counts([0.3, 0.6])
    assert counts.flagged.tolist() == [2, 0]
    np.testing.assert_equal(wilson(*counts.effective("ppv"))[0], [1, np.nan])
    np.testing.assert_equal(mean_among_flagged(ranking, np.array([9.0, 4, 2]), counts.thresholds)[0], [3, np.nan])


def test_a_curve_through_mostly_tied_risks_uses_the_ties_own_share():
    risk = np.where(np.arange(400) < 360, 0.01, RISK)
    band = loess.loess_band(HeldOut.of(EVENT, risk), np.unique(risk))
    assert band.fitted[np.unique(risk) == 0.01] == pytest.approx(EVENT[:360].mean())
    assert np.isfinite([band.lower, band.upper]).all()
