"""Whole studies of rows that are weighted, or several to a person."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from dashboard_core import (
    InputError,
    evaluate,
    footnotes,
    leave_sites_out,
    open_study,
    plan_study,
    readable,
    rebuild,
    recalibrate,
    run_study,
    score,
    screen,
    simple_spec,
    study_bytes,
    table,
    validate,
)
from dashboard_core.spec import Matching
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame, visits_frame
from tests.dashboard_core.tables.given import line

TRIAL = {"records": 50_000, "target": 300, "uptake": 0.3, "invite_cost": 2, "test_cost": 40}
MEASURES = ["estimate", "lower", "upper"]


@pytest.fixture(scope="module")
def once_and_copied(pool):
    frame = simulated_frame(200)
    spec = simple_spec(
        "marker",
        below=45,
        predictors=PREDICTORS,
        algorithms=["logistic", "lasso", "random_forest"],
        effort="quick",
        id_column="person",
    )
    return [run_study(cohort_from(each), spec, pool=pool) for each in (frame, frame.loc[frame.index.repeat(10)])]


@pytest.mark.parametrize(
    ("name", "columns"),
    [
        ("verdict", ["headline", "detail"]),
        ("performance", [*MEASURES, "people"]),
        ("comparison", [*MEASURES, "p_holm"]),
        ("classification", MEASURES),
        ("class_metrics", MEASURES),
        ("calibration_curve", ["risk", "observed", "lower", "upper"]),
        ("net_benefit_difference", ["difference", "lower", "upper"]),
        ("consensus", ["ppv_lower", "mean_marker_lower", "people"]),
        ("odds_ratios", ["odds_ratio", "lower", "upper"]),
        ("sample_size", ["statement"]),
    ],
)
def test_copying_each_person_ten_times_changes_no_answer(once_and_copied, name, columns):
    once, copied = (table(study, name)[columns] for study in once_and_copied)
    assert len(once)
    pd.testing.assert_frame_equal(copied, once, atol=1e-6)


def test_copies_keep_the_warning_of_few_events_and_the_plan(once_and_copied):
    once, copied = (
        table(study, "cautions").query("level == 'warning'")["caution"].tolist() for study in once_and_copied
    )
    assert once == copied and "fewer than 100" in once[-1]
    pd.testing.assert_frame_equal(
        *(screen(study, "logistic", **TRIAL).drop(columns="held_out_flagged") for study in once_and_copied)
    )


def test_held_out_risks_name_their_person_and_counts_tell_rows_from_people(once_and_copied):
    once, copied = once_and_copied
    assert table(copied, "predictions")["person"].iloc[[0, 9, 10]].tolist() == ["00000", "00000", "00001"]
    shown = readable(table(copied, "auc"))
    assert shown[["Rows", "People"]].iloc[0].tolist() == ["2,000", "200"]
    assert readable(table(once, "auc"))["People"].iloc[0] == "200"


def test_people_are_kept_together_though_no_identifier_is_named(pool):
    cohort, spec = cohort_from(visits_frame()), simple_spec("infected", algorithms=["random_forest"], effort="quick")
    study = run_study(cohort, spec, pool=pool)
    assert "record_no" not in study.task().predictors and "taken as the person identifier" in study.task().notes[0]
    assert line(table(study, "auc"), metric="auc")["lower"] < 0.5
    overruled = plan_study(cohort, spec.changed(validation={"independent_rows": True}))
    assert overruled.task().target.sampling is None and "record_no" in overruled.task().predictors


def test_too_few_people_are_refused_however_many_rows_they_have():
    with pytest.raises(InputError, match="has 8 people"):
        plan_study(cohort_from(visits_frame(16, 30)), simple_spec("infected", id_column="record_no"))


def test_rows_with_no_weight_are_left_out_and_counted():
    frame = simulated_frame(300).assign(w=[0, None, *np.linspace(1, 5, 298)])
    task = plan_study(cohort_from(frame), simple_spec("event", weights="w")).task()
    assert (task.flow[-1].reason, task.flow[-1].excluded, task.rows[0]) == ("No weight above 0 in w", 2, 2)
    assert "w" not in task.predictors


def test_other_weights_train_again_and_their_scale_does_not_matter(pool):
    frame = simulated_frame(300).assign(w=np.linspace(1, 5, 300), w_times_8=np.linspace(8, 40, 300))
    cohort, design = cohort_from(frame), {"predictors": PREDICTORS, "algorithms": ["lasso"], "validation": "holdout"}
    plain = run_study(cohort, simple_spec("event", **design), pool=pool)
    stated = run_study(cohort, simple_spec("event", prevalence=0.1, **design), pool=pool, earlier=plain.fits)
    assert table(stated, "predictions")["risk"].mean() < table(plain, "predictions")["risk"].mean() / 2
    first, second = (
        table(run_study(cohort, simple_spec("event", weights=w, **design), pool=pool), "performance")
        for w in ("w", "w_times_8")
    )
    pd.testing.assert_frame_equal(first[MEASURES], second[MEASURES])
    assert footnotes(first)[0] == "Estimates are weighted by w; counts are not."


def population(people, seed):
    random = np.random.default_rng(seed)
    x = random.normal(size=people).round(3)
    risk = expit(1.2 * x - 3.6)
    return pd.DataFrame(
        {
            "x": x,
            "site": random.choice(list("ABCD"), people),
            "true_risk": risk,
            "event": (random.random(people) < risk) * 1,
        }
    )


def cases_and_controls(everyone):
    return everyone.groupby("event").head(1_500).sample(frac=1, random_state=0)


def test_a_case_control_sample_gives_the_populations_risks_and_plan(pool):
    everyone, others = population(60_000, 0), population(60_000, 1)
    design = {"predictors": ["x"], "algorithms": ["logistic"], "prevalence": everyone["event"].mean()}
    study = open_study(
        study_bytes(run_study(cohort_from(cases_and_controls(everyone)), simple_spec("event", **design), pool=pool))
    )
    assert np.abs(score(study, others, "logistic")["risk"] - others["true_risk"]).mean() < 0.005
    flagged = others[score(study, others, "logistic")["risk"] >= 0.08]
    plan = screen(study, "logistic", threshold=0.08, **TRIAL).iloc[0]
    assert plan["ppv_lower"] < flagged["event"].mean() < plan["ppv_upper"] < 0.25
    assert "which is enough" in table(study, "sample_size")["statement"].item()

    checked = rebuild(leave_sites_out(study, "site", pool=pool), rebuilds=20, pool=pool)
    assert line(table(checked, "sites"), part="pooled", metric="observed_expected")["estimate"] == pytest.approx(
        1, abs=0.1
    )
    assert line(table(checked, "optimism"), metric="brier")["corrected"] < 0.06

    second = cases_and_controls(others)
    assert "validate again" in " ".join(validate(study, second).task().warnings)
    weighted = recalibrate(validate(study, second, prevalence=others["event"].mean()), "logistic")
    ratios = table(weighted, "recalibration").query("metric == 'observed_expected'")["estimate"]
    assert ratios.tolist() == pytest.approx([1, 1], abs=0.08)
    assert score(weighted, others, weighted.fits[-1].name)["risk"].mean() == pytest.approx(
        others["event"].mean(), rel=0.1
    )


def test_a_second_file_is_judged_by_its_own_people_and_weights(binary_study):
    frame = simulated_frame(300, seed=4).assign(w=np.linspace(1, 9, 300))
    frame = frame.assign(risk=score(binary_study, frame, "logistic")["risk"])
    expected = table(evaluate(cohort_from(frame), "marker", ["risk"], below=45, weights="w"), "performance")
    copied = frame.loc[frame.index.repeat(3)].to_csv(index=False).encode()
    found = table(
        validate(binary_study, copied, id_column="person", weights="w", matching=Matching(repeats="keep")),
        "performance",
        models=["logistic"],
    )
    pd.testing.assert_frame_equal(found[MEASURES], expected[MEASURES], atol=1e-6)


@pytest.mark.parametrize(
    ("outcome", "prevalence", "message"), [("event", 5, "write 2% as 0.02"), ("grade", 0.1, "two classes")]
)
def test_a_prevalence_that_cannot_be_is_refused(cohort, outcome, prevalence, message):
    with pytest.raises(InputError, match=message):
        plan_study(cohort, simple_spec(outcome, prevalence=prevalence))
