"""A regression with splines and interactions, against what stats/reference/final.R recorded from rms and survey."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from dashboard_core import finalise, read_cohort, run_study, table
from dashboard_core.spec import StudySpec

REFERENCE = Path(__file__).parents[1] / "stats" / "reference"
ANSWERS = json.loads((REFERENCE / "final.json").read_text())
COHORT = read_cohort(REFERENCE / "final.csv")
SETS = [
    {"name": "Few", "columns": ["age", "sex"]},
    {"name": "All", "columns": ["age", "sex", "marker", "site", "noise"]},
]
RECIPE = {"knots": {"age": 4, "marker": 5, "noise": 0}, "interactions": [["age", "sex"], ["age", "marker"]]}
ALL = {"predictor_set": "All"}


def trained(pool, outcome, recipe, cohort=COHORT, **validation):
    timed = {"time": "time", "horizon": 5, "event": "1"} if outcome == "died" else {}
    spec = StudySpec(
        outcomes=[{"name": outcome, "column": outcome, **timed}],
        predictor_sets=SETS,
        candidates=[{"algorithm": "cox" if timed else "logistic", "recipe": recipe}],
        validation={"method": "holdout", "tuning_folds": 2, **validation},
    )
    return run_study(cohort, spec, pool=pool)


@pytest.fixture(scope="module", params=["event", "died"])
def case(request, pool):
    study = trained(pool, request.param, RECIPE, independent_rows=True)
    return finalise(study, pool=pool, **ALL), ANSWERS[request.param]


def before_shrinkage(study):
    return replace(study, finals=(replace(study.finals[0], model=study.finals[0].for_inference),))


def test_wald_tests_are_those_of_anova(case):
    study, answers = case
    tests = table(study, "chi_squared", **ALL).set_index(["predictor", "terms"])
    names, places = answers["tests"]["name"], {}
    for name in ("age", "sex", "marker", "site", "noise"):
        start = places[name, "All its terms"] = next(at for at, each in enumerate(names) if each.split()[0] == name)
        if name in ("age", "marker"):
            places[name, "Its curve"] = next(at for at in range(start, len(names)) if names[at].startswith("Nonlinear"))
    places["sex", "With age"] = next(at for at, each in enumerate(names) if each.startswith("age * sex"))
    places["All together", ""] = len(names) - 1
    for key, at in places.items():
        assert tests.at[key, "chi_square"] == pytest.approx(answers["tests"]["chi_square"][at], rel=1e-3), key
        assert tests.at[key, "degrees_of_freedom"] == answers["tests"]["degrees"][at]
    assert tests["share"].to_numpy() == pytest.approx(
        tests["chi_square"] / answers["tests"]["chi_square"][-1], rel=1e-3
    )


def test_effects_and_their_bands_are_those_of_predict(case):
    study, answers = case
    effects = table(before_shrinkage(study), "effects", predictors=["age"], **ALL)
    usual = effects[effects["given"].str.contains(f"marker is {COHORT.frame['marker'].median():.5g}")]
    for column in ("risk", "lower", "upper"):
        assert usual[column].to_numpy() == pytest.approx(answers[column], abs=1e-4), column


def test_shrinkage_and_optimism_are_those_of_validate(case):
    """Within three standard errors of 200 samples."""
    study, answers = case
    final, theirs = study.finals[0], answers["corrected"]
    corrected = {each.metric: each.estimate for each in final.corrected}
    assert final.shrinkage[0] == pytest.approx(theirs["Slope"], abs=0.025)
    assert corrected.get("c_index", corrected["auc"]) == pytest.approx((1 + theirs["Dxy"]) / 2, abs=0.005)
    if "B" in theirs:
        assert corrected["brier"] == pytest.approx(theirs["B"], abs=0.002)
    shrunk, whole = (each.parameters["coefficients"] for each in (final.model, final.for_inference))
    assert shrunk == pytest.approx(whole * final.shrinkage[0])


def test_the_likelihood_ratio_is_that_of_lrtest(case):
    study, answers = case
    found = table(study, "likelihood_ratio", **ALL)[["chi_square", "degrees_of_freedom", "p_value"]].iloc[0]
    assert found.tolist() == pytest.approx(answers["ratio"], rel=1e-4)


def test_a_ratio_is_given_where_its_partner_has_a_stated_value(case):
    study, answers = case
    ratios = table(study, "final_ratios", **ALL)
    of_sex = ratios[ratios["predictor"] == "sex"]
    quartiles = np.quantile(COHORT.frame["age"], [0.25, 0.5, 0.75])
    assert of_sex["contrast"].tolist() == [f"M vs F, where age is {each:.5g}" for each in quartiles]
    assert of_sex.filter(regex="_ratio$|^lower|^upper").iloc[-1].tolist() == pytest.approx(answers["male"], rel=1e-3)


def test_with_weights_and_families_the_test_is_rao_and_scotts(pool):
    study = trained(pool, "event", {"curvature": "none"}, id_column="family", weight_column="weight")
    found, theirs = table(study, "likelihood_ratio", **ALL).iloc[0], ANSWERS["surveyed"]
    assert found["chi_square"] == pytest.approx(theirs["chi_square"], rel=1e-3)
    assert found["p_value"] == pytest.approx(theirs["p_value"], rel=0.02)


def test_a_level_that_separates_costs_the_adjusted_test_only_its_own_term(pool):
    frame = COHORT.frame.assign(site=COHORT.frame["site"].cat.add_categories("d"))
    frame.loc[frame.index[frame["event"] == 0][:8], "site"] = "d"
    study = trained(pool, "event", {"curvature": "none"}, read_cohort(frame), weight_column="weight")
    found = table(study, "likelihood_ratio", **ALL).iloc[0]
    assert found["degrees_of_freedom"] == 4 and "left out" in found["note"]
