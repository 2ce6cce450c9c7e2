import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit

from dashboard_core import (
    InputError,
    confirm,
    evaluate,
    plan_study,
    run_study,
    score,
    simple_spec,
    table,
    validate,
    write_report,
)
from tests.cohorts import cohort_from, simulated_frame, visits_frame


def scored_frame(seed=0):
    frame = simulated_frame(seed=seed).drop(columns=["marker", "grade"])
    return frame.assign(points=(frame["age"] // 10) + 2 * (frame["smoker"] == "Yes"), year=2010 + frame.index % 6)


def test_a_condition_decides_who_is_tested_and_rows_that_it_cannot_place_are_counted():
    frame = scored_frame()
    frame.loc[:9, "year"] = np.nan
    task = plan_study(cohort_from(frame), simple_spec("event", test_if=[("year", ">=", 2014)])).task()
    assert task.splits[0].test.tolist() == frame.index[frame["year"] >= 2014].tolist()
    assert task.splits[0].train.tolist() == frame.index[frame["year"] < 2014].tolist()
    assert (task.flow[-1].excluded, "year" in task.predictors) == (10, False)


def test_someone_seen_before_and_after_a_date_does_not_test_the_model_that_they_trained():
    frame = visits_frame(120, 2).assign(year=[2010, 2011, 2011, 2015, 2015, 2016] * 40)
    task = plan_study(cohort_from(frame), simple_spec("infected", test_if=[("year", ">=", 2015)])).task()
    assert task.splits[0].test.tolist() == [row for row in range(240) if row % 6 >= 4]
    assert task.flow[-1].excluded == 40


def test_a_split_column_may_use_the_usual_words_and_others_are_named():
    frame = scored_frame().assign(subset=["Training", "training", "test"] * 200)
    spec = simple_spec("event", split_column="subset")
    assert plan_study(cohort_from(frame), spec).task().splits[0].test.tolist() == list(range(2, 600, 3))
    with pytest.raises(InputError, match='They say "spare"'):
        plan_study(cohort_from(frame.replace("training", "spare")), spec)
    with pytest.raises(InputError, match="either may be the test"):
        plan_study(cohort_from(frame.replace("training", "validation")), spec)


@pytest.fixture(scope="module")
def compared(pool):
    spec = simple_spec(
        "event",
        algorithms=["logistic", "lasso", "soft_voting"],
        predictors=["age", "bmi", "smoker"],
        points=["points"],
        risks=["published"],
        formulas={"published": 'logistic(-6 + 0.08 * age + 0.9 * (smoker = "Yes"))'},
        validation="holdout",
        effort="quick",
    )
    return run_study(cohort_from(scored_frame()), spec, pool=pool)


def test_points_become_the_risks_of_a_regression_on_the_training_rows_alone(compared):
    frame, split = scored_frame(), compared.task().splits[0]
    design = sm.add_constant(frame["points"])
    expected = sm.Logit(frame["event"].iloc[split.train], design.iloc[split.train]).fit(disp=0).predict(design)
    assert table(compared, "predictions", models=["points"])["risk"].to_numpy() == pytest.approx(expected[split.test])
    assert score(compared, frame[["points"]], "points")["risk"].to_numpy() == pytest.approx(expected)
    assert compared.spec.reference_model == "logistic"
    assert len(compared.fit(compared.task(), "soft_voting").model.members) == 2


def test_a_typed_equation_is_judged_as_risks_here_and_in_another_cohort(compared):
    for study, frame in ((compared, scored_frame()), (validate(compared, scored_frame(1)), scored_frame(1))):
        found = table(study, "predictions", models=["published"])
        expected = expit(-6 + 0.08 * frame["age"] + 0.9 * (frame["smoker"] == "Yes"))
        assert found["risk"].to_numpy() == pytest.approx(expected[found["row"] - 1])
        assert table(study, "net_benefit", models=["points", "published"])["net_benefit"].notna().all()


def test_the_report_and_every_table_of_predictors_allow_for_a_score(compared, tmp_path):
    for name, options in {
        "importance": {"methods": ["coefficient"]},
        "shap": {"models": ["logistic", "points"]},
    }.items():
        assert set(table(compared, name, **options)["predictor"]) == {"age", "bmi", "smoker"}
    write_report(compared, tmp_path / "report.html")
    assert "turned into risks by logistic regression" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_points_alone_are_cross_validated_and_percentages_are_risks():
    frame = scored_frame().assign(risk=lambda rows: (rows["age"] / 2).astype(str) + "%")
    study = evaluate(cohort_from(frame), "event", ["risk"], points=["points"])
    assert (study.task().method, study.task().predictors) == ("cv", ("points",))
    assert table(study, "predictions", models=["risk"])["risk"].to_numpy() == pytest.approx(frame["age"] / 200)


def test_the_verdict_waits_for_the_users_word_on_a_column_that_nearly_fixes_the_outcome(pool):
    frame = scored_frame().assign(lab=lambda rows: 2.7 * rows["event"] + rows["noise"]).drop(columns="noise")
    study = run_study(cohort_from(frame), simple_spec("event", algorithms=["logistic", "lasso"]), pool=pool)
    (withheld,) = table(study, "verdict").itertuples()
    assert withheld.headline.startswith("No verdict")
    assert '"lab"' in withheld.detail
    assert '"age"' not in withheld.detail
    assert withheld.detail in set(table(study, "cautions")["caution"])
    confirmed = confirm(study, ["lab"], "event")
    assert table(confirmed, "verdict")["topic"].tolist() == ["best", "difference", "calibration"]
    assert table(confirmed, "cautions")["caution"].str.contains('"lab" was confirmed').any()
