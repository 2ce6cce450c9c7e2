from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, logit

from dashboard_core.learners import learner
from dashboard_core.learners.base import Training
from dashboard_core.learners.networks import dense, loop, sequence
from dashboard_core.learners.networks.architecture import Predicting
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut
from tests.cohorts import observed


def defaults(name, **changes):
    return {key: hyperparameter.default for key, hyperparameter in learner(name).all_hyperparameters.items()} | changes


def interaction(rows=1500):
    x = np.random.default_rng(0).normal(size=(rows, 5))
    return Training(x, observed((x[:, 0] * x[:, 1] > 0).astype(int)), np.arange(5), tuple("abcde"), 0)


@pytest.mark.parametrize("name", ["neural_net", "cnn_bilstm"])
def test_networks_learn_an_interaction_that_no_line_can(name):
    data = interaction()
    weights = learner(name).fit(data, defaults(name, epochs=30, ridge=1.0)).parameters
    assert auc(HeldOut.of(data.observed.labels == 1, learner(name).predict(weights, data.x)[:, 1])).value > 0.95


def test_other_settings_and_rows_compile_nothing_new():
    learner("cnn_bilstm").fit(interaction(), defaults("cnn_bilstm", epochs=1))
    compiled = loop._compiled.cache_info().currsize
    learner("cnn_bilstm").fit(interaction(700), defaults("cnn_bilstm", epochs=1, filters=4, units=2, dropout=0.3))
    assert loop._compiled.cache_info().currsize == compiled


def test_spare_weights_leave_the_scores_unchanged():
    data = interaction(20)
    weights = sequence.start(data, {"filters": 5, "units": 3}, np.random.default_rng(0))
    shapes = sequence.room(weights)
    roomy = loop._unpack(loop._pack(weights, shapes), shapes)
    expected = sequence.forward(weights, data.x, Predicting())
    np.testing.assert_allclose(
        sequence.forward(roomy, np.pad(data.x, ((0, 0), (0, 59))), Predicting()), expected, atol=1e-6
    )


def test_the_lstm_follows_the_textbook_equations():
    random = np.random.default_rng(0)
    weights = sequence.start(interaction(2), {"units": 3}, random)
    values = random.normal(size=(1, 6, sequence.EMBEDDING))
    states = sequence._read_both_ways(weights, values, Predicting())[0]
    for direction, steps in enumerate([values[0], values[0, ::-1]]):
        hidden = cell = np.zeros(3)
        for place, step in enumerate(steps):
            drive = np.tensordot(step, weights["lstm_input"][:, direction], 1)
            drive += np.tensordot(hidden, weights["lstm_state"][:, direction], 1)
            write, keep, show = expit(2 * drive[:3])
            cell = keep * cell + write * np.tanh(drive[3])
            hidden = show * np.tanh(cell)
            np.testing.assert_allclose(states[place, direction], hidden)


def test_merged_networks_give_the_mean_of_their_log_odds():
    data, network = interaction(200), learner("neural_net")
    parts = [network.fit(replace(data, seed=seed), defaults("neural_net", epochs=5)).parameters for seed in range(3)]
    each = [logit(network.predict(part, data.x)[:, 1]) for part in parts]
    assert np.std(each, axis=0).mean() > 0.01
    np.testing.assert_allclose(logit(network.predict(dense.merge(parts), data.x)[:, 1]), np.mean(each, axis=0))


def test_a_fit_says_whether_it_was_averaged_and_had_a_head_start(monkeypatch):
    data, network = interaction(200), learner("neural_net")
    method = network.fit(data, defaults("neural_net", epochs=1, networks=3)).method
    assert "of 3 fits from different random starts" in method and "starting from a ridge regression" in method
    monkeypatch.setattr(dense, "SMALL_COHORT", 200)
    assert network.fit(data, defaults("neural_net", epochs=1)).method == network.description


def test_on_a_small_cohort_the_network_starts_from_the_line():
    """The true log odds are known, and a single epoch is two steps."""
    random, slopes = np.random.default_rng(0), np.array([1.5, -1.0, 0.5, 0.0, 0.0])
    x = random.normal(size=(250, 5))
    data = replace(interaction(250), x=x, observed=observed((random.random(250) < expit(x @ slopes)).astype(int)))
    network = learner("neural_net")
    risks = network.predict(network.fit(data, defaults("neural_net", epochs=1)).parameters, x)[:, 1]
    assert 0.5 < np.polyfit(x @ slopes, logit(risks), 1)[0] < 1
