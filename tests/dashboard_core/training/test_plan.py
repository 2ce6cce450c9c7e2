import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from dashboard_core import InputError, simple_spec
from dashboard_core.checks.usable import left_out
from dashboard_core.outcomes.season import amplitude, day_of_year, peak_day
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.outcomes.targets import make_target
from dashboard_core.outcomes.task import Target
from dashboard_core.spec import Outcome
from dashboard_core.stats.sampling import Sampling
from dashboard_core.training.plan import plan_study
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame


def target_of(values, **rule):
    frame = pd.DataFrame({"y": values, "x": range(len(values))})
    return make_target(cohort_from(frame), Outcome(name="y", column="y", **rule))


@pytest.mark.parametrize(
    ("values", "rule", "classes", "labels"),
    [
        ([1, 0, None], {}, ("0", "1"), [1, 0, -1]),
        (["Yes", "No", "Yes"], {}, ("No", "Yes"), [1, 0, 1]),
        ([1, 2, 2], {"event": "1"}, ("2", "1"), [1, 0, 0]),
        (["a", "b", "c", None], {"event": "B"}, ("not b", "b"), [0, 1, 0, -1]),
        ([49.9, 50, None], {"below": 50}, ("at least 50", "below 50"), [1, 0, -1]),
        ([49.9, 50.0], {"at_least": 50}, ("below 50", "at least 50"), [0, 1]),
        ([5.5, 10, 20], {"cuts": [20, 10]}, ("at least 20", "10 to below 20", "below 10"), [2, 1, 0]),
        ([5.5, 10, 20], {"cuts": [10, 20], "worse": "higher", "classes": list("LMH")}, tuple("LMH"), [0, 1, 2]),
        (["a", "b", "c", "a"], {"classes": ["c", "a", "b"]}, ("c", "a", "b"), [1, 2, 0, 1]),
    ],
)
def test_classes_stay_aligned_with_labels(values, rule, classes, labels):
    target = target_of(values, **rule)
    assert (target.classes, target.labels.tolist()) == (classes, labels)


@pytest.mark.parametrize(
    ("values", "rule", "message"),
    [
        ([1, 2, 1], {}, "Say which of them is the event"),
        ([1, 1, 1], {}, "the same value for everyone"),
        (list(np.arange(12) / 7), {}, "Cut it at a value"),
        (["a", "b"], {"event": "c"}, 'level "c"'),
        (["a", "b"], {"below": 1}, "not read as numbers"),
    ],
)
def test_an_unclear_outcome_is_refused(values, rule, message):
    with pytest.raises(InputError, match=message):
        target_of(values, **rule)


def test_any_of_is_unknown_only_when_no_part_is_known_to_have_happened():
    cohort = cohort_from(pd.DataFrame({"died": [1, 0, 0, 0], "bpd": [None, None, "Yes", "No"]}))
    outcome = Outcome(name="either", any_of=[{"column": "died", "value": 1}, {"column": "bpd", "value": "Yes"}])
    assert make_target(cohort, outcome).labels.tolist() == [1, -1, 1, 0]


@pytest.mark.parametrize("column", ["date", "month"])
def test_deseasonalising_recovers_a_simulated_wave(column):
    random = np.random.default_rng(0)
    dates = pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(730, size=4000), "D")
    own = random.normal(60, 5, 4000)
    measured = own + 12 * np.cos(2 * np.pi * (dates.day_of_year - 200) / 365.25)
    cohort = cohort_from(pd.DataFrame({"y": measured, "date": dates, "month": dates.month_name()}))
    target = make_target(cohort, Outcome(name="low", column="y", below=55, season_column=column))
    assert amplitude(target.season) == pytest.approx(12, abs=0.4)
    assert peak_day(target.season) == pytest.approx(200, abs=2)
    assert np.mean(target.labels == (own < 55)) > 0.94


