"""Models trained on public cohorts, against figures from other tools."""

import pytest

from dashboard_core import read_cohort, run_study, simple_spec, table
from dashboard_core.checks.usable import left_out
from tests.acceptance.cohorts import AUGMENTED, BIRTH, GUSTO, SIMPLE, STROKE

NHANES = "nhanes_vitd_2011_2014.csv"
# Test log loss of the same six models written by hand in R (glm, glmnet, ranger, xgboost, nnet) on the same split.
BY_HAND_IN_R = {
    "logistic": 0.451,
    "lasso": 0.448,
    "elastic_net": 0.448,
    "random_forest": 0.455,
    "boosting": 0.451,
    "neural_net": 0.453,
}


def measured(shared, pool, file, outcome, tuning_folds=5, **design):
    spec = simple_spec(outcome, **design)
    spec = spec.changed(validation=spec.validation.changed(tuning_folds=tuning_folds))
    study = run_study(read_cohort(shared / "cohorts" / file), spec, pool=pool)
    assert study.failures == ()
    performance = table(study, "performance")
    if len(study.task().target.classes) > 2:
        performance = performance[performance["class"].fillna("") == ""]
    return performance.pivot(index="model", columns="metric", values="estimate")


def test_the_six_models_are_as_accurate_as_in_r_and_calibrated(shared, pool):
    found = measured(shared, pool, NHANES, "vitamin_d_below_50", predictors=AUGMENTED, split_column="split")
    for model, log_loss in BY_HAND_IN_R.items():
        assert found.loc[model, "log_loss"] <= log_loss + 0.005
        assert 0.8 <= found.loc[model, "calibration_slope"] <= 1.25


@pytest.mark.parametrize(
    ("file", "outcome", "predictors", "algorithm", "auc", "tolerance"),
    [
        (NHANES, "vitamin_d_below_50", SIMPLE, "logistic", 0.715, 0.015),
        (NHANES, "vitamin_d_below_25", SIMPLE, "logistic", 0.758, 0.03),
        (NHANES, "vitamin_d_below_25", AUGMENTED, "logistic", 0.794, 0.03),
        ("vlbw_infants.csv", "bpd_or_death", BIRTH, "logistic", 0.879, 0.025),
        ("ist_stroke.csv", "dead_or_dependent_6_months", STROKE, "logistic", 0.798, 0.01),
        ("gusto.csv", "day30", GUSTO, "logistic", 0.82, 0.01),
        ("arrhythmia_wide.csv", "abnormal_ecg", (), "ridge", 0.83, 0.04),
    ],
    ids=range(7),
)
def test_cross_validated_aucs_match_the_published_checks(
    shared, pool, file, outcome, predictors, algorithm, auc, tolerance
):
    found = measured(shared, pool, file, outcome, 2, predictors=predictors, algorithms=[algorithm], validation="cv")
    assert found.loc[algorithm, "auc"] == pytest.approx(auc, abs=tolerance)


def test_the_cnn_bilstm_is_close_to_multinomial_regression_on_four_grades(shared, pool):
    design = {"predictors": AUGMENTED, "split_column": "split", "algorithms": ["logistic", "cnn_bilstm"]}
    log_loss = measured(shared, pool, NHANES, "vitamin_d_status", 2, **design)["log_loss"]
    assert log_loss["cnn_bilstm"] <= log_loss["logistic"] + 0.02


@pytest.mark.parametrize(
    ("file", "outcome", "leaks"),
    [
        (NHANES, "vitamin_d_below_25", {"vitamin_d_nmol_l", "vitamin_d_below_50", "vitamin_d_status", "split"}),
        (NHANES, "vitamin_d_status", {"vitamin_d_nmol_l", "vitamin_d_below_50", "vitamin_d_below_25"}),
        ("vlbw_infants.csv", "bpd_or_death", {"died", "oxygen_at_30_days", "infant_id"}),
        ("ist_stroke.csv", "dead_or_dependent_6_months", {"outcome_6_months", "dead_14_days", "patient_id"}),
    ],
    ids=range(4),
)
def test_other_forms_of_the_outcome_are_left_out_and_real_predictors_are_not(shared, file, outcome, leaks):
    spec = simple_spec(outcome)
    reasons = left_out(read_cohort(shared / "cohorts" / file), spec, spec.outcomes[0])
    assert leaks <= set(reasons)
    assert not set(reasons) & {*AUGMENTED, *BIRTH, *STROKE}
