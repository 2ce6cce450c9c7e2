"""What is reused must equal what training afresh gives, and what can change a result must be trained again."""

import time

import numpy as np
import pytest

from dashboard_core import api, run_study, simple_spec
from dashboard_core.training.plan import plan_study
from dashboard_core.training.reuse import fit_keys
from dashboard_core.training.training import STOPPED_EARLY, start_training
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame

FRAME = simulated_frame(300).assign(weight=np.arange(300) % 3 + 1)


def design(outcome="Low", predictors="Five", cohort="Older", first="Plain", second="Sparse", both="Both"):
    return simple_spec("event").changed(
        outcomes=[{"name": outcome, "column": "marker", "below": 45}],
        predictor_sets=[{"name": predictors, "columns": PREDICTORS}],
        cohorts=[{"name": cohort, "filters": [{"column": "age", "operator": ">=", "value": 40}]}],
        candidates=[
            {"name": first, "algorithm": "logistic"},
            {"name": second, "algorithm": "lasso"},
            {"name": both, "algorithm": "soft_voting", "members": [first, second]},
        ],
        validation={"method": "holdout"},
    )


def keys(frame=FRAME, **changes):
    return list(fit_keys(plan_study(cohort_from(frame), design().changed(**changes))).values())


def test_new_names_and_unused_columns_train_nothing_and_give_what_training_would(pool, tmp_path):
    first = run_study(cohort_from(FRAME), design(), pool=pool, resume_folder=tmp_path)
    cohort = cohort_from(FRAME.drop(columns="grade").assign(site="A", extra=1))
    renamed = design("Deficient", "Usual", "Adults", first="Sparse", second="Plain", both="Mean")
    assert api.still_to_train(plan_study(cohort, renamed), {fit.key for fit in first.fits}) == ()
    fresh = run_study(cohort, renamed, pool=pool)
    for source in ({"earlier": first.fits}, {"resume_folder": tmp_path}):
        reused = run_study(cohort, renamed, pool=pool, **source)
        assert [fit.seconds for fit in reused.fits] == [fit.seconds for fit in first.fits]
        assert [(fit.task, fit.name, fit.candidate) for fit in reused.fits] == [
            (fresh.task().key, each.name, each) for each in renamed.candidates
        ]
        assert api.table(reused, "predictions").equals(api.table(fresh, "predictions"))


def test_an_answer_that_changes_no_data_trains_nothing():
    assert keys(validation={"method": "holdout", "independent_rows": True, "folds": 9}) == keys()
    assert keys(answers=[{"column": "bmi", "choice": "in-time"}]) == keys()


@pytest.mark.parametrize(
    "change",
    [
        {"frame": FRAME.assign(bmi=FRAME["bmi"].where(FRAME.index != FRAME["age"].idxmax(), 31.25))},
        {"frame": FRAME.replace({"smoker": {"Yes": "Current"}})},
        {"seed": 2},
        {"outcomes": [{"name": "Low", "column": "marker", "below": 47}]},
        {"predictor_sets": [{"name": "Five", "columns": PREDICTORS[:4]}]},
        {"cohorts": [{"name": "Older", "filters": [{"column": "age", "operator": ">=", "value": 50}]}]},
        {"validation": {"method": "cv"}},
        {"validation": {"method": "holdout", "tuning_folds": 3}},
        {"validation": {"method": "holdout", "tuning_share": 0.2}},
        {"validation": {"method": "holdout", "weight_column": "weight"}},
    ],
)
def test_whatever_can_change_a_result_changes_every_key(change):
    assert not set(keys(**change)) & set(keys())


def test_a_changed_member_changes_its_own_key_and_its_ensembles():
    plain, sparse, both = design().candidates
    changed = keys(candidates=[plain, sparse.changed(recipe={"curvature": "none"}), both])
    assert [new == old for new, old in zip(changed, keys(), strict=True)] == [True, False, False]


@pytest.mark.parametrize(("second_call", "kept"), [("cancel", [(True, "")]), ("stop", [])])
def test_a_second_cancel_keeps_the_best_so_far_which_is_never_reused_and_stop_does_not(second_call, kept, cohort, pool):
    endless = {"algorithm": "boosting", "tuner": {"method": "genetic", "population": 40, "generations": 200}}
    job = start_training(
        plan_study(cohort, simple_spec("event", predictors=PREDICTORS).changed(candidates=[endless])), pool
    )
    while not any(job.trials.values()):
        assert not job.done
        time.sleep(0.02)
    job.cancel()
    getattr(job, second_call)()
    assert job.wait(120)
    assert [(STOPPED_EARLY in fit.notes, fit.key) for fit in job.study.fits] == kept
