"""The tables beside R's answers and published figures, on real cohorts."""

import json

import numpy as np
import pytest

from dashboard_core import read_cohort, run_study, simple_spec, table
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.loess import loess
from tests.dashboard_core.tables.given import line

LIMITS = ["estimate", "lower", "upper"]


def judged(path, pool, outcome, risks, **rule):
    return run_study(read_cohort(path), simple_spec(outcome, algorithms=(), risks=risks, **rule), pool=pool)


def agree(ours, theirs, within=1e-6):
    np.testing.assert_allclose(np.array(ours, dtype=float), theirs, atol=within, rtol=0)


def test_vitamin_d_risks(shared, pool):
    answers = json.loads((shared / "reference/nhanes_risks.json").read_text())
    study = judged(shared / "reference/nhanes_risks.csv", pool, "vitamin_d_nmol_l", ["simple", "augmented"], below=50)
    for model in ("simple", "augmented"):
        answer, frame = answers[model], study.cohort.frame
        found = table(study, "performance", models=model).set_index("metric")
        for metric in ("auc", "calibration_intercept", "calibration_slope"):
            agree(found.loc[metric, LIMITS], answer[metric])
        for metric in ("observed_expected", "brier", "log_loss", "ici"):
            agree(found.at[metric, "estimate"], answer[metric])
        at, observed = np.array([list(point.values()) for point in answer["loess"]]).T
        agree(loess(HeldOut.of(frame["vitamin_d_nmol_l"].to_numpy() < 50, frame[model].to_numpy()), at), observed)
        at, benefit = np.array([list(point.values()) for point in answer["net_benefit"]]).T
        agree(table(study, "net_benefit", thresholds=at).query("model == @model")["net_benefit"], benefit)
    paired = table(study, "comparison").set_index("metric")
    agree(paired.loc["auc_difference", LIMITS], answers["comparison"]["auc_difference"])
    assert paired.at["auc_difference", "p_value"] == pytest.approx(answers["comparison"]["p_value"], rel=1e-6, abs=0)
    agree(paired.at["idi", "estimate"], answers["comparison"]["idi"])
    rule = line(table(study, "consensus", thresholds=0.3), model="consensus")
    agree(rule[["flagged", "mean_marker", "ppv"]], [370, 51.808108, 0.543243], 5e-7)


def test_adnex(shared, pool):
    study = judged(shared / "cohorts/adnex_validation.csv", pool, "Outcome1", ["pmalwo"])
    found = table(study, "performance").set_index("metric")["estimate"]
    metrics = ["auc", "observed_expected", "calibration_intercept", "calibration_slope", "brier"]
    agree(found[metrics], [0.911385, 1.228075, 0.809578, 0.933824, 0.132565], 5e-7)
    agree(table(study, "classification", thresholds=0.1)["estimate"][:2], [0.953917, 0.643478], 5e-7)
    agree(table(study, "net_benefit", thresholds=0.1)["net_benefit"][0], 0.442704, 5e-7)


def test_subarachnoid_haemorrhage(shared, pool):
    study = judged(shared / "cohorts/asah.csv", pool, "outcome", ["s100b", "ndka"], event="Poor")
    agree(line(table(study, "performance"), model="s100b", metric="auc")[LIMITS], [0.7314, 0.6301, 0.8326], 5e-5)
    agree(line(table(study, "comparison"), metric="auc_difference")["p_value"], 0.1643, 5e-5)
