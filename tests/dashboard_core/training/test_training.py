import time

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from dashboard_core import InputError, evaluate, run_study, simple_spec
from dashboard_core.learners.candidates import candidates_for
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.training.plan import plan_study
from dashboard_core.training.training import STOPPED_EARLY, start_training
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame


def spec_with(*candidates, **validation):
    spec = simple_spec("event", predictors=PREDICTORS)
    return spec.changed(candidates=candidates, validation={"method": "holdout", **validation})


def test_noise_stays_at_chance_under_every_encoder_selector_and_balancer(pool):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(3000, 4)).round(2), columns=list("abcd"))
    frame = frame.assign(many=[f"L{each}" for each in random.integers(150, size=3000)], y=random.random(3000) < 0.25)
    recipes = [{"encode": each, "balance": "oversample"} for each in ("one_hot", "label", "leave_one_out", "target")]
    candidates = [
        {"name": f"{name} {number}", "algorithm": name, "recipe": recipe, "tuner": {"effort": "quick"}}
        for number, recipe in enumerate([*recipes, {"select": "boruta", "boruta_rounds": 12}])
        for name in ("logistic", "boosting")
    ]
    spec = simple_spec("y").changed(
        candidates=[*candidates, {"algorithm": "stacking"}], validation={"test_share": 0.6, "tuning_folds": 2}
    )
    study = run_study(cohort_from(frame), spec, pool=pool)
    assert len(study.fits) == 11
    for fit in study.fits:
        for predictions in (fit.held_out[0], fit.developments[0].out_of_fold):
            assert auc(HeldOut.of(predictions.labels == 1, predictions.probabilities[:, 1])).value == pytest.approx(
                0.5, abs=0.06
            ), fit.name


def test_oversampling_is_corrected_unless_declined(cohort, pool):
    candidates = [
        {"name": str(correct), "algorithm": "logistic", "recipe": {"balance": "oversample", "correct_balance": correct}}
        for correct in (True, False)
    ]
    study = run_study(
        cohort, simple_spec("marker", below=35, predictors=PREDICTORS).changed(candidates=candidates), pool=pool
    )
    corrected, inflated = (fit.held_out[0].probabilities[:, 1].mean() for fit in study.fits)
    prevalence = study.fits[0].held_out[0].labels.mean()
    assert corrected == pytest.approx(prevalence, abs=0.02)
    assert inflated > 2 * prevalence


def test_cross_validation_tests_everyone_once_a_repeat_with_a_model_that_never_saw_them(cv_study):
    task, fit = cv_study.task(), cv_study.fits[0]
    assert [each.rows.tolist() for each in fit.held_out] == [task.rows.tolist()] * 2
    for split, development in zip(task.splits, fit.developments, strict=False):
        assert development.out_of_fold.rows.tolist() == split.train.tolist()
        expected = development.model.predict(cv_study.cohort.frame.take(split.test))
        np.testing.assert_array_equal(fit.held_out[split.repeat].probabilities[split.test], expected)
    assert len(fit.developments[-1].out_of_fold.rows) == len(task.rows)


def test_an_added_ensemble_reuses_the_earlier_fits(cv_study, pool):
    spec = cv_study.spec.changed(candidates=(*cv_study.spec.candidates, {"algorithm": "soft_voting"}))
    study = run_study(cv_study.cohort, spec, pool=pool, earlier=cv_study.fits)
    assert study.fits[:2] == cv_study.fits
    for repeat in range(2):
        first, second, mean = (fit.held_out[repeat].probabilities for fit in study.fits)
        np.testing.assert_allclose(mean, (first + second) / 2)


def test_one_changed_cell_or_seed_reuses_nothing(binary_study, pool):
    frame = simulated_frame()
    frame.loc[0, "noise"] += 1
    spec = binary_study.spec.changed(candidates=binary_study.spec.candidates[:1])
    for cohort, design in ((cohort_from(frame), spec), (binary_study.cohort, spec.changed(seed=2))):
        assert run_study(cohort, design, pool=pool, earlier=binary_study.fits).fits[0] not in binary_study.fits


def test_eighty_ten_ten_tunes_on_one_validation_set(cohort, pool):
    study = run_study(cohort, spec_with(*candidates_for(["soft_voting"]), test_share=0.1, tuning_share=0.1), pool=pool)
    for fit in study.fits:
        assert len(fit.held_out[0].rows) == len(fit.developments[0].out_of_fold.rows) == 60


