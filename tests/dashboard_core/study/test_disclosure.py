"""No record number reaches a report or a model file, whether or not the identifier is named."""

import io
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from dashboard_core import (
    build_report,
    equation,
    model_file_bytes,
    open_study,
    run_study,
    shareable,
    simple_spec,
    validate,
)
from dashboard_core.report.source import Choices
from dashboard_core.spec import Matching
from dashboard_core.study.disclosure import identifying_columns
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
        RECORDS,
        all_that_leaves(
            validate(
                study,
                frame.assign(record_no="None").to_csv(index=False).encode(),
                matching=Matching.of_column("record_no", accepted=True),
            )
        ),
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


def test_record_numbers_stay_out_of_steps_and_of_the_columns_that_they_make(pool):
    def one_of(*records):
        return [{"column": "record_no", "operator": "in", "value": records}]

    steps = [
        {"drop": one_of(*RECORDS[:2])},
        {"name": "copy", "column": "record_no", "levels": {RECORDS[2]: RECORDS[3]}},
        {"name": "pulse", "formula": f'if(copy = "{RECORDS[4]}", 70, pulse)'},
        {"name": "flag", "rules": [{"when": one_of(RECORDS[5]), "then": 1}], "otherwise": 0},
        {"name": "record_no", "ranges": [{"level": "Pilot", "codes": RECORDS[6]}], "otherwise": "Main"},
        {"name": "older", "formula": "age > 65"},
    ]
    spec = simple_spec("infected", algorithms=["logistic"], predictors=["older", "sex"]).changed(prepare=steps)
    study = run_study(cohort_from(FRAME), spec, pool=pool)
    text = all_that_leaves(study)
    assert "older was calculated as age" in text and "Dropped: record_no in (withheld)" in text
    assert not found(RECORDS, text)
    assert "copy" in identifying_columns(study) and "pulse" not in identifying_columns(study)


def test_a_rare_level_is_not_named_by_the_step_that_merges_it(pool):
    frame = visits_frame(200)
    person = pd.factorize(frame["record_no"])[0]
    frame["town"] = np.where(
        person == 0, "Lonely Farm", np.array([f"Town {each}" for each in "ABCDEFGHIJKLM"])[person % 13]
    )
    merge = {"name": "town", "levels": {"Lonely Farm": "Rural", "Town A": "Rural"}}
    spec = simple_spec("infected", algorithms=["logistic"], predictors=["age"]).changed(prepare=[merge])
    text = all_that_leaves(run_study(cohort_from(frame), spec, pool=pool))
    assert "Town A" in text and "Lonely Farm" not in text


def test_an_equation_withholds_the_record_numbers_that_its_design_quotes(pool):
    frame = visits_frame()
    first, second = frame["record_no"].unique()[:2]
    steps = [
        {"drop": [{"column": "record_no", "value": first}]},
        {"name": "flag", "formula": f'record_no = "{second}" or age > 60'},
    ]
    spec = simple_spec("infected", predictors=["pulse", "flag"], algorithms=["logistic"]).changed(prepare=steps)
    text = equation(run_study(cohort_from(frame), spec, pool=pool), "logistic")
    assert "(withheld)" in text
    assert first not in text and second not in text
