import numpy as np
import pytest
from scipy.special import expit

from dashboard_core import run_study, simple_spec, table
from dashboard_core.stats.auc import auc
from dashboard_core.stats.cross_validation import training_noise, widening
from dashboard_core.stats.estimate import Z_95
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.regression import fit_regression, with_intercept
from dashboard_core.stats.sampling import Sampling


def cross_validated(people, predictors, effect, random):
    """Logistic regression's held-out risks in five folds, and the training noise of its five models."""
    design = with_intercept(random.normal(size=(people, predictors)))
    event = random.random(people) < expit(effect * design[:, 1] - 0.5)
    fold = np.argsort(np.argsort(event, kind="stable")) % 5
    fits = [fit_regression(design[fold != k], event[fold != k], Sampling.of(np.sum(fold != k))) for k in range(5)]
    scores = np.array([design @ fit.coefficients for fit in fits])
    return HeldOut.of(event, scores[fold, np.arange(people), 1]), training_noise(scores)


def test_on_noise_the_interval_holds_a_half_19_times_in_20_where_delongs_does_not():
    random = np.random.default_rng(0)
    runs = [cross_validated(180, 6, 0, random) for _ in range(300)]

    def coverage(widened):
        found = [auc(held).estimate(widening(5, noise) if widened else 1) for held, noise in runs]
        return np.mean([each.lower <= 0.5 <= each.upper for each in found])

    assert coverage(widened=False) < 0.9
    assert 0.93 < coverage(widened=True) < 0.99


def test_a_large_cohort_with_a_strong_signal_has_little_training_noise():
    assert cross_validated(8_000, 3, 2, np.random.default_rng(0))[1] < 0.06


def test_models_that_give_everyone_one_risk_are_all_noise():
    assert training_noise(np.log(np.full((5, 20, 2), 0.5))) == 1


def test_only_trained_models_are_widened_and_differences_most(cohort, pool):
    spec = simple_spec("event", predictors=["age", "bmi"], algorithms=["logistic"], risks=["noise"], validation="cv")
    study = run_study(cohort, spec, pool=pool)
    risks = table(study, "predictions")
    trained, given = (
        auc(HeldOut.of(rows["observed"].to_numpy(bool), rows["risk"].to_numpy())) for _, rows in risks.groupby("model")
    )

    def variances(name):
        found = table(study, name, metrics=["auc" if name == "performance" else "auc_difference"])
        return (((found["upper"] - found["lower"]) / 2 / Z_95) ** 2).tolist()

    noise = study.fits[0].training_noise
    assert 0.05 < noise < 0.6
    assert variances("performance") == pytest.approx([trained.se**2 * (1 + 1.25 * noise), given.se**2])
    assert variances("comparison") == pytest.approx([(trained - given).se ** 2 * 2.25])
