import numpy as np
import pandas as pd
import pytest

from dashboard_core import InputError, StudySpec, answer, check, findings_of, plan_study, simple_spec
from tests.cohorts import cohort_from, simulated_frame, visits_frame

ROWS = 600
RANDOM = np.random.default_rng(1)


def frame(**columns):
    return simulated_frame(ROWS).drop(columns=["marker", "grade"]).assign(**columns)


EVENT = frame()["event"].to_numpy()
FIRST_40 = np.arange(ROWS) < 40


def questions(cohort, spec):
    return [(each.check, each.column) for each in findings_of(cohort, spec) if each.severity == "question"]


def settled(cohort, spec, *answers):
    """The planned task, after a trip through the design file."""
    for column, choice in answers:
        spec = answer(cohort, spec, column, choice)
    return plan_study(cohort, StudySpec.from_toml(spec.to_toml())).task()


def test_a_clean_cohort_raises_nothing_but_its_identifier():
    found = check(cohort_from(frame()), simple_spec("event"))
    assert found[["check", "column", "severity"]].to_numpy().tolist() == [["left_out", "person", "note"]]


def test_a_code_in_the_marker_stops_training_until_it_is_answered():
    marker = simulated_frame(ROWS)["marker"].to_numpy()
    cohort = cohort_from(frame(marker=np.where(FIRST_40, -99, marker)).drop(columns="event"))
    spec = simple_spec("marker", below=45)
    with pytest.raises(InputError, match=r'"marker" has -99 in 40 rows.*--answer marker missing'):
        plan_study(cohort, spec)
    task = settled(cohort, spec, ("marker", "missing"))
    assert (task.rows.size, task.class_counts()[1]) == (ROWS - 40, (marker[40:] < 45).sum())
    assert any("In answer to a check" in note for note in task.notes)
    assert settled(cohort, spec, ("marker", "real")).class_counts()[1] == 40 + (marker[40:] < 45).sum()
    assert [each.column for each in findings_of(cohort)] == ["marker"]


def test_a_code_is_found_behind_a_formula_and_not_in_a_column_that_is_unused():
    cohort = cohort_from(frame(age=lambda rows: rows["age"].mask(FIRST_40, 999)))
    assert not questions(cohort, simple_spec("event", predictors=["bmi"]))
    spec = simple_spec("event", predictors=["decades"], formulas={"decades": "age / 10"})
    study = plan_study(cohort, answer(cohort, spec, "age", "missing"))
    assert study.cohort.frame["decades"].isna().tolist() == FIRST_40.tolist()


@pytest.mark.parametrize("word", ["Unknown", "Lost to follow-up", "Moved away"])
@pytest.mark.parametrize("event", ["Yes", None])
def test_an_unknown_outcome_is_not_taken_for_no_event(word, event):
    cohort = cohort_from(frame(event=np.where(FIRST_40, word, np.where(EVENT, "Yes", "No"))))
    spec = simple_spec("event", event=event)
    assert questions(cohort, spec) == [("unknown_outcome", "event")]
    assert settled(cohort, spec, ("event", "missing")).class_counts().tolist() == np.bincount(EVENT[40:]).tolist()
    assert settled(cohort, spec, ("event", "real")).rows.size == ROWS


def test_an_unfilled_form_is_asked_about_and_its_status_is_no_predictor():
    rows = frame(event=EVENT * ~FIRST_40, visit_complete=np.where(FIRST_40, 0, 2), course_complete=EVENT[::-1])
    cohort, spec = cohort_from(rows.rename(columns={"event": "event___1"})), simple_spec("event___1")
    assert questions(cohort, spec) == [("unfilled_form", "visit_complete")]
    assert settled(cohort, spec, ("visit_complete", "drop")).rows.tolist() == list(range(40, ROWS))
    kept = settled(cohort, spec, ("visit_complete", "no-event"))
    assert {"visit_complete", "course_complete"} & set(kept.predictors) == {"course_complete"}


