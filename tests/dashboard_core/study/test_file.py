import errno
import io
import json
import os
import zipfile
from dataclasses import is_dataclass
from pathlib import Path
from typing import get_args, get_type_hints

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings, strategies as st

from dashboard_core import InputError, ModelSet, open_models, open_study, save_study, score, table
from dashboard_core.learners import all_learners
from dashboard_core.study import archive
from dashboard_core.study.file import _Saved, study_bytes
from dashboard_core.study.schema import FORMAT_VERSION, fields_of

FIXTURES = Path(__file__).with_name("formats")


@pytest.fixture(scope="module")
def saved(cv_study):
    return study_bytes(cv_study)


def rezipped(saved, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(saved)) as old, zipfile.ZipFile(buffer, "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))
    return buffer.getvalue()


def test_an_opened_study_answers_like_a_fresh_one(cv_study, tmp_path):
    save_study(cv_study, tmp_path / "a.study")
    opened = open_study(tmp_path / "a.study")
    assert (opened.spec, opened.cohort.fingerprint) == (cv_study.spec, cv_study.cohort.fingerprint)
    for name in ("performance", "comparison", "predictions"):
        pd.testing.assert_frame_equal(table(opened, name), table(cv_study, name))


def test_the_file_is_data_only_and_says_that_it_holds_patient_data(saved):
    with zipfile.ZipFile(io.BytesIO(saved)) as file:
        assert {Path(name).suffix for name in file.namelist()} == {".json", ".npy", ".parquet"}
        assert "patient data" in json.loads(file.read("manifest.json"))["notice"]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_format_opens_and_its_models_give_the_risks_that_they_gave_then(version):
    study = open_study(FIXTURES / f"version_{version}.study")
    assert len({fit.model.algorithm for fit in study.fits} & set(all_learners())) >= 14
    for fit in study.fits:
        held_out = fit.held_out[0]
        np.testing.assert_allclose(
            fit.model.predict(study.cohort.frame.take(held_out.rows)), held_out.probabilities, atol=1e-6
        )
    assert table(study, "performance")["model"].nunique() == len(study.spec.candidates)
    assert not table(study, "sites").empty
    assert not table(study, "optimism").empty


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_model_file_scores_as_its_study_did(version):
    study, models = (
        open_study(FIXTURES / f"version_{version}.study"),
        open_models(FIXTURES / f"version_{version}.models"),
    )
    held_out = study.fit(study.task("Low marker"), "lasso").held_out[0]
    risks = score(models, study.cohort.frame.take(held_out.rows), "lasso", outcome="Low marker")
    np.testing.assert_allclose(risks["risk"], held_out.probabilities[:, 1], atol=1e-9)


def test_a_newer_version_is_named(saved):
    newer = rezipped(saved, lambda name, data: data.replace(b'"version": 2', b'"version": 99'))
    with pytest.raises(InputError, match="newer version"):
        open_study(newer)


@pytest.mark.parametrize("suffix", [".npy", ".parquet", ".json"])
def test_an_edited_entry_is_noticed(saved, suffix):
    with pytest.raises(InputError, match="damaged"):
        open_study(rezipped(saved, lambda name, data: data[:-1] + b" " if name.endswith(suffix) else data))


def test_a_file_that_unpacks_past_the_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(archive, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        open_study(saved)


@settings(max_examples=150, derandomize=True, deadline=10_000)
@given(st.floats(0, 1), st.binary(min_size=1, max_size=4), st.booleans())
def test_a_mutated_file_is_refused_or_unchanged(cv_study, saved, place, junk, truncate):
    at = int(place * len(saved))
    try:
        opened = open_study(saved[:at] + junk + (b"" if truncate else saved[at + len(junk) :]))
    except InputError:
        return
    frame = cv_study.cohort.frame
    np.testing.assert_array_equal(opened.fits[0].model.predict(frame), cv_study.fits[0].model.predict(frame))


def test_a_full_disk_leaves_the_earlier_file_whole(cv_study, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    path = tmp_path / "a.study"
    path.write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_study(cv_study, path)
    assert [(each, each.read_bytes()) for each in tmp_path.iterdir()] == [(path, b"earlier")]


def test_format_1_gains_its_people_and_says_what_needs_training_again():
    study = open_study(study_bytes(open_study(FIXTURES / "version_1_visits.study")))
    assert table(study, "performance")[["n", "people"]].iloc[0].tolist() == [180, 30]
    cautions = " ".join(table(study, "cautions")["caution"])
    assert 'did not notice that "record_no"' in cautions and "odds ratios were saved" in cautions


def test_the_schema_has_a_place_for_every_field_that_is_saved():
    def check(shape, record):
        (kind,) = [each for each in classes_in(shape) if is_dataclass(each)]
        hints = get_type_hints(kind)
        assert {own for _, own, _ in fields_of(record)} == set(hints), record
        for _, own, inner in fields_of(record):
            assert bool(inner) == any(map(is_dataclass, classes_in(hints[own]))), own
            if inner and inner != record:
                check(hints[own], inner)

    def classes_in(shape):
        return [shape, *(each for part in get_args(shape) for each in classes_in(part))]

    check(_Saved, "study")
    check(ModelSet, "models")


def test_what_is_saved_now_has_the_names_of_its_formats_fixture():
    def names(source):
        with zipfile.ZipFile(source) as file:
            content, found = file.read(json.loads(file.read("manifest.json"))["content"]), set()
        json.loads(content, object_hook=found.update)
        return found

    fixture = FIXTURES / f"version_{FORMAT_VERSION}.study"
    assert names(io.BytesIO(study_bytes(open_study(fixture)))) == names(fixture)


def test_format_1s_one_validation_by_site_becomes_the_first_of_a_list():
    study = open_study(FIXTURES / "version_1.study")
    checked = [fit for fit in study.fits if fit.sites != ()]
    assert [[each.column for each in fit.sites] for fit in checked] == [["site"]]
    assert checked[0].sites[0].probabilities.shape == (checked[0].sites[0].rows.size, 2)
