"""Risks that break the usual formulas each get their right result, or a blank with the reason."""

import math

import numpy as np
import pytest

from dashboard_core.stats import auc, calibration, curves, improvement, loess
from dashboard_core.stats.consensus import mean_among_flagged
from dashboard_core.stats.estimate import wilson
from dashboard_core.stats.logistic import fit_logistic
from dashboard_core.stats.thresholds import rank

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
    slope = calibration.calibration_slope(EVENT, risk)
    assert slope.lower < slope.value < slope.upper
    assert f"{certain} risks of exactly 0 or 1" in slope.note
    assert calibration.brier(EVENT, risk).value == pytest.approx(np.mean((risk - EVENT) ** 2))
    assert math.isfinite(calibration.binary_log_loss(EVENT, risk).value)
    assert calibration.risk_groups(EVENT, risk).people.sum() == 400


def test_only_0_and_1():
    risk = (RISK > 0.4).astype(float)
    assert calibration.risk_groups(EVENT, risk).observed.tolist() == [EVENT[risk == 0].mean(), EVENT[risk == 1].mean()]
    assert "clip" in calibration.calibration_slope(EVENT, risk).note
    assert math.isfinite(calibration.calibration_intercept(EVENT, risk).value)


def test_constant_risks():
    risk = np.full(400, 0.2)
    for interval in auc.AUC_INTERVALS.values():
        area = interval(auc.placements(EVENT, risk))
        assert area.value == 0.5 and no_interval(area)
    for slope in calibration.SLOPE_METHODS.values():
        assert blank(slope(EVENT, risk), "same risk")
    odds = EVENT.mean() / (1 - EVENT.mean())
    assert calibration.calibration_intercept(EVENT, risk).value == pytest.approx(math.log(odds / 0.25))
    assert calibration.ici(EVENT, risk).value == pytest.approx(abs(EVENT.mean() - 0.2))
    assert not calibration.has_curve(risk)


def test_a_backwards_score_is_not_flipped():
    assert auc.auc(EVENT, 1 - RISK) == pytest.approx(1 - auc.auc(EVENT, RISK))
    assert auc.delong(auc.placements(EVENT, 1 - RISK)).upper < 0.5
    assert calibration.calibration_slope(EVENT, 1 - RISK).value < 0


@pytest.mark.parametrize("interval", auc.AUC_INTERVALS.values())
def test_one_event_or_perfect_ranking_gives_no_interval(interval):
    one = interval(auc.placements(np.arange(5) == 3, np.arange(5) / 5))
    assert one.value == 0.75 and no_interval(one)
    perfect = interval(auc.placements(RISK > 0.5, RISK))
    assert perfect.value == 1 and no_interval(perfect)


def test_perfect_ranking_has_no_slope():
    assert blank(calibration.calibration_slope(RISK > 0.5, RISK), "separate")
    assert not fit_logistic(RISK > 0.5, np.column_stack([np.ones(400), RISK])).converged


def test_collinear_terms_have_no_fit():
    assert not fit_logistic(EVENT, np.column_stack([np.ones(400), RISK, 2 * RISK])).converged


def test_no_events_is_not_estimable():
    event = np.zeros(400, dtype=bool)
    placed = auc.placements(event, RISK)
    answers = [auc.delong(placed), auc.auc_difference(placed, placed), improvement.idi(event, RISK, RISK / 2)]
    answers.append(curves.average_precision(rank(event, RISK).every_threshold()))
    for measure in ("calibration_intercept", "calibration_slope", "observed_expected", "ici"):
        answers.append(getattr(calibration, measure)(event, RISK))
    assert all(blank(answer, "Not estimable: no one has the outcome") for answer in answers)
    assert math.isnan(auc.auc(event, RISK))


def test_identical_models_do_not_differ():
    placed = auc.placements(EVENT, RISK)
    difference = auc.auc_difference(placed, placed)
    assert (difference.value, difference.p_value) == (0, 1) and no_interval(difference)
    assert no_interval(improvement.idi(EVENT, RISK, RISK))


def test_a_threshold_equal_to_a_risk_flags_it_and_one_above_all_flags_no_one():
    ranking = rank(np.array([False, True, True]), np.array([0.1, 0.3, 0.5]))
    counts = ranking.counts([0.3, 0.6])
    assert counts.flagged.tolist() == [2, 0]
    np.testing.assert_equal(wilson(*counts.shares()["ppv"])[0], [1, np.nan])
    np.testing.assert_equal(mean_among_flagged(ranking, np.array([9.0, 4, 2]), counts.thresholds)[0], [3, np.nan])


def test_a_curve_through_mostly_tied_risks_uses_the_ties_own_share():
    risk = np.where(np.arange(400) < 360, 0.01, RISK)
    band = loess.loess_band(risk, EVENT, np.unique(risk))
    assert band.fitted[np.unique(risk) == 0.01] == pytest.approx(EVENT[:360].mean())
    assert np.isfinite([band.lower, band.upper]).all()
