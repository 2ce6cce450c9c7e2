import numpy as np
import pytest

from dashboard_core.stats.instability import bootstrap_people, crossing_share, optimism


def test_a_person_is_drawn_with_all_their_rows():
    person = np.repeat(np.arange(50), 3)
    times = np.bincount(bootstrap_people(person, np.random.default_rng(0)), minlength=150).reshape(50, 3)
    assert (times == times[:, :1]).all()
    assert times[:, 0].sum() == 50 and times.max() > 1


def test_a_risk_at_the_threshold_is_flagged():
    rebuilt = np.array([[0.2, 0.2], [0.1, 0.1], [0.3, 0.1], [0.4, 0.1]])
    assert crossing_share(np.array([0.2, 0.19]), rebuilt, 0.2).tolist() == [0.25, 0.25]


def test_rebuilds_with_no_estimate_are_counted():
    found = optimism(np.array([0.9, np.nan, 0.8]), np.array([0.7, 0.7, 0.7]))
    assert found.value == pytest.approx(0.15)
    assert "1 of the rebuilds" in found.note
