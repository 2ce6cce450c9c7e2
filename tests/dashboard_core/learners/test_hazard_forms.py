"""The forms that algorithms take for time to an event. `stats/reference/cox.R` made R's answers."""

import numpy as np
import pytest

from dashboard_core.learners import learner
from dashboard_core.learners.base import Training
from dashboard_core.outcomes.observed import Observed
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.sampling import Sampling
from tests.dashboard_core.stats.test_cox import ANSWERS, ROWS, X


def fitted(name, x, time, cause, horizon, weight=None, **settings):
    follow_up, form = FollowUp(time, cause, horizon), learner(name).form(has_follow_up=True)
    observed = Observed(1 * follow_up.event, 2, allow_for_censoring(Sampling.of(len(x), weight), follow_up))
    training = Training(x, observed, np.arange(x.shape[1]), tuple(map(str, range(x.shape[1]))), 0)
    defaults = {key: each.default for key, each in form.all_hyperparameters.items()}
    return form, form.fit(training, defaults | settings).parameters


@pytest.mark.parametrize("name", ANSWERS["penalised"])
def test_penalised_estimates_agree_with_glmnet(name):
    time, cause, weight = (ROWS[column].to_numpy() for column in ("exact", "cause", "weight"))
    _, parameters = fitted(name, X, time, cause, 10, weight, penalty=0.04)
    np.testing.assert_allclose(parameters["coefficients"][:, 0], ANSWERS["penalised"][name], atol=1e-5)


@pytest.mark.parametrize(
    ("name", "settings"),
    [("cox", {}), ("ridge", {"penalty": 1e-4}), ("random_forest", {"trees": 30}), ("boosting", {"rounds": 40})],
)
def test_risks_are_the_true_cumulative_incidence_with_half_censored(name, settings):
    random, groups = np.random.default_rng(0), np.array([[0.0], [1.0]])
    x = groups.repeat(3_000, axis=0)
    event, competing = 0.1 + 0.15 * x[:, 0], 0.05 + 0.25 * x[:, 0]
    ends = random.exponential(1 / np.array([np.full(len(x), 0.25), event, competing]))
    form, parameters = fitted(name, x, ends.min(axis=0), ends.argmin(axis=0), 4, **settings)
    truth = event / (event + competing) * -np.expm1(-4 * (event + competing))
    assert form.predict(parameters, groups)[:, 1] == pytest.approx(truth[[0, -1]], abs=0.025)


@pytest.mark.parametrize("name", ["lasso", "ridge"])
def test_more_terms_than_people_still_finds_the_one_that_matters(name):
    random = np.random.default_rng(1)
    x = random.normal(size=(80, 200))
    _, parameters = fitted(name, x, random.exponential(np.exp(-1.5 * x[:, 7])), np.ones(80, int), 2, penalty=0.1)
    assert parameters["coefficients"].argmax() == 7


@pytest.mark.parametrize("name", ["cox", "lasso", "random_forest", "boosting"])
def test_one_competing_event_and_an_outlier_leave_risks_finite(name):
    x, cause = X.copy(), np.where(ROWS["cause"] == 1, 1, 0)
    x[0], cause[ROWS["time"].idxmin()] = 40, 2
    form, parameters = fitted(name, x, ROWS["time"].to_numpy(float), cause, 10, trees=20, rounds=20)
    risks = form.predict(parameters, np.vstack([x, -100 * x[:1]]))[:, 1]
    assert ((risks > 0) & (risks < 1)).all()
    assert 0.35 < risks.mean() < 0.65
