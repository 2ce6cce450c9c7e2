"""Studies of risks that a test makes up, so that no training is needed."""

import numpy as np
import pandas as pd
from scipy.special import expit

from dashboard_core import simple_spec
from dashboard_core.outcomes.given import given_risks
from dashboard_core.outcomes.targets import make_target
from dashboard_core.outcomes.task import Split, Task
from dashboard_core.study.study import Fit, Predictions, Study
from tests.cohorts import cohort_from


def study_of(event, **risks):
    cohort = cohort_from(pd.DataFrame({"event": np.asarray(event, dtype=int), **risks}))
    spec = simple_spec("event", algorithms=(), risks=list(risks))
    target, rows, (key,) = make_target(cohort, spec.outcomes[0]), np.arange(len(cohort)), spec.task_keys
    task = Task(key, target, (), rows, "given", (Split(rows[:0], rows),))
    fits = [
        Fit(key, name, (Predictions(rows, target.labels, *given_risks(cohort, name, target.classes)),))
        for name in risks
    ]
    return Study(cohort, spec, (task,), tuple(fits))


def true_odds(size=2_000, seed=0):
    """Events, and the log odds that they were drawn from."""
    random = np.random.default_rng(seed)
    odds = random.normal(-1, 1.3, size)
    return random.random(size) < expit(odds), odds


def line(table, **wanted):
    """The one row with these values."""
    (index,) = table.index[(table[list(wanted)] == pd.Series(wanted)).all(axis=1)]
    return table.loc[index]
