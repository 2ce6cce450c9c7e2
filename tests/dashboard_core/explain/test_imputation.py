"""Multiple imputation behind odds and hazard ratios. The answers of R's mice are from `reference/imputation.R`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.imputation import TRUE_LOG_ODDS_RATIOS, simulated
from dashboard_core import InputError, as_shown, finalise, run_study, simple_spec, table
from dashboard_core.recipes.chained import completed_sets
from dashboard_core.recipes.fitting import fit_recipe
from dashboard_core.spec import Candidate, Recipe
from dashboard_core.stats.regression import fit_regression, with_intercept
from dashboard_core.stats.rubin import pooled
from tests.cohorts import cohort_from, observed

REFERENCE = Path(__file__).parents[1] / "stats" / "reference"
MICE, ROWS = json.loads((REFERENCE / "imputation.json").read_text()), pd.read_csv(REFERENCE / "imputation.csv")
PREDICTORS, STRAIGHT = ["a", "b", "smoker", "region"], Recipe(curvature="none")
OUTCOMES = {"logistic": {"outcome": "y"}, "cox": {"outcome": "status", "event": "1", "time": "time", "horizon": 8}}


def trained(pool, algorithm="logistic", rows=ROWS, tested=None, **options):
    """On all of `rows`, with others beside them to be tested."""
    tested = rows.head(300).assign(a=lambda rows: rows["a"] + 0.001) if tested is None else tested
    frame = pd.concat([rows.assign(split="train"), tested.assign(split="test")])
    frame = frame.drop(columns=["y"] if "time" in OUTCOMES[algorithm] else ["time", "status"])
    spec = simple_spec(**OUTCOMES[algorithm], predictors=PREDICTORS, split_column="split", **options)
    spec = spec.changed(candidates=[Candidate(name=algorithm, algorithm=algorithm, recipe=STRAIGHT)])
    return run_study(cohort_from(frame), spec, pool=pool)


@pytest.fixture(scope="module")
def study(pool):
    return trained(pool)


def test_rubins_rules_agree_with_mice():
    given = MICE["rules"]
    found = pooled(np.array(given["values"]), np.array(given["variances"]), given["complete_degrees"])
    ours = [found.estimate.value, found.estimate.se, found.estimate.upper, *found[1:]]
    assert ours == pytest.approx([given[key] for key in ("estimate", "se", "upper", "degrees", "missing_information")])


@pytest.mark.parametrize(("algorithm", "ratio"), [("logistic", "odds_ratio"), ("cox", "hazard_ratio")])
def test_pooled_ratios_agree_with_mice_within_simulation_error(pool, algorithm, ratio):
    sets, mice = 100, {key: np.array(values) for key, values in MICE[algorithm].items()}
    found = table(trained(pool, algorithm), f"{ratio}s", imputations=sets)
    assert list(found["contrast"][2:]) == ["Yes vs No", "North vs East", "South vs East"]
    error = np.sqrt(mice["between"] * (1 / sets + 1 / mice["sets"]))
    assert (abs(np.log(found[ratio]) - mice["estimate"]) < 3.5 * error).all()
    np.testing.assert_allclose(np.log(found["upper"] / found["lower"]) / 2 / 1.975, mice["se"], rtol=0.08)
    np.testing.assert_allclose(np.log(found["complete_cases"]), mice["complete"], atol=1e-5)
    np.testing.assert_allclose(
        np.log(found["complete_cases_upper"]), mice["complete"] + 1.96 * mice["complete_se"], atol=1e-4
    )


def test_intervals_cover_the_true_odds_ratios_when_values_are_missing_at_random():
    covered, truth = [], list(TRUE_LOG_ODDS_RATIOS.values())
    for seed in range(70):
        frame = simulated(300, -1, -1.3, np.random.default_rng(seed))
        outcome = observed(frame.pop("event").to_numpy())
        sets = completed_sets(fit_recipe(STRAIGHT, frame, outcome, 0), frame, outcome, 6, seed)
        fits = [fit_regression(with_intercept(each), outcome.labels, outcome.sampling, tolerance=1e-3) for each in sets]
        values, variances = np.array(
            [(fit.coefficients[1:, 1], fit.covariance.diagonal()[1:]) for fit in fits]
        ).transpose(1, 2, 0)
        found = [pooled(*pair, 296).estimate for pair in zip(values, variances, strict=True)]
        covered += [each.lower <= true <= each.upper for each, true in zip(found, truth, strict=True)]
    assert 0.92 <= np.mean(covered) <= 0.99


def test_imputing_keeps_an_interaction():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=4000), "group": random.integers(2, size=4000)})
    outcome = observed((random.logistic(size=4000) < frame["x"] * (2 * frame["group"] - 1)).to_numpy(int))
    frame["x"] = frame["x"].mask(random.random(4000) < 0.5)
    recipe = fit_recipe(STRAIGHT.changed(interactions=[("x", "group")]), frame, outcome, 0)
    designs = [with_intercept(each, each.prod(axis=1)) for each in completed_sets(recipe, frame, outcome, 5, 0)]
    products = [fit_regression(design, outcome.labels, outcome.sampling).coefficients[3, 1] for design in designs]
    assert np.mean(products) == pytest.approx(2, abs=0.3)


def test_every_draw_is_a_value_that_someone_had_and_known_values_stay():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"many": pd.Categorical(random.choice(list("abcdefghijklmnopqrst"), 400))})
    frame = frame.assign(count=random.poisson(3, 400), almost_empty=[1.0, 2.5, 4.0] + [np.nan] * 397, empty=np.nan)
    frame, outcome = (
        frame.mask(random.random(frame.shape) < [0.3, 0.3, 0, 0]),
        observed(random.integers(3, size=400), 3),
    )
    recipe = fit_recipe(Recipe(), frame, outcome, 0)
    first, second = completed_sets(recipe, frame, outcome, 2, 0)
    for each, values, others in zip(recipe.inputs[:3], first.T, second.T, strict=False):
        given = each.read(frame[each.name])
        known = ~np.isnan(given)
        assert (values[known] == given[known]).all() and np.isin(values, given[known]).all()
        assert (values != others).any()


def test_held_out_rows_have_no_part_in_it(study, pool):
    other = trained(pool, tested=ROWS.tail(300).assign(a=lambda rows: rows["a"] * 1.1 + 0.001))
    pd.testing.assert_frame_equal(table(study, "odds_ratios"), table(other, "odds_ratios"))


def test_the_final_models_table_says_how_many_the_complete_cases_are(study, pool):
    final = finalise(study, "logistic", samples=50, pool=pool)
    complete = len(study.cohort.frame[list(study.task().predictors)].dropna())
    assert f"The complete cases are {complete:,} of them" in as_shown(table(final, "final_ratios")).notes[0]


def test_it_is_the_default_only_above_five_percent_of_rows(study, pool):
    shown = as_shown(table(study, "odds_ratios"))
    assert "Complete cases (95% CI)" in shown.cells
    assert "20 imputed sets of the 700 rows" in shown.notes[0] and f"are {len(ROWS.dropna())} of" in shown.notes[0]
    few = trained(pool, rows=pd.concat([ROWS.dropna(), ROWS[ROWS["b"].isna()].head(12)]))
    assert table(few, "odds_ratios")["complete_cases"].isna().all()
    assert table(few, "odds_ratios", imputations=20)["complete_cases"].notna().all()
    assert not as_shown(table(study, "odds_ratios", imputations=1)).notes
    with pytest.raises(InputError, match="20 to 500 imputations"):
        table(study, "odds_ratios", imputations=5)


def test_with_no_complete_cases_the_pooled_ratios_stand_alone(pool):
    rows = ROWS.assign(a=ROWS["a"].mask(ROWS.notna().all(axis=1)))
    found = table(trained(pool, rows=rows, tested=ROWS.head(300)), "odds_ratios")
    assert found["lower"].notna().all() and found["complete_cases"].isna().all()
