"""Whether a larger set helps, in a simulated cohort where the truth is known."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import brier_score_loss, roc_auc_score

from dashboard_core import run_study, simple_spec, table
from tests.cohorts import cohort_from

SETS = {"Padded": ["a", "b", "noise"], "Basic": ["a"], "Full": ["a", "b"], "Poor": ["noise", "more_noise"]}


@pytest.fixture(scope="module")
def study(pool):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(1_500, 4)), columns=["a", "b", "noise", "more_noise"])
    frame["y"] = (random.random(1_500) < expit(frame["a"] + frame["b"] - 1)).astype(int)
    spec = simple_spec("y", algorithms=["logistic"], validation="holdout")
    sets = [{"name": name, "columns": columns} for name, columns in SETS.items()]
    return run_study(cohort_from(frame), spec.changed(predictor_sets=sets), pool=pool)


def test_each_set_is_judged_against_the_largest_within_it(study):
    found = table(study, "verdict").query("topic == 'predictors'").set_index("predictor_set")
    assert found["headline"].to_dict() == {
        "Padded": 'Too close to say whether "Padded" improves on "Full"',
        "Full": '"Full" improves on "Basic"',
        "Poor": '"Poor" does worse than "Basic" here',
    }
    assert "does not rule out a gain" in found.at["Padded", "detail"]


def test_the_differences_are_those_of_the_held_out_risks(study):
    def measures(name):
        held = table(study, "predictions", predictor_set=name)
        event, flagged = held["observed"], held["risk"] >= 0.075
        benefit = (flagged * (event - (1 - event) * 0.075 / 0.925)).mean()
        return np.array([roc_auc_score(event, held["risk"]), brier_score_loss(event, held["risk"]), benefit])

    found = table(study, "added_value", predictor_set="Full", thresholds=0.075)
    assert found["estimate"].tolist() == pytest.approx(measures("Full") - measures("Basic"), abs=1e-7)
    assert (found["lower"] < found["estimate"]).all()
