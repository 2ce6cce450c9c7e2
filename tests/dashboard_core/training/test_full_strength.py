"""Default models on cohorts that are far from linear, or very wide; and how long they are expected to take."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.metrics import log_loss, roc_auc_score

from dashboard_core import run_study, simple_spec, table
from dashboard_core.learners import learner
from dashboard_core.learners.base import Training
from dashboard_core.outcomes.task import Target
from dashboard_core.recipes.fitting import fit_recipe
from dashboard_core.spec import Recipe
from dashboard_core.training import duration
from dashboard_core.training.plan import plan_study
from tests.cohorts import cohort_from


def simulated(rows, columns, log_odds, seed=0):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, columns)).round(3)
    y = (random.random(rows) < expit(log_odds(x.T))).astype(int)
    return pd.DataFrame(x).add_prefix("x").assign(y=y, split=np.where(np.arange(rows) % 2, "train", "test"))


@pytest.fixture(scope="module")
def chequered(pool):
    frame = simulated(3_000, 3, lambda x: 8 * np.sin(2 * x[0]) * np.sin(2 * x[1]))
    spec = simple_spec("y", algorithms=["random_forest", "boosting"], split_column="split")
    return frame, run_study(cohort_from(frame), spec, pool=pool)


@pytest.mark.parametrize(
    ("name", "rival"),
    [
        ("random_forest", RandomForestClassifier(100, random_state=0)),
        ("boosting", HistGradientBoostingClassifier(learning_rate=0.05, random_state=0)),
    ],
)
def test_trees_keep_up_with_scikit_learn_far_from_linear(chequered, name, rival):
    frame, study = chequered
    train, test = (frame[frame["split"] == part] for part in ("train", "test"))
    theirs = rival.fit(train.filter(like="x"), train["y"]).predict_proba(test.filter(like="x"))
    ours = study.fit(study.task(), name).held_out[0]
    assert log_loss(ours.labels, ours.probabilities) < log_loss(test["y"], theirs) + 0.01


def test_out_of_bag_risks_describe_the_forest_that_is_kept(chequered):
    fit = chequered[1].fit(chequered[1].task(), "random_forest")
    unseen, tested = fit.developments[0].out_of_fold, fit.held_out[0]
    areas = [roc_auc_score(each.labels, each.probabilities[:, 1]) for each in (unseen, tested)]
    assert fit.model.settings["trees"] == 500 and areas[0] == pytest.approx(areas[1], abs=0.02)


def test_boruta_gives_a_yes_or_no_the_chance_that_a_measurement_has():
    for seed in range(3):
        frame = simulated(1_000, 11, lambda x: np.log(1.8) * (x[0] > 0) - 0.8, seed)
        predictors = frame.filter(like="x").assign(x0=(frame["x0"] > 0).astype(float))
        observed = Target(("No", "Yes"), frame["y"].to_numpy()).observed(np.arange(1_000))
        decisions = fit_recipe(
            Recipe(select="boruta", boruta_rounds=15), predictors, observed, seed
        ).selection.decisions
        assert decisions[0] != "rejected" and "confirmed" not in decisions[1:]


@pytest.mark.parametrize("name", ["lasso", "elastic_net", "ridge"])
def test_a_penalised_fit_needs_memory_for_the_cells_and_not_the_square_of_the_columns(name):
    frame = simulated(60, 6_000, lambda x: 2 * x[0])
    x, observed = (
        frame.filter(like="x").to_numpy(),
        Target(("No", "Yes"), frame["y"].to_numpy()).observed(np.arange(60)),
    )
    tracemalloc.start()
    learner(name).fit(Training(x, observed, np.arange(6_000), (), 0), {"penalty": 0.05})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * x.nbytes


def test_what_makes_no_sense_on_wide_data_is_left_out_with_the_reason(pool):
    cohort = cohort_from(simulated(120, 1_100, lambda x: 2 * x[0]))
    spec = simple_spec("y", algorithms=["logistic", "lasso", "ridge", "cnn", "soft_voting"], split_column="split")
    study = run_study(cohort, spec, pool=pool)
    assert [fit.name for fit in study.fits] == ["lasso", "ridge", "soft_voting"] and not study.lost
    assert all("1,100 terms" in each.reason for each in study.failures) and len(study.failures) == 2
    assert set(table(study, "comparison")["reference"]) == {"lasso"}
    assert table(study, "importance", models=["lasso"], methods=["permutation"])["predictor"].iloc[0] == "x0"


def estimate(columns=10, **candidate):
    cohort = cohort_from(simulated(400, columns, lambda x: x[0]))
    planned = plan_study(cohort, simple_spec("y", split_column="split").changed(candidates=[candidate]))
    return duration.estimate_seconds(cohort, planned.spec, planned.tasks, 1)


@pytest.mark.parametrize(
    ("algorithm", "settings"),
    [
        ("random_forest", {"trees": 5_000, "leaf_size": 1}),
        ("boosting", {"rounds": 3_000, "depth": 12}),
        ("neural_net", {"epochs": 1_000, "width": 512}),
    ],
)
def test_the_estimate_of_time_reads_the_settings(algorithm, settings):
    assert estimate(algorithm=algorithm, settings=settings) > 10 * estimate(algorithm=algorithm)


def test_the_estimate_of_time_reads_the_width_and_learns_the_machines_pace(tmp_path, monkeypatch):
    monkeypatch.setattr(duration, "_pace_file", lambda: tmp_path / "pace")
    first = estimate(algorithm="bilstm")
    assert estimate(100, algorithm="bilstm") > 5 * first
    for _ in range(8):
        duration.learn_pace(estimated=10, taken=30)
    assert estimate(algorithm="bilstm") == pytest.approx(3 * first, rel=0.01)
    (tmp_path / "pace").write_text("damaged")
    assert estimate(algorithm="bilstm") == first