def test_numbers_that_may_be_codes_are_asked_about_and_amounts_are_not():
    numbers = RANDOM.integers(1, 8, ROWS)
    cohort, spec = cohort_from(frame(wardType=numbers, days_in_hospital=numbers[::-1])), simple_spec("event")
    assert questions(cohort, spec) == [("codes", "wardType")]
    assert plan_study(cohort, answer(cohort, spec, "wardType", "codes")).cohort.column("wardType").kind == "category"
    assert "wardType" in settled(cohort, spec, ("wardType", "amounts")).predictors
    named = simple_spec("event", predictors=["age", "wardType"])
    assert settled(cohort, named, ("wardType", "leave-out")).predictors == ("age",)


def test_unequal_follow_up_and_later_columns_are_asked_about():
    months = np.where(EVENT, RANDOM.uniform(1, 40, ROWS), RANDOM.uniform(10, 90, ROWS)).round(1)
    died = EVENT * (RANDOM.random(ROWS) < 0.6) | (RANDOM.random(ROWS) < 0.1)
    cohort, spec = cohort_from(frame(rtime=months, died=died, father_died=died[::-1])), simple_spec("event")
    assert questions(cohort, spec) == [("follow_up", "rtime"), ("too_late", "died")]
    task = settled(cohort, spec, ("rtime", "whenever"), ("died", "too-late"))
    assert {"rtime", "died", "father_died"} & set(task.predictors) == {"father_died"}
    assert any("not risks by any stated time" in each for each in task.warnings)
    assert questions(cohort, answer(cohort, spec, "rtime", "not-follow-up"))[0] == ("too_late", "rtime")
    assert questions(cohort, simple_spec("event", predictors=["age"])) == [("follow_up", "rtime")]


def test_follow_up_that_is_complete_for_everyone_raises_no_question():
    cohort = cohort_from(frame(followup_days=np.where(EVENT, RANDOM.integers(1, 365, ROWS), 365)))
    assert not questions(cohort, simple_spec("event", predictors=["age"]))


def test_an_answer_about_timing_is_for_one_outcome():
    died = EVENT * (RANDOM.random(ROWS) < 0.6) | (RANDOM.random(ROWS) < 0.1)
    cohort = cohort_from(frame(died=died, other=EVENT))
    spec = answer(cohort, simple_spec("event", predictors=["age", "died"]), "died", "in-time")
    assert not questions(cohort, spec)
    assert questions(cohort, spec.changed(outcomes=[{"name": "other", "column": "other"}])) == [("too_late", "died")]


def test_a_predictor_that_is_mostly_missing_is_asked_about():
    cohort, spec = cohort_from(frame(rare=np.where(FIRST_40, RANDOM.normal(size=ROWS), np.nan))), simple_spec("event")
    assert questions(cohort, spec) == [("mostly_missing", "rare")]
    assert any("93%" in each for each in settled(cohort, spec, ("rare", "keep")).warnings)


def test_weights_are_never_a_predictor_unasked():
    cohort = cohort_from(frame(survey_weight=RANDOM.uniform(1e3, 9e3, ROWS), weight=RANDOM.normal(75, 9, ROWS)))
    spec = simple_spec("event")
    assert questions(cohort, spec) == [("weights", "survey_weight")]
    for choice, is_weighted in (("weights", True), ("unweighted", False)):
        task = settled(cohort, spec, ("survey_weight", choice))
        assert ("survey_weight" not in task.predictors, "weight" in task.predictors) == (True, True)
        assert task.target.everyone.sampling.is_weighted == is_weighted
    assert not questions(cohort, simple_spec("event", predictors=["age"]))


def test_a_record_number_is_told_from_a_measurement_by_content():
    numbers = np.sort(RANDOM.choice(9_000, ROWS, replace=False))[np.argsort(np.argsort(EVENT, kind="stable"))]
    cohort = cohort_from(frame(a=numbers, income=RANDOM.choice(10**7, ROWS, replace=False)))
    assert {"a", "income"} & set(plan_study(cohort, simple_spec("event")).task().predictors) == {"income"}


