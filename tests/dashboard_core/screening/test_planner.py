import numpy as np
import pandas as pd
import pytest

from dashboard_core import InputError, evaluate, screen
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.screening.answer import plan_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.planning import planner_for, side_by_side
from dashboard_core.screening.population import Population
from dashboard_core.stats.screening import Recruitment
from dashboard_core.stats.trial_size import Endpoint
from tests.cohorts import cohort_from

TRIAL = {"records": 200_000, "target": 400, "uptake": 0.25, "invite_cost": 2, "test_cost": 40}
# The worked case takes the records to be just like the held-out people.
TRIAL |= {"drift": 0, "uptake_doubt": 0}


@pytest.fixture(scope="module")
def worked():
    cells = [16, 114, 16, 1641]
    frame = pd.DataFrame({"case": np.repeat([1, 0, 1, 0], cells), "old": np.repeat([0.3, 0.3, 0.01, 0.01], cells)})
    return evaluate(cohort_from(frame), "case", ["old"])


def test_the_worked_plan_flags_a_risk_equal_to_the_threshold(worked):
    plan = screen(worked, "old", threshold=0.3, **TRIAL).iloc[0]
    assert plan[["invitations", "tests", "cost", "flagged_records"]].tolist() == [13_000, 3250, 156_000, 14_550]
    assert plan["invitations_in_order"] == 13_000
    assert plan["cost_at_random"] == 89_350 * 12
    assert plan["cost_lower"] < plan["cost"] < plan["cost_upper"]
    assert plan["saving_lower"] < plan["saving"] < plan["saving_upper"]


def test_the_sentence_ties_the_chance_to_the_flagged_records(worked):
    said = plan_in_words(planner_for(worked, "old", **TRIAL), 0.3)
    assert "the 14,550 or so records flagged at a threshold of 30%" in said
    assert "expect 13,000 invitations, 3,250 tests and a cost of 156,000" in said
    assert said.endswith("before those records run out is 68%.")


def test_with_no_threshold_likely_enough_everyone_is_invited(worked):
    assert screen(worked, "old", **TRIAL)["threshold"].item() == 0
    assert plan_in_words(planner_for(worked, "old", **TRIAL)).startswith("No threshold improves")
    assert screen(worked, "old", **TRIAL, chance=0.6)["threshold"].item() == 0.3


def test_a_target_out_of_reach_is_said_first(worked):
    planner = planner_for(worked, "old", **{**TRIAL, "records": 20_000})
    assert "out of reach" in planner.plan()["note"].item()
    for threshold in (None, 0.3):
        assert plan_in_words(planner, threshold).startswith("The target of 400 is out of reach")
    assert "flags too few" in plan_in_words(planner, 0.3)


def test_a_threshold_that_flags_no_one_has_no_plan(worked):
    plan = screen(worked, "old", threshold=0.31, **TRIAL).iloc[0]
    assert plan[["ppv", "invitations", "cost"]].isna().all()
    assert plan["chance_of_target"] == 0
    assert "No held-out person" in plan["note"]


def test_repeats_are_not_more_people(worked):
    once = Results.of(worked, worked.task()).held_out("old")
    repeated = EventRisks("old", once.rows, once.repeats * 5)
    pd.testing.assert_frame_equal(*(Planner(Population(held), Recruitment(**TRIAL)).curve for held in (once, repeated)))


def test_moving_the_threshold_sorts_no_risks(binary_study, monkeypatch):
    planner = planner_for(binary_study, "consensus", **TRIAL)
    planner.plan()
    monkeypatch.setattr("dashboard_core.evaluation.risks.Ranking", lambda *_: pytest.fail("sorted again"))
    assert planner.plan(0.2)["flagged_records"].item() > planner.plan(0.4)["flagged_records"].item()


def test_the_fates_of_a_thousand_records(worked):
    fates = planner_for(worked, "old", **TRIAL, eligible=0.9).fates(0.3).set_index("fate")
    assert fates["people"].sum() == 1000
    assert fates["expected"].sum() == pytest.approx(1000)
    assert fates.loc["True case, enrolled", "expected"] == pytest.approx(900 * 0.25 * 16 / 1787)


def test_the_three_designs(worked):
    designs = planner_for(worked, "old", **TRIAL, participant_cost=100).designs(0.3, Endpoint(effect=0.28))
    assert designs["participants"].tolist() == [402, 26_438, 3268]
    assert designs["tests"].tolist() == [3267, 0, 3268]
    assert designs["cost"].tolist() == [13_065 * 2 + 3267 * 40 + 40_200, 26_438 * 108, 3268 * 148]
    assert designs["enough_records"].tolist() == [True, False, True]


def test_grades_need_a_class(graded_study):
    with pytest.raises(InputError, match="Moderate or worse"):
        screen(graded_study, "logistic", **TRIAL)
    results = Results.of(graded_study, graded_study.task(), class_name="Severe")
    plans = side_by_side(results, Recruitment(**TRIAL)).set_index("model")
    assert plans.loc["lasso", "cost"] == screen(graded_study, "lasso", class_name="Severe", **TRIAL)["cost"].item()
