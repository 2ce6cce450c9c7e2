"""What every algorithm promises, for a binary outcome, a graded one, and time to an event."""

from dataclasses import replace

import numpy as np
import pytest

from dashboard_core import InputError, open_study, run_study, simple_spec, table
from dashboard_core.learners import algorithms_for
from dashboard_core.stats.classes import log_losses
from dashboard_core.study.file import study_bytes
from tests.cohorts import FOLLOW_UP, PREDICTORS, cohort_from, followed_frame

ALGORITHMS = algorithms_for(has_follow_up=True)


def design(outcome):
    follow_up = FOLLOW_UP if outcome == "status" else {}
    spec = simple_spec(
        outcome, predictors=PREDICTORS, algorithms=algorithms_for(bool(follow_up)), effort="quick", **follow_up
    )
    return spec.changed(validation={"split_column": "split", "tuning_folds": 2})


def split_frame():
    return followed_frame(700).assign(split=["train"] * 350 + ["test"] * 350)


@pytest.fixture(scope="module", params=["event", "grade", "status"])
def study(request, pool):
    trained = run_study(cohort_from(split_frame()), design(request.param), pool=pool)
    assert trained.failures == ()
    return trained


@pytest.fixture(scope="module")
def reopened(study):
    return open_study(study_bytes(study))


@pytest.fixture(scope="module")
def with_other_test_rows(study, pool):
    frame, others = split_frame(), followed_frame(700, seed=9)
    changed = [*PREDICTORS, "event", "grade", "followed", "status"]
    frame.loc[350:, changed] = others.loc[350:, changed]
    frame.loc[350:360, "region"] = "West"
    return run_study(cohort_from(frame), study.spec, pool=pool)


@pytest.fixture(params=ALGORITHMS)
def name(request, study):
    if request.param not in study.spec.model_names:
        pytest.skip("It needs time to an event.")
    return request.param


class TestContract:
    def test_probabilities_sum_to_one_and_beat_the_prevalence(self, study, name):
        held_out = study.fit(study.task(), name).held_out[0]
        np.testing.assert_allclose(held_out.probabilities.sum(axis=1), 1)
        assert held_out.probabilities.min() > 0
        observed = study.task().target.observed(held_out.rows)
        shares, losses = observed.class_shares, log_losses(held_out.labels, held_out.probabilities)
        assert observed.sampling.average(losses) < -shares @ np.log(shares) - 0.02

    def test_an_opened_model_gives_the_held_out_risks_alone_and_in_a_batch(self, study, reopened, name):
        held_out = study.fit(study.task(), name).held_out[0]
        model, people = reopened.fit(reopened.task(), name).model, reopened.cohort.frame.take(held_out.rows)
        np.testing.assert_array_equal(model.predict(people), study.fit(study.task(), name).model.predict(people))
        np.testing.assert_allclose(model.predict(people), held_out.probabilities, rtol=0, atol=1e-10)
        alone = np.vstack([model.predict(people.iloc[[row]]) for row in range(4)])
        np.testing.assert_allclose(alone, held_out.probabilities[:4], rtol=0, atol=1e-10)

    def test_the_same_seed_gives_the_same_model_whatever_the_test_rows_hold(self, study, with_other_test_rows, name):
        first, second = (each.fit(each.task(), name).model for each in (study, with_other_test_rows))
        np.testing.assert_array_equal(first.predict(study.cohort.frame), second.predict(study.cohort.frame))

    def test_wild_and_missing_values_still_give_probabilities(self, study, name):
        people = study.cohort.frame.head(3).assign(age=[1e12, -1e12, np.nan], region=["Mars", None, "East"])
        np.testing.assert_allclose(study.fit(study.task(), name).model.predict(people).sum(axis=1), 1)


def test_cox_regression_is_refused_an_outcome_without_a_time():
    with pytest.raises(InputError, match="Cox regression needs the time to the event"):
        run_study(cohort_from(split_frame()), simple_spec("event", predictors=PREDICTORS, algorithms=["cox"]))


def test_soft_voting_is_the_mean_of_its_members(study):
    fits = {fit.name: fit for fit in study.fits}
    members = [fits[member.algorithm].held_out[0].probabilities for member in fits["soft_voting"].model.members]
    assert len(members) == len(fits) - 2
    np.testing.assert_allclose(fits["soft_voting"].held_out[0].probabilities, np.mean(members, axis=0))


def test_models_that_hold_rows_say_so(study):
    assert {fit.name for fit in study.fits if fit.model.holds_rows} == {"svm", "knn", "soft_voting", "stacking"}
    stacking = study.fit(study.task(), "stacking").model
    assert not replace(stacking, members=stacking.members[:2]).holds_rows


# Ignoring the weights would miss by over 0.2. Censoring leaves fewer rows, so a network's mean risk varies more.
@pytest.mark.parametrize(("outcome", "within"), [("event", 0.04), ("status", 0.08)])
def test_weights_move_the_risks_to_the_weighted_prevalence(outcome, within, pool):
    frame, spec = split_frame(), design(outcome)
    had_event = frame[outcome].isin([1, "relapse"])
    spec = spec.changed(validation=spec.validation.changed(weight_column="w"))
    study = run_study(cohort_from(frame.assign(w=np.where(had_event, 1, 5))), spec, pool=pool)
    found = table(study, "calibration").pivot(index="model", columns="metric", values="estimate")
    assert found["observed_share"].max() < had_event.mean() / 3
    expected = dict.fromkeys(spec.model_names, found["observed_share"].max())
    assert found["mean_risk"].to_dict() == pytest.approx(expected, abs=within)
