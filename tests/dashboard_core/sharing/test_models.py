import io
import zipfile

import numpy as np
import pytest

from dashboard_core import (
    InputError,
    Reading,
    equation,
    open_models,
    read_cohort,
    run_study,
    save_models,
    score,
    simple_spec,
    table,
)
from dashboard_core.robustness.external import validate
from dashboard_core.sharing.models import shareable
from dashboard_core.spec import Candidate
from dashboard_core.study.model_file import model_file_bytes
from tests.cohorts import PREDICTORS, simulated_frame


def street_frame():
    """The first 60 people each have a street to themselves."""
    frame = simulated_frame(400)
    return frame.assign(street=[f"Private {row}" if row < 60 else f"Road {row % 4}" for row in range(400)])


@pytest.fixture(scope="module")
def study(pool):
    reading = Reading(
        columns={"street": {"kind": "category", "levels": ["Private 1"]}, "site": {"missing": ["Secret"]}}
    )
    algorithms = ("logistic", "knn", "soft_voting")
    spec = simple_spec("event", predictors=[*PREDICTORS, "street"], algorithms=algorithms, validation="holdout")
    by_rate = Candidate(name="rates", algorithm="logistic", recipe={"encode": "target", "impute": "iterative"})
    spec = spec.changed(candidates=(*spec.candidates, by_rate), reading=reading)
    return run_study(read_cohort(street_frame(), reading), spec, pool=pool)


def entries(models):
    with zipfile.ZipFile(io.BytesIO(model_file_bytes(models))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_models_that_hold_rows_need_opting_in(study):
    safe, full = shareable(study), shareable(study, patient_data=True)
    assert [each.name for each in safe.models] == ["logistic", "rates"]
    assert (safe.holds_patient_data, full.holds_patient_data, len(full.models)) == (False, True, 4)
    assert b"holds patient data" in entries(full)["manifest.json"]
    with pytest.raises(InputError, match="hold training rows"):
        score(safe, street_frame(), "knn")


def test_the_file_has_nothing_as_long_as_a_sample_and_names_no_one(study):
    for patient_data in (False, True):
        parts = entries(shareable(study, patient_data))
        longest = max(max(np.load(io.BytesIO(part)).shape) for name, part in parts.items() if name.endswith(".npy"))
        assert (longest >= study.task().splits[0].test.size) == patient_data
        assert any(b"Private" in part for part in parts.values()) == patient_data
        assert not any(b"Secret" in part or b"00017" in part for name, part in parts.items() if name.endswith("json"))


@pytest.mark.parametrize("model", ["logistic", "rates"])
def test_withholding_changes_only_those_with_a_withheld_level(study, model, tmp_path):
    save_models(study, tmp_path / "site.models")
    here, there = (score(models, street_frame(), model) for models in (study, tmp_path / "site.models"))
    assert there["risk"][60:].tolist() == here["risk"][60:].tolist()
    assert there["note"][:60].str.contains('"street" has a level').all()


def test_aggregate_results_travel_with_the_models(study):
    named = open_models(model_file_bytes(shareable(study))).of_task()[0]
    auc = table(study, "performance", models=["logistic"], metrics=["auc"])["estimate"].item()
    assert [each.estimate for each in named.results if each.metric == "auc"] == [auc]
    with pytest.raises(InputError, match="no model for the outcome"):
        shareable(study).of_task(outcome="other")


def test_an_external_validation_withholds_the_same_levels(study):
    models = shareable(validate(study, street_frame()))
    levels = models.of_task()[0].model.inputs[-1].levels
    assert [level for level in levels if "withheld" not in level] == [f"Road {number}" for number in range(4)]


def test_an_equation_that_names_rare_levels_says_so(study):
    for models, named in ((study, True), (shareable(study), False)):
        text = equation(models, "logistic")
        assert ("Private" in text, "very few people" in text) == (named, named)
