"""Statistics at a horizon. `reference/censored.R` gave the expected values, from riskRegression and survival."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.metrics import METRICS, metrics_in
from dashboard_core.stats.net_benefit import net_benefit
from dashboard_core.stats.over_time import at_risk, incidence, judged_at
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Ranking

REFERENCE = Path(__file__).with_name("reference")
ROWS, ANSWERS = pd.read_csv(REFERENCE / "censored.csv"), json.loads((REFERENCE / "censored.json").read_text())
HORIZON = 18.5


def followed(time, cause, risk, horizon, weight=None, person=None):
    follow_up = FollowUp(np.asarray(time, float), np.asarray(cause), horizon)
    sampling = Sampling.of(len(time), weight, person)
    return HeldOut(follow_up.event, np.asarray(risk, float), allow_for_censoring(sampling, follow_up))


def held(model="first", causes="competing", rows=ROWS, **sampling):
    cause = rows["cause"].clip(upper=2 if causes == "competing" else 1)
    return followed(rows["time"], cause, rows[model], HORIZON, **sampling)


def agrees(found, expected):
    assert found.value == pytest.approx(expected[0], abs=1e-6)
    assert len(expected) == 1 or found.se == pytest.approx(expected[1], rel=0.02)


@pytest.mark.parametrize("causes", ANSWERS)
class TestAgainstR:
    @pytest.mark.parametrize("model", ["first", "second"])
    def test_every_measure(self, causes, model):
        expected, ours = dict(ANSWERS[causes][model]), held(model, causes)
        weighted = held(model, causes, weight=ROWS["weight"].to_numpy(), person=ROWS["person"].to_numpy())
        agrees(METRICS["c_index"].influence(weighted), expected.pop("weighted_c_index"))
        agrees(METRICS["auc"].influence(judged_at(ours, 7.5)), expected.pop("earlier_auc"))
        assert net_benefit(Ranking(ours).counts([0.2, 0.5])) == pytest.approx(expected.pop("net_benefit"), abs=1e-6)
        for key, values in expected.items():
            agrees(METRICS[key].influence(ours), values)

    def test_the_paired_difference(self, causes):
        second, first = (METRICS["auc"].influence(held(model, causes)) for model in ("second", "first"))
        agrees(second - first, ANSWERS[causes]["auc_difference"])

    def test_the_curve_and_numbers_at_risk(self, causes):
        expected, ours, times = ANSWERS[causes], held(causes=causes), np.array([5, 10, HORIZON, 30])
        assert incidence(ours.sampling, times) == pytest.approx(expected["incidence"], abs=1e-9)
        assert at_risk(ours.sampling, times).tolist() == expected["at_risk"]
        errors = [METRICS["observed_share"].influence(judged_at(ours, time)).se for time in times]
        assert errors == pytest.approx(expected["incidence_se"], rel=0.02)


def numbers(metric, people):
    found = metric.estimate(people)
    assert np.isfinite(found.value)
    return pytest.approx([found.value, found.lower, found.upper], abs=1e-8, nan_ok=True)


@pytest.mark.parametrize("metric", [METRICS[key] for key in metrics_in()], ids=lambda metric: metric.key)
class TestContract:
    def test_with_no_censoring_it_equals_binary(self, metric):
        """All events come at one time, so that Harrell's C is the AUC too. The rest end at the horizon or compete."""
        event, competes = ROWS["cause"].to_numpy() == 1, ROWS["cause"].to_numpy() == 2
        timed = followed(np.where(event | competes, 3, HORIZON), ROWS["cause"], ROWS["first"], HORIZON)
        plain = metric.estimate(HeldOut.of(event, timed.risk))
        found = metric.estimate(timed)
        tolerance = 1e-3 if metric.key == "c_index" else 1e-12
        assert found.value == pytest.approx(plain.value, abs=1e-12)
        assert found.lower == pytest.approx(plain.lower, abs=tolerance, nan_ok=True)

    def test_whole_weights_give_the_estimate_of_repeated_rows(self, metric):
        times = np.ceil(ROWS["weight"]).astype(int)
        weighted, repeated = held(weight=7.0 * times.to_numpy()), held(rows=ROWS.loc[ROWS.index.repeat(times)])
        assert metric.estimate(weighted).value == pytest.approx(
            metric.estimate(repeated).value, abs=2e-4 if metric.key == "ici" else 1e-8
        )

    def test_copying_each_person_changes_neither_estimate_nor_interval(self, metric):
        rows, weight = ROWS.index.repeat(3).to_numpy(), ROWS["weight"].to_numpy()
        found = metric.estimate(held(rows=ROWS.loc[rows], weight=weight[rows], person=rows))
        assert [found.value, found.lower, found.upper] == numbers(metric, held(weight=weight))


def test_someone_followed_to_exactly_the_horizon_is_event_free_and_events_come_before_censorings():
    people = followed([1, 2, 2, 3, 5, 5], [1, 1, 0, 2, 0, 1], [0.9, 0.8, 0.7, 0.3, 0.2, 0.1], horizon=5)
    assert people.sampling.weight == pytest.approx([1, 1, 0, 4 / 3, 4 / 3, 4 / 3])
    counts = Ranking(people).rows([0.7, 0.0])
    assert counts.flagged.tolist() == [3, 6]
    assert (counts.false_positives.tolist(), counts.true_negatives.tolist()) == ([0, 2], [2, 0])


def test_nothing_is_estimated_beyond_follow_up_or_from_censored_rows_alone():
    assert "followed as far" in METRICS["auc"].estimate(followed([1, 2, 3], [1, 2, 0], [0.3, 0.2, 0.1], 5)).note
    assert "everyone has" in METRICS["auc"].estimate(followed([1, 2, 3], [1, 0, 1], [0.3, 0.2, 0.1], 5)).note
    first_is_censored = followed([1, 2, 6], [0, 1, 0], [0.9, 0.5, 0.1], 5)
    assert METRICS["average_precision"].estimate(first_is_censored).value == pytest.approx(1)


def half_censored(random, size):
    """Exponential times with a competing cause, so the true risk by time 1 has a closed form."""
    hazard, other = 0.35 * np.exp(0.8 * random.normal(size=size)), 0.15
    ends = np.array(
        [random.exponential(1 / 0.97, size), random.exponential(1 / hazard), random.exponential(1 / other, size)]
    )
    return followed(ends.min(axis=0), ends.argmin(axis=0), hazard / (hazard + other) * -np.expm1(-hazard - other), 1)


def test_with_half_censored_true_risks_are_calibrated_noise_is_chance_and_intervals_cover():
    random = np.random.default_rng(4)
    true = [half_censored(random, 1_000) for _ in range(300)]
    assert np.mean([each.sampling.known for each in true]) == pytest.approx(0.5, abs=0.02)
    noise = [HeldOut(each.event, random.permutation(each.risk), each.sampling) for each in true]
    truths = {"observed_expected": 1, "calibration_slope": 1, "calibration_intercept": 0, "auc": 0.5, "c_index": 0.5}
    for key, truth in truths.items():
        found = [METRICS[key].estimate(each) for each in (noise if truth == 0.5 else true)]
        assert np.mean([each.value for each in found]) == pytest.approx(truth, abs=0.005 if truth == 0.5 else 0.03)
        assert np.mean([each.lower <= truth <= each.upper for each in found]) == pytest.approx(0.95, abs=0.035), key
