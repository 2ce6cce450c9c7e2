import re
from itertools import product

import numpy as np
import pytest
from bs4 import BeautifulSoup
from sklearn.metrics import brier_score_loss, roc_auc_score

from dashboard_core.charts.lessons import plots_html, scoreboard_html
from dashboard_core.lessons.people import distort, draw_people
from dashboard_core.lessons.playground import Pretend, Setting, play
from dashboard_core.lessons.views import CALIBRATION


@pytest.mark.parametrize(("prevalence", "aucs"), [(0.05, [0.9, 0.7]), (0.4, [0.6, 0.8])])
def test_true_risks_have_the_auc_asked_for_and_are_calibrated(prevalence, aucs):
    people = draw_people(100_000, prevalence, seed=3)
    for auc, risk in zip(aucs, people.true_risks(aucs), strict=True):
        assert roc_auc_score(people.event, risk) == pytest.approx(auc, abs=0.01)
        for fifth in np.array_split(np.argsort(risk), 5):
            assert people.event[fifth].mean() == pytest.approx(risk[fifth].mean(), abs=0.01)


def test_the_scoreboard_agrees_with_a_count_by_other_means():
    people = draw_people(2000, 0.2, seed=1)
    risk = distort(people.true_risk(0.85), 0.2, shift=2)
    flagged = risk >= 0.3
    benefit = (np.sum(flagged & people.event) - np.sum(flagged & ~people.event) * 3 / 7) / 2000
    first_model = BeautifulSoup(scoreboard_html(play(Setting())), "html.parser").select("tr:nth-child(2) td")
    expected = [roc_auc_score(people.event, risk), brier_score_loss(people.event, risk), benefit]
    assert {f"{value:.3f}".replace("-", "−") for value in expected} | {f"{flagged.sum():,}"} <= {
        cell.text for cell in first_model
    }


def test_the_true_calibration_curve_undoes_the_shift():
    marks = play(Setting((Pretend(0.8, shift=1),))).panels[CALIBRATION]
    (truth,) = (mark for mark in marks if mark.shape == "truth")
    np.testing.assert_allclose(truth.y, truth.x / (truth.x + np.e * (1 - truth.x)), atol=1e-3)


@pytest.mark.parametrize("seed", range(1, 6))
def test_it_opens_where_the_higher_auc_makes_the_worse_decisions(seed):
    assert "Model A has the higher AUC, yet at a threshold of 30% Model B" in play(Setting(seed=seed)).reading


def test_identical_models_have_no_winner():
    reading = play(Setting((Pretend(0.8), Pretend(0.8)), threshold=0.075)).reading
    assert "the AUCs are equal, and at a threshold of 7.5% their net benefits are level" in reading


@pytest.mark.parametrize("spoilt", [Pretend(0.8, slope=2), Pretend(0.8, shift=0.3), Pretend(0.8, slope=0.6)])
def test_the_spoilt_model_loses_and_a_sample_that_favours_it_is_called_chance(spoilt):
    flukes = 0
    for seed in range(1, 9):
        exhibit = play(Setting((Pretend(0.8), spoilt), people=200, seed=seed))
        honest, other = (round(each["net_benefit"], 3) for each in exhibit.numbers.values())
        assert "the AUCs are equal, yet at a threshold of 30% Model A has the higher net benefit" in exhibit.reading
        assert ("By chance, this sample gives Model B the higher net benefit" in exhibit.reading) == (other > honest)
        flukes += other > honest
    assert flukes


def test_the_long_run_is_what_a_large_sample_gives():
    people = draw_people(200_000, 0.3, seed=4)
    for auc, shift, slope, threshold in product((0.5, 0.85), (-1, 0.7), (0, 2), (0.1, 0.45)):
        flagged = distort(people.true_risk(auc), 0.3, shift, slope) >= threshold
        benefit = np.mean(flagged * np.where(people.event, 1, -threshold / (1 - threshold)))
        expected = {"auc": auc if slope else 0.5, "net_benefit": benefit}
        assert Pretend(auc, shift, slope).long_run(0.3, threshold) == pytest.approx(expected, abs=0.004)


def test_no_events_and_slope_zero_explain_themselves():
    empty = next(seed for seed in range(1, 50) if not draw_people(50, 0.01, seed).event.any())
    assert "No one in this sample has the outcome" in play(Setting(prevalence=0.01, people=50, seed=empty)).notes[0]
    assert "everyone has the same risk" in play(Setting((Pretend(0.8, slope=0),))).notes[0]


@pytest.mark.filterwarnings("error")
def test_at_every_extreme_a_missing_number_has_a_note():
    extremes = product((0.5, 0.99), (-3, 3), (0, 0.1, 3), (0.01, 0.6), (50, 1000), (0.01, 0.8))
    for seed, (auc, shift, slope, prevalence, people, threshold) in enumerate(extremes):
        setting = Setting((Pretend(auc, shift, slope),), prevalence, people, threshold, seed)
        exhibit = play(setting)
        assert exhibit.notes or np.isfinite(list(exhibit.numbers["Model A"].values())).all(), setting
        assert not re.search(r"nan|inf", plots_html(exhibit)), setting
