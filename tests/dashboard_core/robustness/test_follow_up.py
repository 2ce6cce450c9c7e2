"""Time to an event in another cohort, in groups and in rebuilds, on simulated people."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core import (
    InputError,
    leave_sites_out,
    open_study,
    rebuild,
    recalibrate,
    run_study,
    save_study,
    simple_spec,
    table,
    validate,
)
from dashboard_core.scoring.matching.answers import UnmatchedError
from dashboard_core.spec import Matching
from dashboard_core.tables.sample_size import sample_size, sample_size_line
from tests.cohorts import cohort_from, followed_frame, incidence

COLUMNS = ["age", "smoker", "site", "followed", "status"]
OTHERS = followed_frame(3000, seed=7)[COLUMNS]
CODES = {"censored": 0, "relapse": 1, "death": 2}
CODED = OTHERS.assign(status=OTHERS["status"].map(CODES))


def measures(study, model="cox"):
    return table(study, "performance").query("model == @model").set_index("metric")["estimate"]


def trained(frame, pool, **follow_up):
    options = {"event": "1", "competing": ["2"], "horizon": 5, "predictors": ("age", "smoker"), "algorithms": ["cox"]}
    frame = frame.assign(status=frame["status"].map(CODES))
    return run_study(cohort_from(frame), simple_spec("status", **options | follow_up, validation="holdout"), pool=pool)


def asked(study, frame, matching=None):
    with pytest.raises(UnmatchedError) as raised:
        validate(study, frame, matching=matching)
    (question,) = raised.value.questions
    return question


def answer(question, label):
    return next(each.change for each in question.choices if each.label == label)


def censored_at(people, end):
    status = people["status"].mask(people["followed"] > end, "censored")
    return people.assign(followed=people["followed"].clip(upper=end), status=status)


def dated(frame):
    entered = pd.Timestamp("2001-01-13") + pd.to_timedelta(np.arange(len(frame)) % 700, "D")
    left = entered + pd.to_timedelta((frame["followed"].clip(upper=20) * 365.25).round(), "D")
    return frame.assign(entered=entered.strftime("%Y-%m-%d"), left=left.dt.strftime("%Y-%m-%d")).drop(
        columns="followed"
    )


@pytest.fixture(scope="module")
def external(cox_study):
    return validate(cox_study, OTHERS)


@pytest.fixture(scope="module")
def coded_study(pool):
    return trained(followed_frame(), pool, time="followed", time_unit="years")


def test_a_second_file_is_judged_on_its_own_follow_up(external, tmp_path):
    save_study(external, tmp_path / "external.study")
    found = measures(open_study(tmp_path / "external.study"))
    assert found["observed_share"] == pytest.approx(incidence(OTHERS), abs=1e-9)
    assert found["observed_expected"] == pytest.approx(1, abs=0.08)
    mix = table(external, "case_mix").set_index("variable")["new"]
    assert mix.filter(like="Outcome").item() == f"{incidence(OTHERS):.1%}"
    assert mix["age"].startswith(f"{OTHERS['age'].mean():.1f}")


def test_recalibration_allows_for_censoring(cox_study):
    """Everything happens sooner, and many leave early."""
    sooner = OTHERS.assign(followed=OTHERS["followed"] / 1.8)
    people = censored_at(sooner, np.random.default_rng(0).uniform(0, 7, len(sooner)))
    adapted = recalibrate(validate(cox_study, people), "cox", name="new")
    assert measures(adapted)["observed_expected"] > 1.25
    assert measures(adapted, "new")["mean_risk"] == pytest.approx(incidence(people), abs=0.015)


@pytest.mark.parametrize(("unit", "factor"), [("days", 365.25), ("months", 12)])
def test_another_unit_is_asked_about_and_converts_exactly(cox_study, unit, factor):
    stopped = censored_at(OTHERS, 5)
    theirs = stopped.assign(followed=(stopped["followed"] * factor).round(6))
    question = asked(cox_study, theirs)
    assert question.choices[0].label == f"Convert {unit} to years" and not question.choices[0].is_suggested
    found = measures(validate(cox_study, theirs, matching=question.choices[0].change))
    assert found["observed_share"] == pytest.approx(incidence(OTHERS), abs=1e-9)


def test_a_time_under_another_name_is_asked_about_unless_that_names_the_unit(cox_study, external):
    def renamed(header):
        return OTHERS.rename(columns={"followed": header}), Matching.of_headers({"followed": header})

    assert asked(cox_study, *renamed("fu")).choices[0].label == "It is in years"
    assert answer(asked(cox_study, *renamed("fu_months")), "Convert months to years")
    frame, matching = renamed("fu_years")
    assert measures(validate(cox_study, frame, matching=matching)).equals(measures(external))


@pytest.mark.parametrize(
    ("header", "codes", "label"),
    [
        ("status", [0, 2, 1], '"0" is censored, "1" is a competing event and "2" is the event'),
        ("status", [1, 0, 2], '"0" is the event, "1" is censored and "2" is a competing event'),
        ("ended", [0, 1, 2], '"0" is censored, "1" is the event and "2" is a competing event'),
    ],
)
def test_status_codes_in_doubt_are_asked_about(coded_study, header, codes, label):
    theirs = CODED.assign(status=np.array(codes)[CODED["status"]]).rename(columns={"status": header})
    matching = Matching.of_headers({"status": header})
    matching = matching.plus(answer(asked(coded_study, theirs, matching), label))
    found = measures(validate(coded_study, theirs, matching=matching))
    assert found["observed_share"] == pytest.approx(incidence(OTHERS), abs=1e-9)


def test_the_studys_own_codes_pass_but_not_two_of_the_three(coded_study):
    assert not validate(coded_study, CODED).tasks[0].warnings
    theirs = CODED.assign(status=1 + (CODED["status"] == 1))
    change = answer(asked(coded_study, theirs), '"1" is censored and "2" is the event')
    assert "competing event" in validate(coded_study, theirs, matching=change).tasks[0].warnings[0]


def test_censoring_that_goes_with_risk_in_the_second_file_is_a_warning(cox_study):
    leaving = np.random.default_rng(0).exponential(np.where(OTHERS["smoker"] == "Yes", 3, 99))
    (task,) = validate(cox_study, censored_at(OTHERS, leaving)).tasks
    assert 'censoring goes with "smoker"' in task.warnings[0]


def test_a_new_status_is_asked_about_with_what_the_studys_mean(cox_study):
    question = asked(cox_study, OTHERS.replace({"status": {"censored": "alive"}}))
    assert '"death" is a competing event' in question.message


def test_a_horizon_that_follow_up_stops_short_of_is_not_validated(cox_study, pool):
    short = censored_at(OTHERS, 4)
    with pytest.raises(InputError, match="0 people in this file reached the horizon"):
        validate(cox_study, short)
    both = trained(followed_frame(), pool, time="followed", horizon=[2, 5])
    (task,) = validate(both, short.assign(status=short["status"].map(CODES))).tasks
    assert task.target.follow_up.horizon == 2 and task.warnings[0].startswith("Not validated: status = 1 by 5")


def test_a_study_of_dates_takes_dates_or_a_length_of_time(pool):
    study = trained(dated(followed_frame()), pool, start="entered", time="left", time_unit="years")
    with_dates = measures(validate(study, dated(CODED)))
    assert with_dates["observed_share"] == pytest.approx(incidence(OTHERS), abs=2e-3)
    theirs = CODED.rename(columns={"followed": "years"})
    assert "ready made" in asked(study, theirs).message
    with_years = validate(study, theirs, matching=Matching.of_headers({"years from entered to left": "years"}))
    assert measures(with_years)["observed_share"] == pytest.approx(incidence(OTHERS), abs=1e-9)


def test_each_group_has_its_own_censoring(cox_study, pool):
    """Site A stops early, and B all but stops at 4 years."""
    end = (
        OTHERS["site"]
        .map({"A": 3, "B": 4, "C": 99, "D": 99})
        .mask(OTHERS.index % 100 == 0, 99)
        .mask(OTHERS["site"] == "A", 3)
    )
    people = censored_at(OTHERS, end)
    study = validate(cox_study, people)
    groups = table(study, "subgroups", by="site", metrics=["observed_share"]).set_index("group")
    for site in "BCD":
        assert groups["estimate"][site] == pytest.approx(incidence(people[people["site"] == site]), abs=1e-9)
    assert np.isnan(groups["estimate"]["A"]) and "none of these people" in groups["note"]["A"]
    assert groups["note"]["B"].startswith("Unreliable") and not groups["note"]["C"]
    assert set(table(study, "subgroup_calibration", by="site")["group"]) == {"C", "D"}
    sites = table(leave_sites_out(study, "site", pool=pool), "sites", metrics=["auc"])
    assert sites.loc[sites["pooled"], "site"].tolist() == ["C", "D"]


def test_a_sound_cox_model_stays_sound_across_sites_and_rebuilds(cox_study, pool):
    study = rebuild(leave_sites_out(cox_study, "site", pool=pool), rebuilds=20, pool=pool)
    pooled = table(study, "sites").query("part == 'pooled'").set_index("metric")["estimate"]
    assert pooled["observed_expected"] == pytest.approx(1, abs=0.03)
    optimism = table(study, "optimism").set_index("metric")
    assert optimism["corrected"].to_numpy() == pytest.approx(optimism["held_out"].to_numpy(), rel=0.06)
    assert table(study, "instability")["n"].item() == 1500


def test_a_study_is_held_to_the_criteria_for_time_to_event(cox_study):
    people, line = followed_frame(1500), sample_size_line(cox_study.cohort, cox_study.spec, cox_study.tasks[0])
    years, events = people["followed"].clip(upper=5), (people["status"] == "relapse") & (people["followed"] <= 5)
    terms = len(cox_study.fits[0].model.terms)
    needed = sample_size(terms, auc=0.75, rate=events.sum() / years.sum(), follow_up=years.mean(), horizon=5)
    assert f"ask for {needed['n'].iloc[-1]:,} people" in line and "1,500 train the model, which is enough" in line
