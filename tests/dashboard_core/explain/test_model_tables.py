"""Tables that look inside the fitted models."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as formulas
from scipy.special import logit
from statsmodels.discrete.discrete_model import Logit

from dashboard_core import run_study, simple_spec, table
from dashboard_core.learners.tuning.trial import Trial
from dashboard_core.spec import Candidate, Recipe
from dashboard_core.tables.tuning import fitness_by_generation
from tests.cohorts import GRADES, PREDICTORS, cohort_from, simulated_frame
from tests.dashboard_core.tables.given import line

FRAME = simulated_frame(900, seed=3).dropna().reset_index(drop=True)
RECIPES = {
    "straight": Recipe(curvature="none"),
    "one hot": Recipe(curvature="none", encode="one_hot", scale="min_max"),
    "squares": Recipe(curvature="squares", curved=("age",)),
    "bands": Recipe(curvature="none", bands={"age": (55, 65)}),
    "boruta": Recipe(select="boruta", boruta_rounds=15),
}
LIMITS = ["odds_ratio", "lower", "upper"]


@pytest.fixture(scope="module")
def study(pool):
    spec = simple_spec("event", predictors=PREDICTORS, validation="holdout")
    candidates = [Candidate(name=name, algorithm="logistic", recipe=recipe) for name, recipe in RECIPES.items()]
    outcomes = [*spec.outcomes, {"name": "grade", "column": "grade", "classes": GRADES}]
    spec = spec.changed(candidates=[*candidates, Candidate(name="knn", algorithm="knn")], outcomes=outcomes)
    return run_study(cohort_from(FRAME), spec, pool=pool)


def training_rows(study, outcome="event"):
    return FRAME.iloc[study.task(outcome).splits[0].train]


def by_statsmodels(study, age, contrast):
    fitted = formulas.logit(f"event ~ {age} + bmi + smoker + region + noise", training_rows(study)).fit(disp=False)
    test = fitted.t_test(np.array([contrast.get(term, 0) for term in fitted.params.index]))
    return np.exp([test.effect[0], *test.conf_int()[0]])


@pytest.mark.parametrize("model", ["straight", "one hot"])
def test_odds_ratios_are_in_the_predictors_own_units(study, model):
    found = table(study, "odds_ratios", "event", models=model)
    commonest = training_rows(study)["region"].mode()[0]
    other = "South" if commonest != "South" else "North"
    contrasts = {
        ("bmi", "per unit"): {"bmi": 1},
        ("smoker", "Yes vs No"): {"smoker[T.Yes]": 1},
        ("region", f"{other} vs {commonest}"): {f"region[T.{other}]": 1, f"region[T.{commonest}]": -1},
    }
    for (predictor, words), contrast in contrasts.items():
        ours = line(found, predictor=predictor, contrast=words)[LIMITS].astype(float)
        np.testing.assert_allclose(ours, by_statsmodels(study, "age", contrast), rtol=1e-5)


def test_odds_ratios_of_curves_and_bands(study):
    found, (low, high) = table(study, "odds_ratios", "event"), training_rows(study)["age"].quantile([0.25, 0.75])
    curved = line(found, model="squares", predictor="age")[LIMITS].astype(float)
    contrast = {"age": high - low, "I(age ** 2)": high**2 - low**2}
    np.testing.assert_allclose(curved, by_statsmodels(study, "age + I(age ** 2)", contrast), rtol=1e-5)
    oldest = line(found, model="bands", contrast="65 or more vs under 55")[LIMITS].astype(float)
    bands = by_statsmodels(study, "I(age >= 55) + I(age >= 65)", {"I(age >= 55)[T.True]": 1, "I(age >= 65)[T.True]": 1})
    np.testing.assert_allclose(oldest, bands, rtol=1e-5)


def test_odds_ratios_of_classes_are_against_the_first(study):
    rows = training_rows(study, "grade").assign(code=lambda rows: rows["grade"].map(GRADES.index))
    fitted = formulas.mnlogit("code ~ age + bmi + smoker + region + noise", rows).fit(disp=False)
    found = table(study, "odds_ratios", "grade", models="straight").query("predictor == 'age'")
    assert list(found["class"]) == list(GRADES[1:])
    np.testing.assert_allclose(found["upper"], np.exp(fitted.params + 1.959964 * fitted.bse).loc["age"], rtol=1e-5)


def test_every_method_finds_the_planted_predictors(binary_study):
    found = table(binary_study, "importance")
    for (_, method), rows in found.groupby(["model", "method"]):
        assert sorted(rows["predictor"]) == sorted(PREDICTORS)
        ranked = rows.set_index("predictor")["importance"]
        assert ranked["age"] > ranked["noise"]
        assert method != "gain" or ranked.sum() == pytest.approx(1)
    methods = found.groupby("model")["method"].agg(set)
    assert methods["lasso"] == {"permutation", "coefficient", "shap"}
    assert methods["boosting"] == {"permutation", "gain", "shap"}


def test_permutation_matches_a_plain_shuffle(study):
    task, random = study.task("event"), np.random.default_rng(0)
    people, model = FRAME.iloc[task.splits[0].test], study.fit(task, "straight").model

    def loss(frame):
        return -np.log(model.predict(frame)[np.arange(len(frame)), people["event"]]).mean()

    plain = np.mean([loss(people.assign(age=random.permutation(people["age"]))) for _ in range(30)]) - loss(people)
    found = line(table(study, "importance", "event", models="straight", methods="permutation"), predictor="age")
    assert found["lower"] < plain < found["upper"] and found["lower"] > 0


@pytest.mark.parametrize(("model", "scale"), [("squares", logit), ("knn", lambda risk: risk)])
def test_shap_values_add_up_to_the_prediction(study, model, scale):
    people = table(study, "shap", "event", models=model).groupby("row").agg({"shap": "sum", "risk": "first"})
    np.testing.assert_allclose(people["shap"], scale(people["risk"]) - scale(people["risk"]).mean(), atol=1e-6)


def test_under_cross_validation_each_person_is_explained_by_the_model_that_held_them_out(cv_study):
    people = table(cv_study, "shap", models="logistic").groupby("row").agg({"shap": "sum", "risk": "first"})
    baseline = logit(people["risk"]) - people["shap"]
    for split in cv_study.tasks[0].splits[:3]:
        assert np.ptp(baseline[baseline.index.isin(split.test + 1)]) < 1e-6


def test_boruta_lists_its_decisions(study):
    decisions = table(study, "boruta", "event").set_index("predictor")["decision"]
    assert decisions["age"] == "confirmed" and decisions["noise"] != "confirmed" and decisions.iloc[-1] == "shadow"


def test_the_chosen_trial_is_the_best_and_is_the_model(study):
    trials, summary = (table(study, name, "event", models="knn") for name in ("trials", "tuners"))
    chosen = line(trials, chosen=True)
    assert chosen["score"] == trials["score"].min() == trials["best_so_far"].iloc[-1] == summary["score"].item()
    assert all(
        chosen[f"setting_{name}"] == value for name, value in study.fit(study.tasks[0], "knn").model.settings.items()
    )


def test_a_generation_is_the_trials_alive_in_it():
    lives = [(0.6, 0, 0), (0.8, 0, 1), (0.9, 1, 1)]
    trials = tuple(Trial({}, score, -score, 1.0, born, last) for score, born, last in lives)
    found = fitness_by_generation({"search": trials}, {"search": "auc"})
    np.testing.assert_allclose(found[["best", "mean", "trials"]], [[0.8, 0.7, 2], [0.9, 0.85, 3]])


def test_season_and_box_tidwell_recover_what_was_planted(pool):
    random = np.random.default_rng(0)
    day, bent, straight = random.integers(365, size=3_000), random.uniform(-2, 2, 3_000), random.uniform(1, 5, 3_000)
    marker = 60 + 9 * np.cos(2 * np.pi * (day - 200) / 365.25) - 4 * bent**2 - straight + random.logistic(0, 4, 3_000)
    drawn = pd.Timestamp("2021-01-01") + pd.to_timedelta(day, "D")
    cohort = cohort_from(pd.DataFrame({"marker": marker, "drawn": drawn, "bent": bent, "straight": straight}))
    outcome = {"name": "low", "column": "marker", "below": 50, "season_column": "drawn"}
    spec = simple_spec("marker", predictors=["bent", "straight"], algorithms=["logistic"]).changed(outcomes=[outcome])
    study = run_study(cohort, spec, pool=pool)
    season = table(study, "season")
    assert season["n"].sum() == 3_000 and season.at[season["mean"].idxmax(), "month"] in ("Jul", "Aug")
    assert season["amplitude"].iloc[0] == pytest.approx(9, abs=0.7) and np.ptp(season["adjusted_mean"]) < 3
    assert table(study, "box_tidwell")["shape"].tolist() == ["Curved", "No sign of a curve"]
    rows = study.task().splits[0].train
    x = straight[rows]
    design = np.column_stack([np.ones(len(rows)), bent[rows], x, x * np.log(x)])
    adjusted = Logit(study.task().target.labels[rows], design).fit(disp=False)
    assert table(study, "box_tidwell")["p_value"].iloc[1] == pytest.approx(adjusted.pvalues[3], abs=1e-6)


def test_box_tidwell_still_adjusts_when_a_rare_level_has_no_events(pool):
    random = np.random.default_rng(0)
    x, ward = random.uniform(1, 5, 900), random.choice(["a", "b", "c"], 900, p=[0.5, 0.47, 0.03])
    event = (x + 2 * (ward == "b") + random.logistic(size=900) > 4) & (ward != "c")
    cohort = cohort_from(pd.DataFrame({"y": event.astype(int), "x": x, "ward": ward}))
    study = run_study(cohort, simple_spec("y", algorithms=["ridge"], validation="holdout"), pool=pool)
    rows = study.task().splits[0].train
    rows = rows[ward[rows] != "c"]
    design = np.column_stack([np.ones(900), ward == "b", x, x * np.log(x)])
    adjusted = Logit(event[rows], design[rows]).fit(disp=False)
    found = table(study, "box_tidwell").iloc[0]
    assert [found["coefficient"], found["p_value"]] == pytest.approx(
        [adjusted.params[3], adjusted.pvalues[3]], abs=1e-6
    )
