"""Weighted and repeated rows beside R's survey package, through the tables. `reference/design.R` made the answers.

Estimates agree to 1e-6, and standard errors within 5%.
"""

import json
import math
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtri

from dashboard_core import read_cohort, run_study, screen, simple_spec, table
from dashboard_core.stats.estimate import Z_95
from tests.dashboard_core.tables.given import line

FOLDER = Path(__file__).parent / "reference"
ANSWERS = json.loads((FOLDER / "design.json").read_text())
DESIGNS = {
    "weighted": {"weights": "weight", "independent_rows": True},
    "repeated": {"id_column": "person"},
    "weighted_and_repeated": {"weights": "weight", "id_column": "person"},
}


@pytest.fixture(scope="module", params=DESIGNS)
def design(request):
    return request.param


@pytest.fixture(scope="module")
def study(design):
    spec = simple_spec("event", algorithms=(), risks=["sound", "tied"], **DESIGNS[design])
    return run_study(
        read_cohort(FOLDER / "design.csv"), spec.changed(outcomes=[spec.outcomes[0].changed(marker="marker")])
    )


def agree(value, lower, upper, expected):
    assert value == pytest.approx(expected[0], abs=1e-6)
    assert (upper - lower) / 2 / Z_95 == pytest.approx(expected[1], rel=0.05)


@pytest.mark.parametrize("name", ["performance", "comparison", "classification"])
def test_metrics(study, design, name):
    found = table(study, name, **({"thresholds": 0.3} if name == "classification" else {}))
    for metric, expected in ANSWERS[design][name].items():
        agree(*line(found, model="tied", metric=metric)[["estimate", "lower", "upper"]], expected)


def test_decisions(study, design):
    expected = ANSWERS[design]
    benefit = line(table(study, "net_benefit", thresholds=0.3), model="tied")["net_benefit"]
    assert benefit == pytest.approx(expected["net_benefit"][0], abs=1e-6)
    site = line(table(study, "subgroups", by="site", thresholds=0.3), model="tied", group="a", metric="net_benefit")
    agree(*site[["estimate", "lower", "upper"]], expected["net_benefit_in_site_a"])
    gain = table(study, "net_benefit_difference", thresholds=0.3).iloc[0]
    agree(*gain[["difference", "lower", "upper"]], expected["net_benefit_difference"])
    flagged = line(table(study, "consensus", thresholds=0.3), model="tied")
    agree(*flagged.filter(like="mean_marker"), expected["marker_of_the_flagged"])
    agree(*flagged.filter(like="ppv"), expected["classification"]["ppv"])
    assert flagged["flagged"] == (study.cohort.frame["tied"] >= 0.3).sum()


def test_a_trial_plan(study, design):
    plan = screen(study, "tied", threshold=0.3, records=10_000, target=300, uptake=0.5, invite_cost=1, test_cost=9)
    ppv = ANSWERS[design]["classification"]["ppv"]
    agree(*plan.iloc[0].filter(like="ppv"), ppv)
    assert plan["invitations"].item() == math.ceil(300 / 0.5 / ppv[0])


def test_table_one(study, design):
    expected, options = ANSWERS[design]["table_one"], {"columns": ["marker", "site"], "tests": True}
    means, medians = (
        table(study, "table_one", average=each, **options).query("group == 'Overall'") for each in ("mean", "median")
    )
    marker, sites = line(means, variable="marker"), means.query("variable == 'site'")
    np.testing.assert_allclose(
        marker[["mean", "sd", "median"]].tolist(), [expected[key] for key in ("mean", "sd", "median")]
    )
    np.testing.assert_allclose(sites["percent"], expected["percent"])
    assert sites["count"].sum() == len(study.cohort)
    assert sites["p_value"].iloc[0] == pytest.approx(expected["category_test"], rel=1e-6)
    for found, test in ((marker, "mean_test"), (line(medians, variable="marker"), "rank_test")):
        assert ndtri(found["p_value"] / 2) == pytest.approx(ndtri(expected[test] / 2), rel=0.02)


def test_odds_ratios(design, pool):
    spec = simple_spec("event", predictors=["marker", "sound"], validation="cv", **DESIGNS[design])
    spec = spec.changed(candidates=[{"algorithm": "logistic", "recipe": {"curvature": "none"}}])
    found = table(run_study(read_cohort(FOLDER / "design.csv"), spec, pool=pool), "odds_ratios")
    for name, expected in ANSWERS[design]["log_odds_ratios"].items():
        agree(*np.log(line(found, predictor=name)[["odds_ratio", "lower", "upper"]].tolist()), expected)
