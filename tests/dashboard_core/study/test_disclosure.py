"""No record number reaches a report or a model file, whether or not the identifier is named."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core import (
    build_report,
    model_file_bytes,
    open_study,
    run_study,
    shareable,
    simple_spec,
    validate,
)
from dashboard_core.report.source import Choices
from tests.cohorts import cohort_from, visits_frame

FRAME = visits_frame()
RECORDS = FRAME["record_no"].unique().tolist()
FORMATS = Path(__file__).with_name("formats")


def all_that_leaves(study, **choices):
    files = build_report(study, ["html", "xlsx"], Choices(**choices)).files
    unzipped = []
    for content in (files["xlsx"], model_file_bytes(shareable(study))):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            unzipped += map(archive.read, archive.namelist())
    return b" ".join([files["html"], *unzipped]).decode(errors="replace")


def trained(frame, pool, **design):
    return run_study(cohort_from(frame), simple_spec("infected", algorithms=["logistic"], **design), pool=pool)


def found(values, text):
    return [each for each in values if each in text]


@pytest.mark.parametrize("design", [{}, {"id_column": "record_no"}])
def test_record_numbers_stay_out_even_from_a_filter(pool, design):
    spec = simple_spec("infected", algorithms=["logistic"], **design)
    withdrew = {"name": "Stayed", "filters": [{"column": "record_no", "operator": "not in", "value": RECORDS[:2]}]}
    text = all_that_leaves(run_study(cohort_from(FRAME), spec.changed(cohorts=[withdrew]), pool=pool))
    assert "pulse" in text and not found(RECORDS, text)


def test_a_number_that_names_people_is_not_summarised(pool):
    numbers = FRAME["record_no"].str[3:].astype(int) + 10**7
    text = all_that_leaves(trained(FRAME.assign(record_no=numbers), pool))
    assert not found(map(str, numbers.unique()), text)


def test_a_suspect_that_is_a_predictor_is_withheld_here_and_from_another_cohorts_report(pool):
    frame = FRAME[["record_no", "pulse"]].assign(infected=np.random.default_rng(0).integers(2, size=len(FRAME)))
    study = trained(frame, pool, predictors=["record_no", "pulse"])
    assert not found(RECORDS, all_that_leaves(study))
    assert not found(
        RECORDS, all_that_leaves(validate(study, frame.assign(record_no="None").to_csv(index=False).encode()))
    )


def test_a_level_or_a_group_of_one_person_is_withheld_however_many_rows_they_have(pool):
    frame = visits_frame(200)
    person = pd.factorize(frame["record_no"])[0]
    towns = np.array([f"Town {letter}" for letter in "ABCDEFGHIJKLM"])[person % 13]
    study = trained(frame.assign(town=np.where(person == 0, "Lonely Farm", towns)), pool)
    text = all_that_leaves(study, subgroups=["town"])
    assert "Town C" in text and "Lonely Farm" not in text


def test_a_study_of_format_1_that_took_record_numbers_as_a_predictor_is_safe_to_report():
    study = open_study(FORMATS / "version_1_visits.study")
    assert "record_no" in study.task().predictors
    assert not found(study.cohort.frame["record_no"].unique(), all_that_leaves(study))
