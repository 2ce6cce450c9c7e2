"""Every statistic beside R's answer for the same simulated cohort. `reference/answers.R` made both."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core.stats import calibration, consensus, groups, linearity, loess, net_benefit
from dashboard_core.stats.estimate import Z_95, holm, wilson
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Ranking
from tests.dashboard_core.stats.measuring import compared, measured

FOLDER = Path(__file__).parent / "reference"
R = json.loads((FOLDER / "answers.json").read_text())
COHORT = pd.read_csv(FOLDER / "simulated.csv")
EVENT, GRID = COHORT["event"].to_numpy(dtype=bool), np.array(R["grid"])
RISKS = {name: COHORT[name].to_numpy() for name in R["models"]}


def agree(ours, theirs):
    np.testing.assert_allclose(ours, np.array(theirs, dtype=float), atol=1e-6, rtol=0)


def limits(estimate):
    return estimate.value, estimate.lower, estimate.upper


@pytest.mark.parametrize("name", RISKS)
def test_discrimination_and_calibration(name):
    risk, answer = RISKS[name], R["models"][name]
    agree(measured("auc", EVENT, risk).value, answer["auc"][0])
    agree(limits(measured("auc", EVENT, risk)), answer["auc"])
    agree(limits(measured("calibration_intercept", EVENT, risk)), answer["intercept"])
    agree(limits(measured("calibration_slope", EVENT, risk)), answer["slope"])
    agree(limits(calibration.frozen_intercept_slope(HeldOut.of(EVENT, risk)).estimate()), answer["frozen_slope"])
    agree(measured("observed_expected", EVENT, risk).value, answer["observed_expected"])
    agree(limits(measured("brier", EVENT, risk)), answer["brier"])
    agree(limits(measured("log_loss", EVENT, risk)), answer["log_loss"])
    agree(measured("ici", EVENT, risk).value, answer["ici"])


@pytest.mark.parametrize("name", RISKS)
def test_loess_and_its_band(name):
    risk, answer = RISKS[name], R["models"][name]
    for span, fitted in answer["loess"].items():
        agree(loess.loess(HeldOut.of(EVENT, risk), GRID, float(span)), fitted)
    band = loess.loess_band(HeldOut.of(EVENT, risk), GRID)
    agree((band.upper - band.fitted) / Z_95, answer["loess_se"])


@pytest.mark.parametrize("name", RISKS)
def test_thresholds(name):
    ranking, answer = Ranking(HeldOut.of(EVENT, RISKS[name])), R["models"][name]
    agree(net_benefit.net_benefit(ranking.counts(GRID)), answer["net_benefit"])
    counts = ranking.counts(0.3)
    for measure in ("sensitivity", "specificity", "ppv", "npv"):
        agree(np.ravel(wilson(*counts.effective(measure))), answer[measure])


@pytest.mark.parametrize("name", R["against_sound"])
def test_paired_comparisons(name):
    risk, sound, answer = RISKS[name], RISKS["sound"], R["against_sound"][name]
    difference = compared("auc_difference", EVENT, risk, sound)
    agree(limits(difference), answer["auc_difference"])
    assert difference.p_value == pytest.approx(answer["p_value"], rel=1e-6)
    idi = compared("idi", EVENT, risk, sound)
    agree((idi.value, idi.se), (answer["idi"], answer["idi_se"]))
    assert idi.upper - idi.lower == pytest.approx(2 * Z_95 * answer["idi_se"], rel=0.08)
    agree(limits(compared("brier_difference", EVENT, risk, sound)), answer["brier_difference"])
    gain, se = net_benefit.net_benefit_difference(HeldOut.of(EVENT, risk), HeldOut.of(EVENT, sound), GRID)
    agree([gain, gain - Z_95 * se, gain + Z_95 * se], answer["net_benefit_difference"])


@pytest.mark.parametrize("at_least", R["consensus"])
def test_consensus(at_least):
    ranking = Ranking(HeldOut.of(EVENT, consensus.consensus_score(list(RISKS.values()), int(at_least))))
    mean = consensus.mean_among_flagged(ranking, COHORT["marker"].to_numpy(), np.array([0.3]))
    agree(np.ravel(mean), R["consensus"][at_least])


def test_holm():
    agree(holm([0.01, 0.04, np.nan, 0.03, 0.5]), R["holm"])


def test_box_tidwell():
    term = linearity.box_tidwell(EVENT, COHORT["marker"].to_numpy(), Sampling.of(EVENT.size))
    agree((term.value, term.se, term.p_value), R["box_tidwell"])


def test_tests_between_groups():
    def split(column, by):
        return [part.to_numpy() for _, part in COHORT[column].groupby(by)]

    agree(groups.mean_test(split("sound", COHORT["site"] == "a"))[1], R["welch_two"])
    agree(groups.mean_test(split("marker", COHORT["site"]))[1], R["welch_three"])
    agree(groups.rank_test(split("tied", COHORT["site"]))[1], R["kruskal"])
    agree(groups.category_test(pd.crosstab(EVENT, COHORT["site"]).to_numpy())[1], R["chi_squared"])
    agree(groups.category_test(np.array([[1, 8], [6, 3]]))[1], R["fisher"])
