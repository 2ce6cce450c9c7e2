"""The verdict and cautions, on risks whose faults are known."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from dashboard_core import table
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
    assert '1 in "1"' in cautions and "ran out of memory" in cautions