def test_a_failed_model_says_why_and_loses_nothing_else(cohort, pool):
    empty = {"name": "banded away", "algorithm": "lasso", "recipe": {"bands": {"age": [500]}}}
    spec = spec_with({"algorithm": "logistic"}, empty, {"algorithm": "soft_voting"})
    study = run_study(cohort, spec.changed(predictor_sets=[{"columns": ["age"]}]), pool=pool)
    assert [fit.name for fit in study.fits] == ["logistic"]
    assert "leaves no predictor" in study.failures[0].reason
    assert '"banded away" did not train' in study.failures[1].reason


def test_cancel_keeps_finished_models_and_the_genetic_searchs_best(cohort, pool):
    endless = {"method": "genetic", "population": 40, "generations": 200, "select_predictors": True}
    slow = {"algorithm": "random_forest", "tuner": {"effort": "thorough"}, "settings": {"trees": 300}}
    job = start_training(
        plan_study(cohort, spec_with({"algorithm": "logistic"}, {"algorithm": "boosting", "tuner": endless}, slow)),
        pool,
    )
    while not (job.study.fits and len(job.trials.get((job.study.task().key, "boosting"), ())) > 2):
        assert not job.done
        time.sleep(0.02)
    job.cancel()
    assert job.wait(120)
    logistic, boosting = job.study.fits
    assert (logistic.name, job.study.failures[0].name) == ("logistic", "random_forest")
    assert STOPPED_EARLY in boosting.notes
    best = min(boosting.developments[0].trials, key=lambda trial: trial.loss)
    assert boosting.model.settings == best.settings
    assert not {term.predictor for term in boosting.model.terms} & set(best.left_out)


def test_an_existing_risk_is_judged_on_the_models_test_rows(pool):
    frame = simulated_frame().assign(old=np.linspace(0.1, 0.9, 600).round(4))
    frame.loc[:4, "old"] = None
    study = run_study(cohort_from(frame), spec_with({"algorithm": "logistic"}).changed(risk_columns=["old"]), pool=pool)
    trained, existing = (fit.held_out[0] for fit in study.fits)
    assert trained.rows.tolist() == existing.rows.tolist()
    np.testing.assert_allclose(existing.probabilities[:, 1], frame["old"][existing.rows])
    assert study.task().flow[-1].excluded == 5


def test_evaluating_a_score_keeps_it_as_a_ranking(cohort):
    held_out = evaluate(cohort, "event", ["age"]).fits[0].held_out[0]
    assert not held_out.is_risk
    assert held_out.probabilities[:, 1].tolist() == cohort.frame["age"].tolist()


COLUMNS = {
    "number": lambda random, n: random.normal(size=n),
    "huge": lambda random, n: random.normal(size=n) * 1e12,
    "spike": lambda random, n: np.where(np.arange(n) == 0, 1.0, 0.0),
    "skewed": lambda random, n: np.floor(random.exponential(0.7, n)) * random.random(n),
    "level": lambda random, n: random.choice(["<b>", "a[0]", "=1", "rare"], n, p=[0.5, 0.3, 0.18, 0.02]),
    "same": lambda random, n: np.ones(n),
}
RECIPES = st.fixed_dictionaries(
    {
        "impute": st.sampled_from(["median", "bagged_trees", "iterative", "carry_forward"]),
        "encode": st.sampled_from(["dummies", "one_hot", "label", "leave_one_out", "target"]),
        "curvature": st.sampled_from(["splines", "squares"]),
        "scale": st.sampled_from(["standard", "min_max"]),
        "balance": st.sampled_from(["none", "oversample"]),
        "yeo_johnson": st.booleans(),
    }
)


@settings(max_examples=25, derandomize=True, deadline=30_000)
@given(
    st.lists(st.sampled_from(list(COLUMNS)), min_size=1, unique=True),
    st.sampled_from([60, 120, 25]),
    st.sampled_from([0.3, 0, 0.97]),
    st.integers(2, 4),
    RECIPES,
)
def test_odd_cohorts_give_probabilities_or_a_plain_reason(pool, names, rows, missing, class_count, recipe):
    random = np.random.default_rng(rows)
    frame = pd.DataFrame({name: COLUMNS[name](random, rows) for name in names})
    frame = frame.mask(random.random(frame.shape) < missing).assign(y=random.integers(class_count, size=rows))
    algorithms = ("logistic", "lasso", "boosting", "svm", "knn")
    candidates = [{"algorithm": name, "recipe": recipe, "tuner": {"effort": "quick"}} for name in algorithms]
    spec = simple_spec("y", predictors=names).changed(
        candidates=candidates, validation={"method": "holdout", "tuning_folds": 2}
    )
    try:
        study = run_study(cohort_from(frame), spec, pool=pool)
    except InputError:
        return
    assert not [failure.reason for failure in study.failures if "unexpected" in failure.reason]
    for fit in study.fits:
        np.testing.assert_allclose(fit.held_out[0].probabilities.sum(axis=1), 1)
