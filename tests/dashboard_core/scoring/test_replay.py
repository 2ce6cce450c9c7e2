"""A study's preparation steps are taken again wherever its models are used."""

import io
import zipfile

import numpy as np
import pandas as pd
import pytest

import dashboard_core as cb
from dashboard_core.spec import Filter, Step
from tests.cohorts import cohort_from, simulated_frame

STEPS = (
    Step(drop_rows=(1, 2)),
    Step(drop=(Filter(column="age", operator="<", value=45),)),
    Step(name="bmi", formula="weight / (height / 100) ^ 2"),
    Step(name="town", levels={"Hamlet 0": "Town 0", "Town 1": "Town 0"}),
    Step(name="unused", formula="noise * 31337"),
)


def raw(rows, seed):
    frame, random = simulated_frame(rows, seed), np.random.default_rng(seed)
    height = random.normal(170, 8, rows).round()
    town = pd.Series(random.integers(0, 13, rows)).map("Town {}".format)
    return frame.assign(height=height, weight=(frame.pop("bmi") * (height / 100) ** 2).round(1), town=town)


def by_hand(frame):
    return frame.assign(bmi=frame["weight"] / (frame["height"] / 100) ** 2).replace({"town": {"Town 1": "Town 0"}})


@pytest.fixture(scope="module")
def study(pool):
    frame = raw(700, 0)
    frame.loc[10, "town"] = "Hamlet 0"
    spec = cb.simple_spec("event", predictors=["age", "bmi", "town"], algorithms=["logistic"], validation="holdout")
    return cb.open_study(cb.study_bytes(cb.run_study(cohort_from(frame), spec.changed(prepare=STEPS), pool=pool)))


@pytest.fixture(scope="module")
def model_file(study):
    return cb.model_file_bytes(cb.shareable(study))


def risks_of(study, frame):
    return study.fits[0].model.predict(frame)[:, 1]


def test_every_line_is_scored_from_the_raw_columns_or_from_a_ready_made_one(study, model_file):
    frame = raw(200, 1)
    expected = risks_of(study, by_hand(frame))
    for models in (study, cb.open_models(model_file)):
        np.testing.assert_allclose(cb.score(models, frame, "logistic")["risk"], expected)
        ready_made = frame.assign(bmi=by_hand(frame)["bmi"]).drop(columns=["weight", "height"])
        np.testing.assert_allclose(cb.score(models, ready_made, "logistic")["risk"], expected)


def test_the_units_of_a_column_behind_a_formula_are_checked(model_file):
    with pytest.raises(cb.UnmatchedError, match="--convert height 100 "):
        cb.score(cb.open_models(model_file), raw(200, 1).eval("height = height / 100"), "logistic")


def test_a_validation_drops_by_condition_but_not_by_row_number(study):
    frame = raw(300, 2)
    found = cb.open_study(cb.study_bytes(cb.validate(study, frame)))
    adults = frame[frame["age"] >= 45]
    assert found.task().rows.tolist() == adults.index.tolist()
    np.testing.assert_allclose(found.fits[0].held_out[0].probabilities[:, 1], risks_of(study, by_hand(adults)))
    np.testing.assert_allclose(cb.score(found, frame, "logistic")["risk"], risks_of(study, by_hand(frame)))


def test_one_person_gives_the_raw_answers_or_the_derived_one(model_file, study):
    expected = risks_of(study, pd.DataFrame({"age": [70.0], "bmi": [25.0], "town": ["Town 0"]})).item()
    for size in ({"weight": 100, "height": 200}, {"bmi": 25}):
        found = cb.score_person(cb.open_models(model_file), "logistic", {"age": 70, "town": "Town 1", **size})
        assert found["risk"].iloc[0] == pytest.approx(expected)


def test_a_model_file_has_only_the_steps_that_it_needs_and_no_rare_level(model_file):
    archive = zipfile.ZipFile(io.BytesIO(model_file))
    text = b"".join(map(archive.read, archive.namelist()))
    assert b"Hamlet" not in text and b"31337" not in text and b"drop_rows" not in text
    assert "bmi was calculated as weight / (height / 100) ^ 2." in cb.equation(cb.open_models(model_file), "logistic")


def test_a_model_whose_step_names_a_person_is_not_shared(pool):
    steps = [Step(name="older", formula='age + 10 * (person = "00007")')]
    spec = cb.simple_spec("event", predictors=["older"], algorithms=["logistic"], validation="holdout")
    study = cb.run_study(cohort_from(simulated_frame()), spec.changed(prepare=steps), pool=pool)
    with pytest.raises(cb.InputError, match="opt in"):
        cb.shareable(study)
