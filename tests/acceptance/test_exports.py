"""Exports of models of three public cohorts, against `score`."""

import pytest

from dashboard_core import read_cohort, run_study, simple_spec
from tests import exporting
from tests.acceptance.cohorts import AUGMENTED, STROKE
from tests.exporting import Case, with_gaps_and_new_levels

RECURRENCE = {"event": "recurrence", "competing": ["death"], "time": "years", "horizon": 5, "time_unit": "years"}
COHORTS = {
    "nhanes_vitd_2011_2014.csv": ("logistic", "vitamin_d_below_50", {"predictors": AUGMENTED}),
    "ist_stroke.csv": ("lasso", "dead_or_dependent_6_months", {"predictors": STROKE}),
    "breast_competing.csv": ("cox", "status", {"split_column": "split", **RECURRENCE}),
}


def test_every_program_gives_the_risks_of_score(shared, pool, tmp_path):
    cases = []
    for file, (model, outcome, options) in COHORTS.items():
        cohort = read_cohort(shared / "cohorts" / file)
        spec = simple_spec(outcome, algorithms=[model, "boosting"], effort="quick", validation="holdout", **options)
        study = run_study(cohort, spec, pool=pool)
        people = with_gaps_and_new_levels(cohort.frame[list(study.task().predictors)], 100)
        cases.append(Case(study, model, people))
        trees = Case(study, "boosting", people)
        assert exporting.in_onnx_runtime(trees) == pytest.approx(trees.risks, abs=5e-6)
    errors = exporting.largest_errors(cases, tmp_path)
    assert (errors.drop(columns="onnx") < 1e-9).all(axis=None), errors.to_string()
    assert (errors["onnx"] < 1e-6).all()
