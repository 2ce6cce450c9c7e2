"""Every statistic beside R's answer for the same simulated cohort. `reference/answers.R` made both."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core.stats import auc, calibration, consensus, groups, improvement, linearity, loess, net_benefit
from dashboard_core.stats.estimate import Z_95, holm, wilson
from dashboard_core.stats.thresholds import rank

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
    agree(auc.auc(EVENT, risk), answer["auc"][0])
    agree(limits(auc.delong(auc.placements(EVENT, risk))), answer["auc"])
    agree(limits(calibration.calibration_intercept(EVENT, risk)), answer["intercept"])
    agree(limits(calibration.calibration_slope(EVENT, risk)), answer["slope"])
    agree(limits(calibration.frozen_intercept_slope(EVENT, risk)), answer["frozen_slope"])
    agree(calibration.observed_expected(EVENT, risk).value, answer["observed_expected"])
    agree(limits(calibration.brier(EVENT, risk)), answer["brier"])
    agree(limits(calibration.binary_log_loss(EVENT, risk)), answer["log_loss"])
    agree(calibration.ici(EVENT, risk).value, answer["ici"])


@pytest.mark.parametrize("name", RISKS)
def test_loess_and_its_band(name):
    risk, answer = RISKS[name], R["models"][name]
    for span, fitted in answer["loess"].items():
        agree(loess.loess(risk, EVENT, GRID, float(span)), fitted)
    band = loess.loess_band(risk, EVENT, GRID)
    agree((band.upper - band.fitted) / Z_95, answer["loess_se"])


@pytest.mark.parametrize("name", RISKS)
def test_thresholds(name):
    ranking, answer = rank(EVENT, RISKS[name]), R["models"][name]
    agree(net_benefit.net_benefit(ranking.counts(GRID)), answer["net_benefit"])
    shares = ranking.counts(0.3).shares()
    for measure in ("sensitivity", "specificity", "ppv", "npv"):
        agree(np.ravel(wilson(*shares[measure])), answer[measure])


@pytest.mark.parametrize("name", R["against_sound"])
def test_paired_comparisons(name):
    risk, sound, answer = RISKS[name], RISKS["sound"], R["against_sound"][name]
    difference = auc.auc_difference(auc.placements(EVENT, risk), auc.placements(EVENT, sound))
    agree(limits(difference), answer["auc_difference"])
    assert difference.p_value == pytest.approx(answer["p_value"], rel=1e-6)
    idi = improvement.idi(EVENT, risk, sound)
    agree((idi.value, idi.se), (answer["idi"], answer["idi_se"]))
    assert idi.upper - idi.lower == pytest.approx(2 * Z_95 * answer["idi_se"], rel=0.08)
    agree(limits(improvement.brier_difference(EVENT, risk, sound)), answer["brier_difference"])
    counts = [rank(EVENT, each).counts(GRID) for each in (risk, sound, np.minimum(risk, sound))]
    agree(net_benefit.net_benefit_difference(*counts), answer["net_benefit_difference"])


@pytest.mark.parametrize("at_least", R["consensus"])
def test_consensus(at_least):
    ranking = rank(EVENT, consensus.consensus_score(list(RISKS.values()), int(at_least)))
    mean = consensus.mean_among_flagged(ranking, COHORT["marker"].to_numpy(), np.array([0.3]))
    agree(np.ravel(mean), R["consensus"][at_least])


def test_holm():
    agree(holm([0.01, 0.04, np.nan, 0.03, 0.5]), R["holm"])


def test_box_tidwell():
    term = linearity.box_tidwell(EVENT, COHORT["marker"].to_numpy())
    agree((term.value, term.se, term.p_value), R["box_tidwell"])


def test_tests_between_groups():
    def split(column, by):
        return [part.to_numpy() for _, part in COHORT[column].groupby(by)]

    agree(groups.mean_test(split("sound", COHORT["site"] == "a"))[1], R["welch_two"])
    agree(groups.mean_test(split("marker", COHORT["site"]))[1], R["welch_three"])
    agree(groups.rank_test(split("tied", COHORT["site"]))[1], R["kruskal"])
    agree(groups.category_test(pd.crosstab(EVENT, COHORT["site"]).to_numpy())[1], R["chi_squared"])
    agree(groups.category_test(np.array([[1, 8], [6, 3]]))[1], R["fisher"])
