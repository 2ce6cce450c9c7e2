"""Cox regression beside R's survival package, on simulated rows with many ties. `reference/cox.R` made the answers."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core.stats.cox import PartialLikelihood, RiskSets, fit_cox, proportional_hazards
from dashboard_core.stats.incidence import baseline_hazard, cumulative_incidence, spans, steps_to
from dashboard_core.stats.sampling import Sampling

FOLDER = Path(__file__).parent / "reference"
ANSWERS = json.loads((FOLDER / "cox.json").read_text())
ROWS = pd.read_csv(FOLDER / "cox.csv")
X = ROWS[["a", "b", "c", "d"]].to_numpy()
SAMPLINGS = {
    "plain": Sampling.of(len(ROWS)),
    "weighted": Sampling.of(len(ROWS), ROWS["weight"].to_numpy(), ROWS["person"].to_numpy()),
}


def fitted(design):
    return fit_cox(X, RiskSets(ROWS["time"].to_numpy(), ROWS["cause"].to_numpy() == 1, SAMPLINGS[design]))


@pytest.mark.parametrize("design", SAMPLINGS)
def test_estimates_agree_with_coxph(design):
    found, expected, people = fitted(design), ANSWERS[design], SAMPLINGS[design].people
    np.testing.assert_allclose(found.coefficients, expected["coefficients"], atol=1e-8)
    assert found.likelihood.log_likelihood == pytest.approx(expected["log_likelihood"], abs=1e-7)
    hazard = found.likelihood.cumulative_hazard(np.array([0, 3, 10]))
    np.testing.assert_allclose(hazard, expected["cumulative_hazard"], atol=1e-8)
    # As in the survey package, a sandwich has one person fewer in its divisor.
    correction = 1 if design == "plain" else people / (people - 1)
    np.testing.assert_allclose(found.covariance / correction, expected["covariance"], atol=1e-9)


def test_the_check_of_proportional_hazards_agrees_with_cox_zph():
    tests = proportional_hazards(fitted("plain"), [np.array(terms) for terms in ([0], [1, 2], [3], [0, 1, 2, 3])])
    found = [(each.chi_square, each.degrees_of_freedom, each.p_value) for each in tests]
    np.testing.assert_allclose(found, ANSWERS["proportional_hazards"], atol=1e-6)
    assert proportional_hazards(fitted("plain"), [np.array([2])])[0].fades


def test_the_check_keeps_its_level_with_weights_and_repeated_people():
    random, p_values = np.random.default_rng(0), []
    for _ in range(200):
        x = random.normal(size=(200, 2))
        time, person = random.exponential(np.exp(-x[:, 0] / 2)), np.arange(200).repeat(3)
        sampling = Sampling.of(600, random.uniform(0.2, 3, 200)[person], person)
        model = fit_cox(x[person], RiskSets(time[person], time[person] < 1.5, sampling))
        p_values.append(proportional_hazards(model, [np.array([0])])[0].p_value)
    assert 0.02 <= np.mean(np.array(p_values) < 0.05) <= 0.09


def test_cumulative_incidence_agrees_with_the_multi_state_model():
    time, cause = ROWS["exact"].to_numpy(), (ROWS["cause"] * (ROWS["exact"] <= 10)).to_numpy()
    models = [fit_cox(X, RiskSets(time, cause == each, SAMPLINGS["plain"])) for each in (1, 2)]
    coefficients = np.column_stack([each.coefficients for each in models])
    np.testing.assert_allclose(coefficients, ANSWERS["cause_specific"], atol=1e-8)
    exact = np.column_stack([each.likelihood.cumulative_hazard(np.append(0, np.sort(time))) for each in models])
    np.testing.assert_allclose(cumulative_incidence(X[:8] @ coefficients, exact)[:, -1], ANSWERS["incidence"][1])
    coarse = np.column_stack(
        [baseline_hazard(each.likelihood, spans(each.likelihood.risk_sets, 10)) for each in models]
    )
    risks = cumulative_incidence(X[:8] @ coefficients, coarse)
    np.testing.assert_allclose(risks[:, -1], ANSWERS["incidence"][1], atol=0.002)
    np.testing.assert_allclose(risks[:, 10], ANSWERS["incidence"][0], atol=0.02)


@pytest.mark.parametrize("seed", range(20))
def test_no_span_of_the_baseline_has_the_events_of_fewer_than_five_people(seed):
    random = np.random.default_rng(seed)
    person = random.integers(40, size=120)
    time, event = random.exponential(4, 40)[person], random.random(40)[person] < 0.7
    event &= time <= 10
    likelihood = PartialLikelihood(RiskSets(time, event, Sampling.of(120, person=person)), random.normal(size=120))
    baseline = baseline_hazard(likelihood, spans(likelihood.risk_sets, 10))
    assert baseline[-1] == pytest.approx(likelihood.cumulative_hazard(np.array([10]))[0])
    bends = steps_to(10)[1:-1][np.abs(np.diff(baseline, 2)) > 1e-12]
    people = pd.Series(person[event]).groupby(np.searchsorted(bends, time[event])).nunique()
    assert len(people) == bends.size + 1 > 1
    assert people.min() >= 5