def test_a_month_counts_as_its_middle_day():
    assert day_of_year(pd.Series([1.0, 2, 12])).tolist() == [16, 45.5, 350]


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 1000), st.integers(2, 10), st.booleans())
def test_folds_test_everyone_once_and_keep_people_together(seed, count, repeated):
    random = np.random.default_rng(seed)
    labels, rows = random.choice(3, 200, p=[0.1, 0.3, 0.6]), np.arange(200)
    people = random.integers(80, size=200) if repeated else rows
    splitter = Splitter(Target(("a", "b", "c"), labels, sampling=Sampling.of(labels.size, person=people)), seed)
    folds = splitter.folds(rows, count)
    assert sorted(np.concatenate([fold.test for fold in folds])) == rows.tolist()
    for split in (*folds, splitter.hold_out(rows, 0.35)):
        assert not set(people[split.train]) & set(people[split.test])
    if not repeated:
        assert np.ptp([np.bincount(labels[fold.test], minlength=3) for fold in folds], axis=0).max() <= 1
        tested = np.bincount(labels[splitter.hold_out(rows, 0.35).test])
        assert np.abs(tested - 0.35 * np.bincount(labels)).max() <= 0.51


@pytest.mark.parametrize(("rows", "method"), [(600, "cv"), (1200, "holdout")])
def test_auto_holds_out_only_when_every_class_keeps_a_hundred(rows, method):
    (task,) = plan_study(cohort_from(simulated_frame(rows)), simple_spec("event", predictors=PREDICTORS)).tasks
    assert task.method == method


def test_tasks_of_one_outcome_share_their_split_and_count_exclusions():
    frame = simulated_frame()
    frame.loc[:9, "event"] = None
    older = {"name": "Older", "filters": [{"column": "age", "operator": ">=", "value": 60}]}
    spec = simple_spec("event", predictors=PREDICTORS, validation="holdout").changed(cohorts=[{}, older])
    everyone, part = plan_study(cohort_from(frame), spec).tasks
    assert set(part.splits[0].test) == set(everyone.splits[0].test) & set(part.rows)
    excluded = [0, (frame["age"] < 60).sum(), (frame["age"][:10] >= 60).sum()]
    assert [step.excluded for step in part.flow] == excluded
    assert part.flow[-1].remaining == len(part.rows) == 600 - sum(excluded)


def test_columns_that_give_the_outcome_away_are_left_out_by_content():
    frame = simulated_frame()
    event = frame["event"] == 1
    frame = frame.assign(
        same=1,
        very_low=(frame["marker"] < 30).astype(int),
        treated_dose=np.where(event, frame["noise"], np.nan),
        part=(event & (frame["noise"] > 0)).astype(int),
        outcome_score=frame["noise"][::-1].to_numpy(),
    )
    spec = simple_spec("event")
    reasons = left_out(cohort_from(frame), spec, spec.outcomes[0])
    assert set(reasons) == {"person", "marker", "event", "grade", "same", "very_low", "treated_dose", "part"}
    (task,) = plan_study(cohort_from(frame), simple_spec("event", predictors=["age", "marker"])).tasks
    assert task.predictors == ("age", "marker")
    assert "all but determines" in task.warnings[0]


@pytest.mark.parametrize(
    ("options", "changes", "message"),
    [
        ({"outcome": "event", "predictors": ["agee"]}, {}, 'predictor set "Chosen predictors".*"agee".*mean "age"'),
        ({"outcome": "EVENT"}, {}, 'Did you mean "event"'),
        ({"outcome": "marker", "below": 45, "predictors": ["marker"]}, {}, "defines the outcome"),
        ({"outcome": "marker", "below": 20}, {}, r"has \d people with the outcome; the study needs at least 10"),
        ({"outcome": "marker", "cuts": [20, 50]}, {}, 'in the class "below 20"'),
        ({"outcome": "event", "split_column": "site"}, {}, 'must say "train" or "test"'),
        (
            {"outcome": "event"},
            {"cohorts": [{"name": "Young", "filters": [{"column": "age", "operator": "<", "value": 42}]}]},
            'in the cohort "Young" has',
        ),
        (
            {"outcome": "event"},
            {"cohorts": [{"name": "West", "filters": [{"column": "region", "value": "West"}]}]},
            'cohort "West" names the level "West"',
        ),
    ],
)
def test_a_bad_design_is_refused_naming_the_entry(cohort, options, changes, message):
    with pytest.raises(InputError, match=message):
        plan_study(cohort, simple_spec(**options).changed(**changes))


def test_a_given_split_may_not_divide_a_person():
    frame = simulated_frame().assign(split=["train", "test"] * 300, person=np.arange(600) // 2)
    with pytest.raises(InputError, match="300 people on both sides"):
        plan_study(cohort_from(frame), simple_spec("event", split_column="split", id_column="person"))