def test_a_column_derived_from_the_outcome_is_refused():
    cohort, formulas = cohort_from(frame()), {"half": "event / 2", "mix": "half + 3 * noise"}
    assert "mix" not in plan_study(cohort, simple_spec("event", formulas=formulas)).task().predictors
    with pytest.raises(InputError, match='"mix", but it is worked out from the outcome'):
        plan_study(cohort, simple_spec("event", predictors=["age", "mix"], formulas=formulas))


def test_what_an_outcome_is_made_from_is_asked_about():
    spec = simple_spec("heavy", predictors=["age", "smoker"], formulas={"heavy": "bmi + age / 10 > 33"})
    assert questions(cohort_from(frame()), spec) == [("too_late", "age")]


def test_a_wrong_answer_names_the_right_ones():
    cohort = cohort_from(frame(ward_id=RANDOM.integers(1, 8, ROWS)))
    with pytest.raises(InputError, match="Choose from codes, amounts, leave-out"):
        answer(cohort, simple_spec("event"), "ward_id", "missing")


def test_far_too_few_people_is_a_warning():
    wide = pd.DataFrame(RANDOM.normal(size=(ROWS, 60)).round(2)).add_prefix("x").assign(event=EVENT)
    found = check(cohort_from(wide), simple_spec("event"))
    assert found[["check", "severity"]].to_numpy().tolist() == [["sample_size", "warning"]]


@pytest.mark.parametrize("third", [-1, 2, 9])
def test_a_third_value_in_a_0_or_1_outcome_is_asked_about(third):
    cohort, spec = cohort_from(frame(event=np.where(FIRST_40, third, EVENT))), simple_spec("event", event="1")
    assert len(questions(cohort, spec)) == 1
    assert settled(cohort, spec, ("event", "missing")).rows.size == ROWS - 40


@pytest.mark.parametrize("name", ["days_observed", "time_at_risk", "lenfol", "duration", "surv_t", "FU.months"])
def test_follow_up_goes_by_many_names(name):
    cohort = cohort_from(frame(**{name: RANDOM.uniform(1, np.where(EVENT, 40, 90)).round(1)}))
    assert questions(cohort, simple_spec("event")) == [("follow_up", name)]


def test_a_risk_that_is_worked_out_from_the_outcome_is_refused():
    with pytest.raises(InputError, match="worked out from the outcome"):
        plan_study(cohort_from(frame()), simple_spec("event", risks=["z"], formulas={"z": "logistic(event + noise)"}))


@pytest.mark.parametrize("first", [1001, 4_821_937])
def test_people_are_found_by_a_number_with_any_name(first):
    rows = visits_frame().assign(record_no=first + np.arange(360) // 6 * (1 if first < 10_000 else 317))
    study = plan_study(cohort_from(rows.rename(columns={"record_no": "xq"})), simple_spec("infected"))
    assert (study.spec.validation.id_column, "xq" in study.task().predictors) == ("xq", False)


def test_an_outcome_made_from_follow_up_is_asked_about_while_it_counts_those_who_left_early():
    cohort = cohort_from(frame(dtime=RANDOM.uniform(1, 100, ROWS).round(1)))
    assert questions(cohort, simple_spec("dtime", below=60, predictors=["age"])) == [("censoring", "dtime")]
    spec = simple_spec("early", predictors=["age"], formulas={"early": "event = 1 and dtime <= 60"})
    assert questions(cohort, spec) == [("censoring", "dtime")]
    assert "biases the risks" in settled(cohort, spec, ("dtime", "anyway")).warnings[0]
    left = [{"column": "event", "value": 0}, {"column": "dtime", "operator": "<", "value": 60}]
    assert not questions(cohort, spec.changed(prepare=[*spec.prepare, {"drop": left}]))


def test_a_composite_outcome_is_still_asked_about_follow_up():
    cohort = cohort_from(frame(death=FIRST_40 * 1, rtime=RANDOM.uniform(1, np.where(EVENT, 40, 90)).round(1)))
    spec = simple_spec("either", predictors=["age"], formulas={"either": "event = 1 or death = 1"})
    assert questions(cohort, spec) == [("follow_up", "rtime")]
