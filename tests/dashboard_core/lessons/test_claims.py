"""What each lesson teaches must hold for people other than those on the page."""

import numpy as np
import pytest

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.views import ROC

EVERY_SEED = pytest.mark.parametrize("seed", range(1, 7))


def rows(key, seed, position=None):
    lesson = LESSONS[key]
    return lesson.stage(lesson.slider.start if position is None else position, seed).numbers.values()


@EVERY_SEED
@pytest.mark.parametrize("shift", [-1.5, 1.5])
def test_a_shift_leaves_the_roc_curve_and_changes_the_decisions(seed, shift):
    exhibit = LESSONS["Shift"].stage(shift, seed)
    honest, shifted = exhibit.numbers.values()
    before, after = (mark for mark in exhibit.panels[ROC] if mark.shape == "line")
    np.testing.assert_array_equal([before.x, before.y], [after.x, after.y])
    assert shifted["auc"] == honest["auc"]
    assert shifted["intercept"] == pytest.approx(honest["intercept"] - shift)
    assert (shifted["flagged"] - honest["flagged"]) * np.sign(shift) > 500
    assert shifted["net_benefit"] < honest["net_benefit"] - 0.02


@EVERY_SEED
@pytest.mark.parametrize("stretch", [0.5, 2.5])
def test_a_stretch_divides_the_calibration_slope_and_leaves_the_auc(seed, stretch):
    honest, stretched = rows("Slope", seed, stretch)
    assert stretched["auc"] == honest["auc"]
    assert stretched["slope"] == pytest.approx(honest["slope"] / stretch)
    assert stretched["brier"] > honest["brier"]


@EVERY_SEED
def test_giving_everyone_the_prevalence_is_calibrated_and_useless(seed):
    honest, flat = rows("Slope", seed, 0)
    assert flat["mean_risk"] == pytest.approx(flat["observed"], abs=0.02)
    assert (flat["auc"], flat["net_benefit"]) == (0.5, 0)
    assert honest["net_benefit"] > 0.04


@EVERY_SEED
def test_the_model_with_the_higher_auc_does_harm(seed):
    sharp, blunt = rows("Harm", seed)
    assert sharp["auc"] > blunt["auc"] + 0.05
    assert sharp["net_benefit"] < 0 < blunt["net_benefit"]


def test_with_32_events_the_worse_model_wins_about_one_draw_in_three():
    upsets = [list(rows("Luck", seed, 20))[1]["wins"] for seed in range(1, 9)]
    assert all(0 < count < 20 for count in upsets)
    assert np.mean(upsets) / 20 == pytest.approx(1 / 3, abs=0.07)


@EVERY_SEED
def test_oversampling_multiplies_the_odds_and_leaves_the_auc(seed):
    plain, copied = rows("Oversample", seed)
    assert plain["mean_risk"] == pytest.approx(plain["observed"], abs=0.02)
    assert copied["mean_risk"] > 3 * copied["observed"]
    assert copied["intercept"] - plain["intercept"] == pytest.approx(-np.log(9), abs=0.1)
    assert copied["auc"] == plain["auc"]


@EVERY_SEED
def test_oversampling_before_the_split_makes_noise_look_accurate(seed):
    honest, leaky = rows("Leak", seed)
    assert honest["auc"] == pytest.approx(0.5, abs=0.05)
    assert honest["seen"] == 0
    assert min(leaky["accuracy"], leaky["auc"], leaky["seen"]) > 0.9


@EVERY_SEED
def test_recalibration_mends_calibration_and_leaves_the_auc(seed):
    before, after = rows("Repair", seed)
    assert before["intercept"] < -1.3
    assert before["slope"] < 0.6
    assert (after["intercept"], after["slope"]) == pytest.approx((0, 1), abs=0.3)
    assert after["auc"] == before["auc"]
    assert after["net_benefit"] > before["net_benefit"]


@EVERY_SEED
def test_stretching_gains_idi_while_the_brier_score_worsens(seed):
    truth, stretched = rows("IDI", seed)
    _, further = rows("IDI", seed, 3)
    assert further["idi"] > stretched["idi"] > 0.09
    assert further["brier"] > stretched["brier"] > truth["brier"]
    assert stretched["auc"] == truth["auc"]


@EVERY_SEED
def test_most_of_what_consensus_gains_goes_at_the_same_number_flagged(seed):
    alone, together, matched = rows("Consensus", seed)
    assert matched["flagged"] == together["flagged"] < 0.8 * alone["flagged"]
    assert together["ppv"] > alone["ppv"] + 0.04
    assert together["marker"] < alone["marker"] - 2
    for metric in ("ppv", "marker"):
        assert abs(together[metric] - matched[metric]) < abs(together[metric] - alone[metric]) / 4


@pytest.mark.parametrize("key", LESSONS)
def test_every_position_fits_the_one_chart_and_has_its_words(key):
    lesson = LESSONS[key]
    exhibits = lesson.exhibits()
    assert lesson.answer in lesson.guesses
    assert lesson.slider.start in exhibits
    assert len({(*exhibit.panels, *exhibit.numbers) for exhibit in exhibits.values()}) == 1
    assert all(exhibit.reading and "nan" not in exhibit.reading for exhibit in exhibits.values())


@pytest.mark.parametrize(
    ("text", "position"), [("-0.25", -0.25), ("2", 2), ("0.3", 1.5), ("9", 1.5), ("nan", 1.5), (None, 1.5)]
)
def test_a_link_names_a_position_or_gets_the_start(text, position):
    assert LESSONS["Shift"].slider.read(text) == position
