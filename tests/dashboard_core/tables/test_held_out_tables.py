"""Tables that need only the held-out predictions."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn import metrics

from dashboard_core import InputError, run_study, simple_spec, table
from tests.cohorts import GRADES
from tests.dashboard_core.stats.test_against_r import COHORT, EVENT, RISKS, R, agree
from tests.dashboard_core.tables.given import line, study_of, true_odds

PROMISED = {
    "performance": "model metric estimate lower upper n events",
    "comparison": "model reference metric estimate lower upper p_value",
    "net_benefit": "model threshold net_benefit",
    "consensus": "model threshold flagged ppv mean_marker",
    "importance": "model method predictor importance",
    "predictions": "row model observed risk",
}
LIMITS = ["estimate", "lower", "upper"]


@pytest.fixture(scope="module")
def given():
    return study_of(EVENT, **RISKS)


@pytest.mark.parametrize("name", PROMISED)
def test_the_columns_that_scripts_rely_on(binary_study, name):
    found = table(binary_study, name, models=["logistic", "lasso"])
    assert {"outcome", "predictor_set", "cohort", "class", *PROMISED[name].split()} <= set(found)
    assert len(found)


def test_tables_carry_rs_answers(given):
    performance, answer = table(given, "performance"), R["models"]["extreme"]
    for metric, key in {"auc": "auc", "calibration_intercept": "intercept", "calibration_slope": "slope"}.items():
        agree(line(performance, model="extreme", metric=metric)[LIMITS].astype(float), answer[key])
    difference = line(table(given, "comparison"), model="tied", reference="sound", metric="auc_difference")
    agree(difference[LIMITS].astype(float), R["against_sound"]["tied"]["auc_difference"])
    benefit = table(given, "net_benefit", thresholds=R["grid"]).groupby("model", sort=False)["net_benefit"].agg(list)
    assert list(benefit.index) == [*RISKS, "all", "none"]
    agree(benefit["extreme"], answer["net_benefit"])
    paired = table(given, "net_benefit_difference", thresholds=R["grid"], models=["tied"])
    agree(paired[["difference", "lower", "upper"]].T, R["against_sound"]["tied"]["net_benefit_difference"])
    ppv = line(table(given, "classification", thresholds=0.3), model="extreme", metric="ppv")
    agree(ppv[LIMITS].astype(float), answer["ppv"])


def test_the_specs_conventions_are_labelled_defaults(given):
    paper = replace(given, spec=given.spec.changed(auc_interval="hanley_mcneil", slope_method="frozen_intercept"))
    slope = line(table(paper, "calibration"), model="extreme", metric="calibration_slope")
    agree(slope["estimate"], R["models"]["extreme"]["frozen_slope"][0])
    assert slope["convention"] == "frozen intercept"
    assert set(table(paper, "auc")["convention"]) == {"Hanley-McNeil"}
    assert set(table(paper, "auc", auc_interval="delong")["convention"]) == {"DeLong"}


@pytest.mark.parametrize("at_least", [1, 2, None])
def test_consensus_counts_votes(given, at_least):
    flagged = (COHORT[list(RISKS)] >= 0.3).sum(axis=1) >= (at_least or 3)
    rule = line(table(given, "consensus", thresholds=0.3, at_least=at_least), model="consensus")
    assert (rule["flagged"], rule["ppv"]) == (flagged.sum(), pytest.approx(EVENT[flagged].mean()))


def test_predictions_point_at_the_files_rows(binary_study):
    risks, markers = table(binary_study, "predictions", models="logistic"), binary_study.cohort.frame["marker"]
    assert (risks["observed"].to_numpy() == (markers.iloc[risks["row"] - 1] < 45)).all()
    mean = line(table(binary_study, "consensus", thresholds=0.4), model="logistic")["mean_marker"]
    assert mean == pytest.approx(markers.iloc[risks.loc[risks["risk"] >= 0.4, "row"] - 1].mean())


def test_repeats_are_averaged_and_never_counted_as_people(cv_study):
    risks = table(cv_study, "predictions", models="logistic")
    areas = [metrics.roc_auc_score(each["observed"], each["risk"]) for _, each in risks.groupby("repeat")]
    area = line(table(cv_study, "performance"), model="logistic", metric="auc")
    assert (area["estimate"], area["n"]) == (pytest.approx(np.mean(areas)), 600)
    assert "widened for cross-validation" in area["convention"]
    curve = table(cv_study, "roc", models="logistic")
    assert np.trapezoid(curve["sensitivity"], 1 - curve["specificity"]) == pytest.approx(np.mean(areas))
    assert set(table(cv_study, "consensus", thresholds=0)["flagged"]) == {600}
    assert table(cv_study, "confusion", models="lasso")["count"].sum() == 600
    assert table(cv_study, "calibration_curve", models="lasso").query("part == 'group'")["n"].sum() == 600


def test_grades_have_overall_single_and_or_worse_views(graded_study):
    found, held = table(graded_study, "performance", models="boosting"), graded_study.fits[-1].held_out[0]
    assert list(found["class"].unique()) == ["", *GRADES, "Moderate or worse"]
    expected = {
        ("", "auc"): metrics.roc_auc_score(held.labels, held.probabilities, multi_class="ovr"),
        ("", "macro_f1"): metrics.f1_score(held.labels, held.probabilities.argmax(axis=1), average="macro"),
        ("Mild", "auc"): metrics.roc_auc_score(held.labels == 0, held.probabilities[:, 0]),
        ("Moderate or worse", "brier"): metrics.brier_score_loss(held.labels > 0, 1 - held.probabilities[:, 0]),
    }
    assert found.set_index(["class", "metric"])["estimate"][list(expected)].tolist() == pytest.approx(
        list(expected.values())
    )
    assert np.allclose(table(graded_study, "predictions").groupby(["model", "row"])["risk"].sum(), 1)
    recall = table(graded_study, "class_metrics", models="boosting").query("metric == 'recall'")["estimate"]
    assert np.allclose(recall, metrics.recall_score(held.labels, held.probabilities.argmax(axis=1), average=None))


def test_predictor_sets_are_paired_on_the_people_in_both(cohort, pool):
    older = [{"column": "age", "operator": ">=", "value": 52}]
    sets = [{"name": "Noise", "columns": ["noise"]}, {"name": "Real", "columns": ["age", "bmi"], "filters": older}]
    spec = simple_spec("event", algorithms=["logistic"], validation="holdout").changed(predictor_sets=sets)
    study = run_study(cohort, spec, pool=pool)
    both = table(study, "predictions").pivot(index=["row", "observed"], columns="predictor_set", values="risk").dropna()
    areas = both.apply(lambda risk: metrics.roc_auc_score(both.index.get_level_values("observed"), risk))
    found = line(table(study, "predictor_set_comparison"), predictor_set="Real", metric="auc_difference")
    assert (found["estimate"], found["n"]) == (pytest.approx(areas["Real"] - areas["Noise"]), len(both))
    flow = table(study, "flow", predictor_set="Real")
    assert flow["excluded"].sum() == (cohort.frame["age"] < 52).sum() and flow["remaining"].iloc[-1] == len(both)


def test_a_score_that_is_no_risk_only_ranks():
    event, odds = true_odds()
    study = study_of(event, risk=expit(odds), points=10 * odds)
    points = table(study, "performance", models="points").set_index("metric")
    assert points.at["auc", "estimate"] == pytest.approx(metrics.roc_auc_score(event, odds))
    blank = points.drop(["auc", "average_precision", "observed_share"])
    assert blank["estimate"].isna().all() and blank["note"].str.contains("not a risk").all()
    assert table(study, "net_benefit").query("model == 'points'")["net_benefit"].isna().all()
    assert np.isnan(line(table(study, "comparison"), metric="idi")["estimate"])


def test_a_threshold_that_flags_no_one_has_a_blank_ppv_with_the_reason(given):
    ppv = line(table(given, "classification", thresholds=1), model="sound", metric="ppv")
    assert np.isnan(ppv["estimate"]) and "no one is flagged" in ppv["note"]


def test_thinning_a_curve_keeps_its_shape_and_its_auc():
    event, odds = true_odds(20_000)
    curve = table(study_of(event, risk=expit(odds)), "roc", points=200)
    assert len(curve) <= 201 and curve["auc"].iloc[0] == pytest.approx(metrics.roc_auc_score(event, odds))
    assert np.trapezoid(curve["sensitivity"], 1 - curve["specificity"]) == pytest.approx(curve["auc"].iloc[0], abs=1e-3)


def test_table_one_matches_pandas(binary_study):
    frame, found = binary_study.cohort.frame, table(binary_study, "table_one", bands=[40, 60], tests=True)
    band = frame[(frame["marker"] >= 40) & (frame["marker"] < 60)]
    bmi = line(found, variable="bmi", group="40 to under 60")
    assert (bmi["mean"], bmi["sd"]) == pytest.approx((band["bmi"].mean(), band["bmi"].std()))
    assert bmi["missing"] == band["bmi"].isna().sum()
    south = line(found, variable="region", level="South", group="40 to under 60")
    assert south["percent"] == pytest.approx(100 * (band["region"].dropna() == "South").mean())
    p_values = found.groupby("variable")["p_value"].first()
    assert p_values["age"] < 0.001 and p_values["noise"] > 0.01


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("perfomance", {}, "no table"),
        ("performance", {"thresholds": [0.1]}, 'no option "thresholds"'),
        ("performance", {"models": ["absent"]}, 'no model "absent"'),
        ("performance", {"class_name": "Severe"}, 'no class "Severe"'),
        ("net_benefit", {"thresholds": [20]}, "20% as 0.2"),
        ("net_benefit", {"thresholds": [1]}, "just under 1"),
        ("consensus", {"at_least": 4}, "from 1 to 3"),
        ("table_one", {"by": "sound"}, "cut a number into bands"),
    ],
)
def test_a_bad_request_names_its_cause(given, name, options, message):
    with pytest.raises(InputError, match=message):
        table(given, name, **options)


def test_a_study_with_no_finished_model_has_empty_tables(binary_study):
    waiting = replace(binary_study, fits=())
    assert all(table(waiting, name).empty for name in PROMISED)
    assert table(waiting, "verdict")["headline"].tolist() == ["No verdict"]


def test_a_calibration_curve_has_number_columns(binary_study):
    found = table(binary_study, "calibration_curve")
    assert set(found[["risk", "observed", "lower", "upper", "n"]].dtypes) == {np.dtype(float)}
