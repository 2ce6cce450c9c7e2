from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from dashboard_core import InputError, evaluate, simple_spec, table
from dashboard_core.tables.sample_size import parameter_count, sample_size_line
from dashboard_core.training.plan import plan_study
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame


@pytest.fixture(scope="module")
def frame():
    frame = simulated_frame()
    frame["risk"] = 1 / (1 + np.exp(-(frame["age"] - 65) / 10))
    frame["ward"] = np.where((frame["event"] == 0) & (frame.index < 60), "Well", frame["site"])
    return frame


@pytest.fixture(scope="module")
def study(frame):
    return evaluate(cohort_from(frame), "event", ["risk"])


def test_each_group_is_judged_on_its_own_rows(study, frame):
    found = table(study, "subgroups", by="region", thresholds=0.3).set_index(["group", "metric"])
    for group, rows in frame.groupby(frame["region"].fillna("Missing")):
        flagged = rows[rows["risk"] >= 0.3]
        benefit = (flagged["event"].sum() - (1 - flagged["event"]).sum() * 0.3 / 0.7) / len(rows)
        assert found.loc[(group, "auc"), "estimate"] == pytest.approx(roc_auc_score(rows["event"], rows["risk"]))
        assert found.loc[(group, "auc"), ["n", "events"]].tolist() == [len(rows), rows["event"].sum()]
        lower, estimate, upper = found.loc[(group, "net_benefit"), ["lower", "estimate", "upper"]]
        assert lower < estimate == pytest.approx(benefit) and benefit < upper


def test_numbers_are_banded(study, frame):
    quartiles = table(study, "subgroups", by="bmi", metrics=["auc"])
    assert len(quartiles) == 5 and quartiles["group"].iloc[-1] == "Missing" and quartiles["n"].sum() == len(frame)
    chosen = table(study, "subgroups", by="age", bands=[60], metrics=["auc"])
    assert chosen["n"].tolist() == [(frame["age"] < 60).sum(), (frame["age"] >= 60).sum()]


def test_a_group_with_no_events_disturbs_nothing_else(study, frame):
    found = table(study, "subgroups", by="ward", thresholds=0.3)
    well = found[found["group"] == "Well"].set_index("metric").loc[["auc", "calibration_slope", "observed_expected"]]
    assert well["estimate"].isna().all() and well["note"].str.startswith("Not estimable").all()
    assert found.query("group == 'Well' and metric == 'net_benefit'")["lower"].isna().item()
    without = evaluate(cohort_from(frame[frame["ward"] != "Well"]), "event", ["risk"])
    pd.testing.assert_frame_equal(
        found[found["group"] != "Well"], table(without, "subgroups", by="ward", thresholds=0.3)
    )
    assert set(table(study, "subgroup_calibration", by="ward")["group"]) == set("ABCD")


def test_repeats_are_not_more_people(cv_study):
    assert table(cv_study, "subgroups", by="smoker", models=["logistic"], metrics=["auc"])["n"].sum() == 600


def test_a_column_must_be_named(study):
    with pytest.raises(InputError, match="--by"):
        table(study, "subgroups")


def test_parameters_count_dummies_and_curvature(cohort):
    spec = simple_spec("event", predictors=PREDICTORS, validation="holdout")
    (task,) = plan_study(cohort, spec).tasks
    # Three numbers with a spline each, one dummy for smoking and two for the region.
    assert parameter_count(cohort, spec, task) == 9
    assert parameter_count(cohort, simple_spec("event", algorithms=["boosting"]), task) == 6
    assert "390 train the model, so expect some overfitting" in sample_size_line(cohort, spec, task)
    assert "1 parameter," in sample_size_line(cohort, spec, replace(task, predictors=("smoker",)))
