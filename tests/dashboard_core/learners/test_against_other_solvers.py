"""The learners that we solve ourselves, against libraries that solve the same problem another way."""

import numpy as np
import pytest
from scipy.special import softmax as scipy_softmax
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC
from statsmodels.discrete.discrete_model import MNLogit

from dashboard_core.learners import learner
from dashboard_core.learners.base import Training
from dashboard_core.learners.probabilities import softmax
from tests.cohorts import observed


def training(class_count, rows=300, x=None, labels=None, **sampling):
    random = np.random.default_rng(3)
    x = random.normal(size=(rows, 6)) if x is None else x
    if labels is None:
        scores = x[:, :3] @ random.normal(size=(3, class_count))
        labels = (scores + random.gumbel(size=scores.shape)).argmax(axis=1)
    return Training(
        x,
        observed(labels, class_count, **sampling),
        np.arange(x.shape[1]),
        tuple(f"x{j}" for j in range(x.shape[1])),
        0,
    )


def test_softmax_of_the_cnn_papers_worked_example():
    scores = np.array([[1.06, 1.14, 1.18, 1.20]])
    np.testing.assert_allclose(softmax(scores), [[0.2293, 0.2484, 0.2585, 0.2638]], atol=5e-5)
    np.testing.assert_allclose(softmax(scores * 1e3), scipy_softmax(scores * 1e3, axis=1))


@pytest.mark.parametrize("class_count", [2, 4])
def test_logistic_estimates_and_covariance_match_statsmodels(class_count):
    data = training(class_count)
    weights = learner("logistic").fit(data, {}).parameters
    expected = MNLogit(data.observed.labels, np.column_stack([np.ones(300), data.x])).fit(disp=False, tol=1e-12)
    table = np.vstack([weights["intercept"], weights["coefficients"]])
    np.testing.assert_allclose(table[:, 1:], expected.params, atol=1e-6)
    np.testing.assert_allclose(weights["covariance"], expected.cov_params(), atol=1e-5)


def test_separation_is_named_and_leaves_finite_risks():
    data = training(2)
    data.x[:, 5] = (data.observed.labels == 1) & (np.arange(300) < 30)
    learned = learner("logistic").fit(data, {})
    assert '"x5"' in learned.notes[0]
    assert '"x0"' not in learned.notes[0]
    assert np.isnan(np.diag(learned.parameters["covariance"])).tolist() == [False] * 6 + [True]
    assert learner("logistic").predict(learned.parameters, data.x).min() > 1e-6


def test_a_repeated_column_changes_no_risk():
    data = training(2)
    doubled = training(2, x=np.column_stack([data.x, 2 * data.x[:, 0] - data.x[:, 1]]), labels=data.observed.labels)
    logistic = learner("logistic")
    learned = logistic.fit(doubled, {})
    assert '"x6"' in learned.notes[0]
    expected = logistic.predict(logistic.fit(data, {}).parameters, data.x)
    np.testing.assert_allclose(logistic.predict(learned.parameters, doubled.x), expected, atol=1e-8)


def test_more_terms_than_rows_is_explained():
    data = training(2, x=np.random.default_rng(0).normal(size=(40, 60)))
    assert "more terms than training rows" in learner("logistic").fit(data, {}).notes[0]


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize(("name", "mix"), [("lasso", 1.0), ("elastic_net", 0.3), ("ridge", 0.0)])
def test_penalised_fits_match_saga(name, mix, class_count):
    data, penalty = training(class_count), 0.03
    weights = learner(name).fit(data, {"penalty": penalty, "mix": mix}).parameters
    saga = LogisticRegression(C=1 / (300 * penalty), l1_ratio=mix, solver="saga", tol=1e-10, max_iter=50_000)
    expected = saga.fit(data.x, data.observed.labels).predict_proba(data.x)
    np.testing.assert_allclose(learner(name).predict(weights, data.x), expected, atol=1e-4)


@pytest.mark.parametrize("name", ["lasso", "boosting", "knn", "neural_net"])
def test_a_step_of_the_path_is_the_model_with_that_setting(name):
    data, algorithm = training(2), learner(name)
    settings = {key: hyperparameter.default for key, hyperparameter in algorithm.hyperparameters.items()}
    steps = algorithm.path.walk(data, data.x[:20], settings)
    value, walked = [next(steps) for _ in range(12 if name == "lasso" else 3)][-1]
    fitted = algorithm.fit(data, {**settings, algorithm.path.setting: value})
    np.testing.assert_allclose(algorithm.predict(fitted.parameters, data.x[:20]), walked, atol=2e-3)


def test_svm_matches_liblinear_on_the_exact_kernel():
    data = training(2, rows=120)
    weights = learner("svm").fit(data, {"cost": 1.0, "kernel_width": 1.0}).parameters
    strengths, directions = np.linalg.eigh(rbf_kernel(data.x, gamma=1 / data.x.var(axis=0).sum()))
    features = directions * np.sqrt(strengths)
    machine = LinearSVC(C=1000 / 120, intercept_scaling=100, tol=1e-10, dual=False).fit(features, data.observed.labels)
    ours = np.log(learner("svm").predict(weights, data.x)) @ [-1, 1]
    np.testing.assert_allclose(ours, machine.decision_function(features), atol=1e-3)


def test_knn_matches_scikit_learn_plus_a_quarter_of_an_average_neighbour():
    data = training(3, x=np.random.default_rng(1).integers(-900, 900, (200, 4)) / 256)
    people = np.random.default_rng(2).integers(-900, 900, (30, 4)) / 256
    votes = 7 * KNeighborsClassifier(7).fit(data.x, data.observed.labels).predict_proba(people)
    weights = learner("knn").fit(data, {"neighbours": 7}).parameters
    np.testing.assert_allclose(learner("knn").predict(weights, people), (votes + data.class_shares / 4) / 7.25)


WEIGHT = np.random.default_rng(8).lognormal(size=300)


@pytest.mark.parametrize("class_count", [2, 3])
@pytest.mark.parametrize(("name", "mix", "penalty"), [("logistic", 0, 1e-9), ("lasso", 1, 0.03), ("ridge", 0, 0.03)])
def test_weighted_regressions_match_saga(name, mix, penalty, class_count):
    data = training(class_count, weight=WEIGHT)
    parameters = learner(name).fit(data, {"penalty": penalty}).parameters
    saga = LogisticRegression(
        C=1 / (WEIGHT.sum() * penalty), l1_ratio=mix, solver="saga" if mix else "lbfgs", tol=1e-10, max_iter=50_000
    )
    expected = saga.fit(data.x, data.observed.labels, WEIGHT).predict_proba(data.x)
    np.testing.assert_allclose(learner(name).predict(parameters, data.x), expected, atol=1e-4)


def test_the_weighted_svm_matches_liblinear():
    data = training(2, rows=120, weight=WEIGHT[:120])
    parameters = learner("svm").fit(data, {"cost": 1.0, "kernel_width": 1.0}).parameters
    eigenvalues, eigenvectors = np.linalg.eigh(rbf_kernel(data.x, gamma=1 / data.x.var(axis=0).sum()))
    features = eigenvectors * np.sqrt(eigenvalues)
    machine = LinearSVC(C=1000 / 120, intercept_scaling=100, tol=1e-10, dual=False)
    expected = machine.fit(features, data.observed.labels, data.observed.weight).decision_function(features)
    np.testing.assert_allclose(np.log(learner("svm").predict(parameters, data.x)) @ [-1, 1], expected, atol=1e-3)
