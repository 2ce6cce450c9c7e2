"""The verdict and cautions, on risks whose faults are known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from statsmodels.stats.multitest import multipletests

from dashboard_core import table
from dashboard_core.api import readable
from dashboard_core.evaluation.views import class_views, view_named
from dashboard_core.outcomes.targets import make_target
from dashboard_core.spec import Outcome
from dashboard_core.study.study import Failure
from tests.dashboard_core.tables.given import study_of, true_odds

EVENT, ODDS = true_odds()
NOISE = np.random.default_rng(1).normal(size=(2, ODDS.size))


def verdict(**risks):
    return table(study_of(EVENT, **risks), "verdict").set_index("topic")


def test_a_much_better_model_wins():
    found = verdict(blurred=expit(ODDS + 2 * NOISE[0]), sound=expit(ODDS))
    assert found.at["best", "model"] == found.at["difference", "model"] == "sound"
    assert found.at["difference", "headline"] == "The lead is more than noise"
    assert "blurred, is 0." in found.at["difference", "detail"]


def test_equally_good_models_have_no_clear_winner():
    found = verdict(
        one=expit(ODDS + 0.2 * NOISE[0]), other=expit(ODDS + 0.2 * NOISE[1]), poor=expit(ODDS + 3 * NOISE[0])
    )
    assert found.at["difference", "headline"] == "No clear winner"
    assert found.at["difference", "detail"].endswith("ahead only of poor.")


def test_noise_is_not_crowned():
    assert "better than chance" in verdict(one=expit(NOISE[0]), other=expit(NOISE[1])).at["best", "headline"]


@pytest.mark.parametrize(
    ("odds", "flaw"),
    [(ODDS + 1, "too high"), (ODDS - 1, "too low"), (2 * ODDS, "too extreme"), (ODDS / 2, "too cautious")],
)
def test_miscalibration_is_named_in_the_right_direction(odds, flaw):
    found = verdict(sound=expit(ODDS), flawed=expit(odds)).loc["calibration"]
    assert found["headline"] == "flawed is miscalibrated" and flaw in found["detail"]


def test_classes_are_ranked_by_log_loss(graded_study):
    losses = table(graded_study, "performance", metrics=["log_loss"]).query("`class` == ''").set_index("model")
    assert table(graded_study, "verdict")["model"].iloc[0] == losses["estimate"].idxmin()


@pytest.mark.parametrize(
    ("risk", "caution"),
    [
        (expit(-ODDS), "backwards"),
        (0.2 + 0.5 * EVENT + NOISE[0] / 100, "perfectly"),
        (np.full(ODDS.size, 0.3), "same risk"),
        (expit(ODDS).round(1), "exactly 0 or 1"),
    ],
)
def test_awkward_risks_get_a_warning(risk, caution):
    found = table(study_of(EVENT, sound=expit(ODDS), odd=risk), "cautions")
    assert set(found["model"]) == {"odd"}
    assert found.query("level == 'warning'")["caution"].str.contains(caution).any()


def test_few_events_and_failures_get_a_warning():
    study = study_of(np.arange(50) == 30, risk=np.linspace(0.01, 0.6, 50))
    failed = replace(study, failures=(Failure(study.tasks[0].key, "svm", "It ran out of memory."),))
    cautions = " ".join(table(failed, "cautions")["caution"])
    assert "1 with the outcome" in cautions and "ran out of memory" in cautions


def three_models():
    return {"one": expit(ODDS + 0.5 * NOISE[0]), "two": expit(ODDS + 0.6 * NOISE[1]), "sound": expit(ODDS)}


def test_hiding_models_changes_neither_the_verdict_nor_any_adjusted_p():
    study = study_of(EVENT, **three_models())
    assert table(study, "verdict", models=["two"]).equals(table(study, "verdict"))
    pairs = table(study, "comparison", pairs="all", metrics=["auc_difference"])
    assert pairs["p_holm"].tolist() == pytest.approx(multipletests(pairs["p_value"], method="holm")[1])
    (shown,) = table(study, "comparison", models=["sound"], metrics=["auc_difference"]).itertuples()
    assert shown.p_holm == pairs["p_holm"][1] and "3 tests" in shown.convention
    assert "all 3 pairs" in table(study, "verdict")["detail"][1]
    assert set(table(study, "consensus", models=["two", "sound"])["model"]) == {"consensus", "two", "sound"}


@pytest.mark.parametrize("is_cross_fitted", [False, True])
def test_a_model_with_anothers_ranking_is_not_tested_against_it_or_counted_twice(is_cross_fitted):
    shifts = 1 + is_cross_fitted * np.arange(ODDS.size) % 10 / 100
    study = study_of(EVENT, **three_models(), shifted=expit(ODDS + 0.6 * NOISE[1] + shifts))
    if is_cross_fitted:
        study = replace(study, fits=(*study.fits[:3], replace(study.fits[3], recalibrates="two")))
    pairs = table(study, "comparison", pairs="all").set_index(["metric", "model", "reference"])
    twins = pairs.loc["auc_difference", "shifted", "two"]
    assert twins[["lower", "p_value", "p_holm"]].isna().all() and twins["note"].startswith("No test")
    assert pairs.at[("brier_difference", "shifted", "two"), "p_value"] < 0.001
    assert table(study, "verdict")["detail"][:2].equals(
        table(study_of(EVENT, **three_models()), "verdict")["detail"][:2]
    )


def test_models_that_all_rank_alike_are_told_apart_only_by_calibration():
    found = verdict(sound=expit(ODDS), high=expit(ODDS + 1))
    assert "poorest" not in found.at["best", "detail"] and found.at["difference", "headline"] == "No clear winner"


def test_table_one_says_what_its_groups_are():
    study = study_of(EVENT, sound=expit(ODDS))
    headings = ["Overall", "Without the outcome", "With the outcome (event = 1)"]
    assert set(headings) < set(readable(table(study, "table_one")))
    assert "event: 1" in readable(table(study, "table_one", by="event"))


@pytest.mark.parametrize(
    ("worse", "name", "side"), [("lower", "below 0.6", np.less), ("higher", "at least 0.3", np.greater)]
)
def test_a_band_or_worse_is_named_by_its_one_cut(worse, name, side):
    cohort = study_of(EVENT, sound=expit(ODDS)).cohort
    target = make_target(cohort, Outcome(name="y", column="sound", cuts=(0.3, 0.6), worse=worse))
    view = view_named(class_views(target), "0.3 to below 0.6 or worse")
    assert view.name == name
    assert np.array_equal(view.event(target.labels), side(expit(ODDS), float(name.split()[-1])))
