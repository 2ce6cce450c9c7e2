import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit
from sklearn.linear_model import LogisticRegression

from dashboard_core import (
    InputError,
    Matching,
    leave_sites_out,
    open_study,
    recalibrate,
    run_study,
    score,
    simple_spec,
    table,
    validate,
)
from dashboard_core.catalogue import TABLES
from dashboard_core.study.file import study_bytes
from tests.cohorts import simulated_frame

NEW = "Logistic regression (recalibrated)"


def as_file(frame):
    return frame.to_csv(index=False).encode()


@pytest.fixture(scope="module")
def frame():
    """A cohort whose marker runs lower, so that the models' risks are too low."""
    frame = simulated_frame(500, seed=5)
    frame["marker"] -= 6
    frame["grade"] = np.select([frame["marker"] >= 55, frame["marker"] >= 42], ["Mild", "Moderate"], "Severe")
    return frame


@pytest.fixture(scope="module")
def external(binary_study, frame):
    return open_study(study_bytes(validate(binary_study, as_file(frame))))


def test_the_risks_are_those_that_scoring_gives(binary_study, external, frame):
    found = table(external, "predictions", models=["boosting"])
    np.testing.assert_allclose(found["risk"], score(binary_study, as_file(frame), "boosting")["risk"])
    assert external.task().method == "external" and len(external.cohort) == 500


def test_the_case_mix_and_results_stand_beside_the_originals(binary_study, external, frame):
    mix = table(external, "case_mix").set_index(["variable", "level"])
    assert mix.loc[("People", ""), ["original", "new"]].tolist() == ["390", "500"]
    assert mix.loc[("bmi", "missing"), "new"].startswith(f"{frame['bmi'].isna().sum()} (")
    areas = table(external, "external", models=["logistic"]).query("metric == 'auc'")["estimate"]
    each = [table(study, "performance", models=["logistic"], metrics=["auc"]) for study in (binary_study, external)]
    assert areas.tolist() == [found["estimate"].item() for found in each]


WITH_NOTHING_TO_SAY = {
    "added_value",
    "likelihood_ratio",
    "final",
    "final_ratios",
    "cautions",
    "season",
    "boruta",
    "hazard_ratios",
    "proportional_hazards",
    "risks_over_time",
    "cumulative_incidence",
    "risk_groups_over_time",
    "auc_over_time",
    "generations",
    "sample_size",
    "predictor_set_comparison",
    "instability",
    "instability_people",
    "optimism",
    *("fewer_predictors", "predictor_stability", "points", "points_risk", "points_loss"),
}


@pytest.fixture(scope="module")
def checked(external, pool):
    return recalibrate(leave_sites_out(external, "site", pool=pool), "logistic")


@pytest.mark.parametrize("name", TABLES)
def test_every_table_answers_for_an_external_study(checked, name):
    options = {"by": "site"} if name.startswith("subgroup") else {"methods": ["gain"]} if name == "importance" else {}
    found = table(checked, name, models=["logistic", "boosting"], **options)
    assert found.empty == (name in WITH_NOTHING_TO_SAY)
    assert found.empty or found.select_dtypes(object, exclude="str").columns.tolist() == []
    for column in {"estimate", "risk", "net_benefit", "sensitivity", "importance", "count", "score"} & set(found):
        assert found.empty or np.isfinite(found[column]).any()
    if name in ("performance", "auc", "calibration", "recalibration"):
        assert set(found["n"]) == {500}


def test_no_row_of_the_original_is_carried(cohort, frame, pool):
    spec = simple_spec("event", predictors=["age", "noise"], algorithms=["logistic", "knn"], validation="holdout")
    logistic, neighbours = validate(run_study(cohort, spec, pool=pool), as_file(frame)).fits
    assert [each.out_of_fold.rows.size for each in logistic.developments] == [0]
    assert neighbours.held_out[0].rows.size == 500
    with pytest.raises(InputError, match="holds training rows"):
        _ = neighbours.model


