"""From a status and a time to a study, and what its tables say of those who were censored."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from dashboard_core import InputError, answer, chart, check, evaluate, run_study, simple_spec, table
from dashboard_core.spec import StudySpec
from dashboard_core.training.plan import plan_study
from tests.cohorts import FOLLOW_UP, PREDICTORS, cohort_from, followed_frame

FRAME = followed_frame().drop(columns=["event", "grade"])
FRAME = FRAME.assign(risk=(1 / (1 + np.exp((FRAME["marker"] - 47) / 8))).round(4)).drop(columns="marker")
EARLY = (FRAME["status"] == "censored") & (FRAME["followed"] < 5)
EVENT = (FRAME["status"] == "relapse") & (FRAME["followed"] <= 5)
DATED = FRAME.assign(entered=pd.Timestamp("2010-01-01") + pd.to_timedelta(FRAME.index * 3, "D"))
DATED = DATED.assign(left=DATED["entered"] + pd.to_timedelta((DATED.pop("followed") * 365.25).round(), "D"))


def planned(frame=FRAME, **changes):
    return plan_study(cohort_from(frame), simple_spec("status", **{**FOLLOW_UP, **changes}))


@pytest.fixture(scope="module")
def judged():
    return evaluate(cohort_from(FRAME), "status", ["risk"], **FOLLOW_UP)


@pytest.mark.parametrize(
    ("frame", "changes", "cause"),
    [
        (FRAME.assign(followed=FRAME["followed"].mask(FRAME.index == 4, -1)), {}, "negative in 1 row, .* row 5"),
        (DATED, {"time": "entered", "start": "left"}, '"entered" is before "left"'),
        (DATED, {"time": "left"}, "date on which follow-up starts"),
        (FRAME, {"competing": []}, 'also has "censored", "death"'),
        (FRAME.query("status != 'censored'"), {"competing": []}, 'also has "death"'),
        (FRAME, {"censored": ["death"]}, "two meanings"),
        (FRAME, {"horizon": 90}, "0 people reached the horizon, 90 years.* beyond 2\\d years"),
        (FRAME, {"horizon": 0.001}, "Choose a larger cohort or a later horizon"),
        (FRAME, {"predictors": ["age", "followed"]}, '"followed", but it defines the outcome'),
    ],
)
def test_a_refusal_names_its_cause(frame, changes, cause):
    with pytest.raises(InputError, match=cause):
        planned(frame, **changes)


def test_a_1_is_not_taken_for_the_event_in_a_column_that_marks_censoring():
    frame = FRAME.assign(CNSR=1 * (FRAME["status"] != "relapse"))
    with pytest.raises(InputError, match="which of them is the event"):
        plan_study(cohort_from(frame), simple_spec("CNSR", time="followed", horizon=5))


def test_two_dates_give_the_outcome_of_the_time_between_them():
    target = planned(DATED, time="left", start="entered").task().target
    assert target.follow_up.time == pytest.approx(FRAME["followed"], abs=0.002)
    assert target.classes[1] == "relapse by 5 years"


def test_the_time_the_status_and_whatever_goes_with_their_making_are_never_predictors():
    formulas = {"months": "followed * 12", "days": "months * 30"}
    task = planned(formulas=formulas, time="months", horizon=60, time_unit="months").task()
    assert set(task.predictors) == {*PREDICTORS, "site", "risk"}


def test_cox_is_the_default_and_the_reference_and_each_horizon_is_an_outcome():
    spec = simple_spec("status", **{**FOLLOW_UP, "horizon": [1, 5]})
    assert [each.name for each in spec.outcomes] == ["status = relapse by 1 year", "status = relapse by 5 years"]
    assert (spec.reference_model, "logistic" in spec.model_names) == ("cox", False)
    assert StudySpec.from_toml(spec.to_toml()) == spec == StudySpec(outcomes=spec.outcomes)
    assert simple_spec("status", **FOLLOW_UP, protocol="preterm").reference == "cox"


def test_the_question_on_unequal_follow_up_leads_to_a_time_to_event():
    cohort = cohort_from(FRAME.rename(columns={"followed": "follow_up_years"}).replace("death", "censored"))
    spec = simple_spec("status", event="relapse", predictors=["age", "follow_up_years"])
    assert "--time follow_up_years --horizon X" in check(cohort, spec)["message"][0]
    study = plan_study(cohort, answer(cohort, spec, "follow_up_years", "time-to-event"))
    assert (study.task().key.outcome, study.task().predictors) == ("status = relapse by 5 years", ("age",))
    assert study.spec.reference_model == "cox"


def test_unequal_follow_up_is_found_between_two_dates():
    frame = DATED.rename(columns={"left": "last_seen"}).assign(born=pd.Timestamp("1950-01-01"))
    cohort, spec = cohort_from(frame.replace("death", "censored")), simple_spec("status", event="relapse")
    assert "--time last_seen --start entered --horizon X" in check(cohort, spec)["message"][0]
    (outcome,) = answer(cohort, spec, "last_seen", "time-to-event").outcomes
    assert (outcome.start, outcome.horizon, outcome.time_unit) == ("entered", 5, "years")


@pytest.mark.parametrize(("leaves_with", "severity"), [("risk", "warning"), ("noise", "note"), (None, "note")])
def test_censoring_is_checked_against_the_predictors(leaves_with, severity):
    frame = FRAME
    if leaves_with:
        leaving = np.random.default_rng(0).exponential(np.where(FRAME[leaves_with].rank() > 400, 3, 60)).round(2)
        stayed = leaving > FRAME["followed"]
        frame = FRAME.assign(
            followed=FRAME["followed"].where(stayed, leaving), status=FRAME["status"].where(stayed, "censored")
        )
    found = check(cohort_from(frame), simple_spec("status", predictors=["risk", "noise", "site"], **FOLLOW_UP))
    (line,) = found.query("check == 'informative_censoring'").itertuples()
    assert line.severity == severity
    assert (f'goes with "{leaves_with}"' if leaves_with else "No predictor was found") in line.message


def test_a_horizon_that_few_reach_is_warned_of():
    frame = FRAME.assign(status=FRAME["status"].mask(FRAME.index % 6 > 0, "censored"))
    warned = [
        " ".join(planned(frame, horizon=horizon, algorithms=(), risks=["risk"]).task().warnings) for horizon in (5, 15)
    ]
    assert ["each of them stands for" in text for text in warned] == [False, True]


def test_no_table_counts_someone_censored_early_as_free_of_the_event(judged):
    without = (~EARLY & ~EVENT).sum()
    risks = table(judged, "predictions")
    assert risks["observed"].isna().tolist() == EARLY.tolist()
    assert risks["time"].tolist() == FRAME["followed"].tolist()
    assert risks["status"].value_counts()["competing"] == (FRAME["status"] == "death").sum()
    counts = table(judged, "classification", thresholds=0.4).iloc[0]
    assert counts["false_positives"] + counts["true_negatives"] == without
    assert (counts["flagged"], counts["censored"]) == ((FRAME["risk"] >= 0.4).sum(), EARLY.sum())
    assert table(judged, "consensus", thresholds=0.4)["share_flagged"][0] == pytest.approx(counts["flagged"] / 600)
    assert table(judged, "risk_spread")["n"].tolist() == [EVENT.sum(), without]
    assert table(judged, "flow").iloc[-1][["events", "censored"]].tolist() == [EVENT.sum(), EARLY.sum()]
    ages = table(judged, "table_one", columns=["age"]).query("variable == 'age'").set_index("group")
    assert ages["count"][["Event-free at 5 years", "Competing event first"]].sum() == without
    assert ages["mean"][["Overall", "Censored before 5 years"]].tolist() == pytest.approx(
        [FRAME["age"].mean(), FRAME["age"][EARLY].mean()]
    )


def test_table_one_compares_only_those_whose_outcome_is_known(judged):
    ages = table(judged, "table_one", columns=["age"], tests=True).query("variable == 'age'")
    known = ages[~ages["group"].str.contains("Overall|Censored")]
    pairs = combinations(zip(known["mean"], known["sd"], strict=True), 2)
    gaps = [abs(one - other) / np.sqrt((spread**2 + others**2) / 2) for (one, spread), (other, others) in pairs]
    assert len(gaps) == 3 and ages["smd"].tolist() == pytest.approx([np.mean(gaps)] * 5)


def test_the_curves_over_time_end_at_the_figures_for_the_horizon(judged):
    measured = table(judged, "performance").set_index("metric")["estimate"]
    assert table(judged, "auc_over_time")["auc"].iloc[-1] == pytest.approx(measured["auc"])
    curve = table(judged, "cumulative_incidence").query("time == 5 and group == 'The event'").iloc[0]
    assert curve["observed"] == pytest.approx(measured["observed_share"])
    assert curve["at_risk"] == (FRAME["followed"] >= 5).sum()
    groups = table(judged, "risk_groups_over_time").query("time == 5")
    assert groups["observed"].is_monotonic_increasing
    assert groups["censored"].sum() == EARLY.sum()
    assert groups["mean_risk"].mean() == pytest.approx(FRAME["risk"].mean(), abs=0.005)
    assert all(chart(judged, name).data for name in ("cumulative_incidence", "risk_groups_over_time", "auc_over_time"))


def test_training_estimates_censoring_from_its_own_rows(pool):
    """Logistic regression learns from the censoring weights, which the test rows' times must not move."""
    frame = FRAME.assign(part=np.where(FRAME.index % 3, "train", "test"))
    moved = frame.assign(followed=frame["followed"].mask(EARLY & (frame["part"] == "test"), 0.01))
    spec = simple_spec("status", predictors=["age", "bmi"], algorithms=["logistic"], split_column="part", **FOLLOW_UP)
    first, second = (table(run_study(cohort_from(each), spec, pool=pool), "predictions") for each in (frame, moved))
    assert first["risk"].tolist() == second["risk"].tolist()
    assert first["censoring_weight"].tolist() != second["censoring_weight"].tolist()
