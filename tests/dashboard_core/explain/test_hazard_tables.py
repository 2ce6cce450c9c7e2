"""Tables that look inside models of time to an event, beside statsmodels."""

from dataclasses import replace

import numpy as np
import pytest
from statsmodels.duration.hazard_regression import PHReg

from dashboard_core import chart, run_study, simple_spec, table, validate
from dashboard_core.learners.model import Adjustment
from dashboard_core.sharing.models import shareable
from dashboard_core.study.model_file import model_file_bytes, open_models
from tests.cohorts import FOLLOW_UP, cohort_from, followed_frame
from tests.dashboard_core.tables.given import line

FRAME = followed_frame(900, seed=3).dropna().reset_index(drop=True)
OF_HAZARDS = ["cox", "lasso", "random_forest", "boosting"]


def trained(frame, pool, predictors=("age", "smoker", "noise"), algorithms=("cox",)):
    spec = simple_spec(
        "status", predictors=predictors, algorithms=algorithms, validation="holdout", effort="quick", **FOLLOW_UP
    )
    straight = [each.changed(recipe={"curvature": "none"}) for each in spec.candidates]
    return run_study(cohort_from(frame), spec.changed(candidates=straight), pool=pool)


@pytest.fixture(scope="module")
def study(pool):
    return trained(FRAME, pool, algorithms=[*OF_HAZARDS, "logistic"])


def by_statsmodels(study, status, more=""):
    rows = FRAME.iloc[study.task().model_rows]
    ended = (rows["status"] == status) & (rows["followed"] <= 5)
    return PHReg.from_formula(f"followed ~ smoker + age + noise{more}", rows, status=ended, ties="efron").fit()


@pytest.mark.parametrize(("cause", "status"), [("Event", "relapse"), ("Competing event", "death")])
def test_hazard_ratios_are_in_the_predictors_own_units(study, cause, status):
    found, expected = table(study, "hazard_ratios", models="cox"), by_statsmodels(study, status)
    for place, name in enumerate(["smoker", "age", "noise"]):
        row = line(found, cause=cause, predictor=name)
        limits = np.exp([expected.params[place], *expected.conf_int()[place]])
        assert row[["hazard_ratio", "lower", "upper"]].tolist() == pytest.approx(limits, rel=1e-4)


def test_odds_ratios_are_kept_for_the_models_of_odds(study):
    assert set(table(study, "odds_ratios")["model"]) == {"logistic"}
    assert "Competing event" in str(chart(study, "hazard_ratios").layout.yaxis.ticktext)


def test_linearity_is_judged_on_the_log_hazard(study):
    expected = by_statsmodels(study, "relapse", " + I(age * np.log(age))")
    found = line(table(study, "box_tidwell"), predictor="age")
    assert [found.coefficient, found.p_value] == pytest.approx([expected.params[-1], expected.pvalues[-1]], rel=1e-4)


def test_an_effect_that_wears_off_is_named_here_and_in_another_cohort(study, pool):
    frame = FRAME.assign(followed=FRAME["followed"].mask(FRAME["smoker"] == "Yes", FRAME["followed"] ** 2 / 2))
    assert line(table(study, "proportional_hazards"), cause="Event", predictor="smoker").finding == "No sign of change"
    for each in (trained(frame, pool), validate(study, frame.to_csv(index=False).encode())):
        found = table(each, "proportional_hazards").query("cause == 'Event'").set_index("predictor")["finding"]
        assert found[["All together", "smoker"]].tolist() == ["Some effects change with time", "Effect fades with time"]


def test_a_level_with_no_event_is_held_finite_and_the_method_says_so(pool):
    spared = (FRAME["status"] != "relapse") & (FRAME.index % 8 == 0)
    study = trained(FRAME.assign(spared=1 * spared), pool, ["age", "spared"])
    assert "weak ridge penalty" in study.fits[0].model.method
    found = table(study, "hazard_ratios").query("cause == 'Event'").set_index("predictor")
    assert 0 < found.at["spared", "hazard_ratio"] < 1
    assert found["lower"].isna().tolist() == [False, True]
    assert table(study, "proportional_hazards").query("cause == 'Event'")["predictor"].tolist() == [
        "All together",
        "age",
    ]


@pytest.mark.parametrize("name", OF_HAZARDS)
def test_curves_rise_from_nothing_to_the_risk_at_the_horizon(study, name):
    shared = open_models(model_file_bytes(shareable(study)))
    model, people = next(each.model for each in shared.models if each.name == name), FRAME.iloc[:50]
    assert "competing event" in model.method
    recalibrated = replace(model, adjustments=(Adjustment("Recalibration", 0.8 * np.eye(2), np.array([0, 0.5])),))
    for each in (model, recalibrated):
        times, risks = each.risks_over_time(people)
        assert times[[0, -1]].tolist() == [0, 5]
        assert not risks[:, 0].any()
        assert (np.diff(risks) > 0).all()
        assert risks[:, -1] == pytest.approx(each.predict(people)[:, 1])
    ends = [trace.y[-1] for trace in chart(study, "risks_over_time", model=name).data]
    risks = study.fit(study.task(), name).held_out[0].probabilities[:, 1]
    assert ends == pytest.approx(np.percentile(risks, [95, 75, 50, 25, 5]), abs=0.02)


def test_every_measure_of_importance_puts_age_first(study):
    found = table(study, "importance")
    assert set(found["method"]) == {"permutation", "coefficient", "gain", "shap"}
    assert set(found.groupby(["model", "method"]).first()["predictor"]) == {"age"}


def test_a_model_of_the_horizon_alone_says_that_it_was_weighted(study):
    assert "inverse probability" in study.fit(study.task(), "logistic").model.method
