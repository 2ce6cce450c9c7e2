"""One person's interval against R's glm, survfit and riskRegression."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core.learners import learner
from dashboard_core.learners.base import Training
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.task import Target
from dashboard_core.scoring.uncertainty import risk_interval
from dashboard_core.stats.follow_up import FollowUp

REFERENCE = Path(__file__).parents[1] / "stats" / "reference"
HORIZON = 8


# riskRegression has a sandwich variance, and allows for the shape of each baseline as well as its height.
@pytest.mark.parametrize(("kind", "tolerance"), [("logistic", 1e-5), ("cox", 1e-5), ("competing", 0.025)])
def test_the_interval_is_that_of_r(kind, tolerance):
    rows, answers = pd.read_csv(REFERENCE / "cox.csv"), json.loads((REFERENCE / "risk_intervals.json").read_text())
    cause = rows["cause"].replace({} if kind == "competing" else {2: 0}).to_numpy()
    follow_up = None if kind == "logistic" else FollowUp(rows["exact"].to_numpy(), cause, HORIZON)
    algorithm, event = ("cox", follow_up.event) if follow_up else ("logistic", cause == 1)
    target = Target(("No", "Yes"), event.astype(int), follow_up=follow_up)
    training = Training(rows[["a", "b", "d"]].to_numpy(), target.everyone, np.arange(3), ("a", "b", "d"), 0)
    model = Model(algorithm, target.classes, {}, learner(algorithm).fit(training, {}).parameters, None, np.arange(3))
    found = [risk_interval(model, person) for person in pd.DataFrame(answers["people"]).to_numpy()]
    assert np.array(found) == pytest.approx(np.array(answers[kind]), abs=tolerance)
