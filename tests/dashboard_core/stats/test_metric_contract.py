"""What every metric promises about weights and people."""

import math
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings, strategies as st
from scipy.special import expit, softmax

from dashboard_core.spec import TuningMetric
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses
from dashboard_core.stats.loess import loess, loess_band
from dashboard_core.stats.metrics import AUC_INTERVALS, DIFFERENCES, METRICS, SLOPE_METHODS
from dashboard_core.stats.sampling import Sampling

EVERY_METRIC = [
    pytest.param(metric, kind, id=f"{key} {kind}")
    for key, metric in (METRICS | DIFFERENCES).items()
    for kind in ("of_event", "of_classes")
    if getattr(metric, kind)
] + [
    pytest.param(replace(METRICS[key], of_event=each.of_event), "of_event", id=name)
    for key, conventions in (("auc", AUC_INTERVALS), ("calibration_slope", SLOPE_METHODS))
    for name, each in conventions.items()
]
seeded = settings(max_examples=12, derandomize=True, deadline=None, database=None)


class People:
    """Some have tied risks, and an odd seed gives so few distinct risks that there is no curve."""

    def __init__(self, seed, kind):
        self.random, self.kind = np.random.default_rng(seed), kind
        self.size = int(self.random.integers(60, 140))
        self.probabilities = softmax(self.random.normal(size=(self.size, 3)), axis=1)
        self.labels = (self.probabilities.cumsum(axis=1) < self.random.random((self.size, 1))).sum(axis=1)
        self.risk = self.probabilities[:, 2].round(1 if seed % 2 else 2).clip(0.05, 0.9)

    def held(self, rows=slice(None), weight=None, person=None):
        sampling = Sampling.of(self.labels[rows].size, weight, person)
        if self.kind == "of_event":
            return HeldOut(self.labels[rows] == 2, self.risk[rows], sampling)
        return HeldOutClasses(self.labels[rows], self.probabilities[rows], sampling)


def same(first, second):
    assert math.isfinite(first.value)
    np.testing.assert_allclose(*([each.value, each.lower, each.upper] for each in (first, second)), atol=1e-8)


@pytest.mark.parametrize(("metric", "kind"), EVERY_METRIC)
class TestContract:
    @staticmethod
    @seeded
    @given(seed=st.integers(0, 10**6))
    def test_whole_weights_give_the_estimate_of_repeated_rows(metric, kind, seed):
        people = People(seed, kind)
        times = people.random.integers(1, 5, people.size)
        weighted, repeated = people.held(weight=times * 1.0), people.held(np.arange(people.size).repeat(times))
        assert metric.estimate(weighted).value == pytest.approx(metric.estimate(repeated).value, abs=1e-8)

    @staticmethod
    @seeded
    @given(seed=st.integers(0, 10**6), scale=st.sampled_from([1e-9, 0.3, 7e5]))
    def test_the_scale_of_the_weights_changes_nothing(metric, kind, seed, scale):
        people = People(seed, kind)
        weight = people.random.lognormal(size=people.size)
        same(metric.estimate(people.held(weight=weight)), metric.estimate(people.held(weight=weight * scale)))
        same(metric.estimate(people.held()), metric.estimate(people.held(weight=np.full(people.size, scale))))

    @staticmethod
    @seeded
    @given(seed=st.integers(0, 10**6), is_weighted=st.booleans())
    def test_copying_each_person_changes_neither_estimate_nor_interval(metric, kind, seed, is_weighted):
        people = People(seed, kind)
        weight = people.random.lognormal(size=people.size) if is_weighted else np.ones(people.size)
        rows = people.random.permutation(np.arange(people.size).repeat(10))
        same(metric.estimate(people.held(weight=weight)), metric.estimate(people.held(rows, weight[rows], rows)))


def test_tuners_choose_among_metrics_of_all_classes_that_have_a_direction():
    assert all(METRICS[key].of_classes and METRICS[key].better for key in get_args(TuningMetric))


@pytest.mark.parametrize("span", [0.2, 0.75])
def test_weighted_loess_equals_a_weighted_line_at_each_point(span):
    random = np.random.default_rng(5)
    risk, weight = random.beta(0.5, 6, 3_000), random.integers(1, 40, 3_000) * 1.0
    event, at, direct = random.random(3_000) < risk, np.quantile(risk, np.linspace(0, 1, 15)), []
    for point in at:
        reach = np.sort(np.abs(risk - point).repeat(weight.astype(int)))[int(weight.sum() * span) - 1]
        kernel = np.clip(1 - np.abs((risk - point) / reach) ** 3, 0, None) ** 3
        direct.append(np.polyfit((risk - point) / reach, event, 1, w=np.sqrt(kernel * weight))[1])
    np.testing.assert_allclose(loess(HeldOut.of(event, risk, weight), at, span), direct, atol=1e-7)


def test_the_band_covers_the_diagonal_when_rows_are_weighted_and_go_together():
    at, covered = np.array([0.15, 0.3, 0.5]), []
    for seed in range(200):
        random, person = np.random.default_rng(seed), np.arange(400).repeat(4)
        risk = expit(random.normal(-0.8, 1, 400)[person] + random.normal(0, 0.2, 1_600))
        event = random.random(400)[person] < risk
        band = loess_band(HeldOut.of(event, risk, random.lognormal(0, 0.5, 400)[person], person), at)
        covered.append((band.lower <= at) & (at <= band.upper))
    assert np.mean(covered, axis=0) == pytest.approx(0.95, abs=0.045)
