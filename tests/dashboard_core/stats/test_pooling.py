import json
from pathlib import Path

import numpy as np
import pytest

from dashboard_core.stats.pooling import pool

ANSWERS = json.loads((Path(__file__).parent / "reference" / "evidence.json").read_text())


@pytest.mark.parametrize("case", ANSWERS["pooled"])
def test_pooling_is_metafors(case):
    found = pool(np.array(case["values"]), np.array(case["errors"]))
    assert [found.mean.value, found.mean.lower, found.mean.upper, found.tau2, found.i2] == pytest.approx(
        [case[key] for key in ("mean", "lower", "upper", "tau2", "i2")], abs=1e-6
    )
    assert [found.prediction.lower, found.prediction.upper] == pytest.approx(case["prediction"], abs=1e-6)


def test_the_prediction_interval_holds_most_new_sites():
    random, held = np.random.default_rng(0), []
    for _ in range(150):
        errors, truths = random.uniform(0.05, 0.2, 15), random.normal(1, 0.4, 16)
        found = pool(random.normal(truths[:15], errors), errors).prediction
        held.append(found.lower < truths[15] < found.upper)
    assert 0.9 < np.mean(held) < 1


def test_too_few_sites_are_explained():
    assert "two sites" in pool(np.ones(1), np.ones(1)).mean.note
    two = pool(np.array([1.0, 2.0]), np.ones(2))
    assert two.mean.value == pytest.approx(1.5)
    assert np.isnan(two.prediction.lower) and "three sites" in two.prediction.note