def test_classes_stay_when_the_new_file_lacks_one(graded_study, cv_study, frame):
    kept = frame[frame["grade"] != "Mild"]
    task = validate(graded_study, as_file(kept.assign(grade=kept["grade"].str.upper()))).task()
    assert task.target.classes == graded_study.task().target.classes and task.target.ordered
    assert task.class_counts().tolist() == [0, *kept["grade"].value_counts()[["Moderate", "Severe"]]]
    no_events = validate(cv_study, as_file(frame.assign(event=0)))
    assert table(no_events, "performance", metrics=["auc"])["note"].str.contains("no one has the outcome").all()
    with pytest.raises(InputError, match="at least 10"):
        recalibrate(no_events, "logistic")


def test_a_file_that_does_not_fit_is_explained(binary_study, graded_study, frame):
    with pytest.raises(InputError, match='"marker", "age", "bmi"'):
        validate(binary_study, as_file(frame.drop(columns=["age", "bmi", "marker"])))
    with pytest.raises(InputError, match="--map grade Grave Severe"):
        validate(graded_study, as_file(frame.replace({"grade": {"Severe": "Grave"}})))
    odd = frame.rename(columns={"bmi": "BMI"}).assign(age=frame["age"] * 12).replace({"region": {"East": "West"}})
    as_it_is = Matching(columns={"age": {"accepted": True}, "region": {"accepted": True}})
    notes = " ".join(validate(binary_study, as_file(odd), matching=as_it_is).task().warnings)
    assert '"age" are far outside' in notes and '"region" have a level' in notes and "bmi" not in notes


def test_the_recalibrated_model_is_a_logistic_regression_on_the_log_odds(external, frame):
    adapted = open_study(study_bytes(recalibrate(external, "logistic", slope=True)))
    odds = logit(table(external, "predictions", models=["logistic"])[["risk"]].to_numpy())
    expected = LogisticRegression(C=np.inf, tol=1e-10).fit(odds, frame["marker"] < 45).decision_function(odds)
    np.testing.assert_allclose(score(adapted, as_file(frame), NEW)["risk"], expit(expected), atol=1e-6)


def test_a_row_is_judged_by_a_recalibration_that_did_not_see_it(external, monkeypatch):
    from dashboard_core.robustness import recalibration

    fitted_on, fit = [], recalibration.fit_recalibration
    monkeypatch.setattr(recalibration, "fit_recalibration", lambda *given: fitted_on.append(given) or fit(*given))
    judged = recalibrate(external, "logistic").fits[-1].held_out[0].probabilities[:, 1]
    before = external.fits[0].held_out[0].probabilities[:, 1]
    for logs, labels, sampling, _ in fitted_on[1:]:
        unseen = ~np.isin(np.log(before), logs[:, 1])
        assert unseen.sum() == 50
        np.testing.assert_allclose(
            judged[unseen], expit(logit(before[unseen]) + fit(logs, labels, sampling, False)[1][1])
        )
    assert len(fitted_on) == 11


def test_recalibration_mends_every_grade(graded_study, frame):
    found = table(recalibrate(validate(graded_study, as_file(frame)), "logistic"), "recalibration")
    ratios = pd.pivot(found.query("metric == 'observed_expected'"), index="class", columns="model", values="estimate")
    assert ratios.loc["Severe", "logistic"] > 1.3
    np.testing.assert_allclose(ratios[NEW], 1, atol=0.01)


def test_only_an_external_study_is_recalibrated(binary_study):
    with pytest.raises(InputError, match="second file"):
        recalibrate(binary_study, "logistic")


def test_a_second_recalibration_keeps_the_first_and_a_repeat_adds_nothing(external):
    first = recalibrate(external, "logistic")
    both = recalibrate(first, "logistic", slope=True)
    assert both.fit(both.task(), NEW) is first.fits[-1]
    assert both.fits[-1].name == "Logistic regression (recalibrated, with slope)"
    for slope in (False, True):
        assert set(recalibrate(both, "logistic", slope).model_names) == set(both.model_names)
