"""Two published Cox models, from the raw files: McLernon and others (2023), and van Geloven and others (2022)."""

import numpy as np
import pytest

from dashboard_core import read_cohort, run_study, simple_spec, table, validate
from dashboard_core.spec import Matching

STRAIGHT_COX = [{"algorithm": "cox", "recipe": {"curvature": "none"}}]
DIGITS = {"observed_share": 6, "auc": 4, "brier": 4, "observed_expected": 3, "c_index": 4}


def assert_figures(study, *published, auc_error):
    found = table(study, "performance").set_index("metric")
    assert [round(found.at[metric, "estimate"], digits) for metric, digits in DIGITS.items()] == list(published)
    assert (found.at["auc", "upper"] - found.at["auc", "lower"]) / 3.92 == pytest.approx(auc_error, rel=0.02)


def test_rotterdam_to_gbsg(shared, pool):
    formulas = {"days": "if(death > recur, dtime, rtime)", "ended": "max(recur, death)", "log_nodes": "ln(1 + nodes)"}
    outcome = {"time": "days", "horizon": 1826.25, "formulas": formulas}
    spec = simple_spec("ended", **outcome, predictors=["size", "log_nodes", "grade"], validation="cv")
    study = run_study(
        read_cohort(shared / "cohorts" / "rotterdam.csv"), spec.changed(candidates=STRAIGHT_COX), pool=pool
    )
    ratios = table(study, "hazard_ratios")
    assert ratios["contrast"].tolist() == ["20-50 vs <=20", ">50 vs <=20", "per unit", "3 vs 2"]
    assert np.log(ratios["hazard_ratio"]).round(6).tolist() == [0.346759, 0.577501, 0.516377, 0.362356]
    as_in_rotterdam = [
        {"name": "size", "cuts": [20, 50], "labels": ["<=20", "20-50", ">50"], "cut_belongs": "below"},
        {"name": "grade", "formula": "max(grade, 2)"},
    ]
    columns = {
        "days": {"header": "rfstime", "accepted": True},
        "ended": {"header": "status", "levels": {"0": "0", "1": "1"}},
    }
    matching = Matching.checked(prepare=as_in_rotterdam, columns=columns)
    external = validate(study, shared / "cohorts" / "gbsg.csv", matching=matching)
    assert_figures(external, 0.508355, 0.6818, 0.2231, 1.014, 0.6518, auc_error=0.0280)


def test_recurrence_with_death_competing(shared, pool):
    outcome = {"event": "recurrence", "competing": ["death"], "time": "years", "horizon": 5}
    spec = simple_spec("status", **outcome, split_column="split").changed(candidates=STRAIGHT_COX)
    study = run_study(read_cohort(shared / "cohorts" / "breast_competing.csv"), spec, pool=pool)
    # The published C of 0.7097 is riskRegression's 0.70974, by the product limit. With exponential survival, as here,
    # it gives 0.70977: three of 97,433 pairs more.
    assert_figures(study, 0.103207, 0.7149, 0.0873, 0.806, 0.7098, auc_error=0.0271)
