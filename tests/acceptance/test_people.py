import pytest
from sklearn.metrics import roc_auc_score

from dashboard_core import read_cohort, run_study, simple_spec, table, validate
from dashboard_core.data.people import find_identifier, suspected_identifiers
from tests.acceptance.cohorts import AUGMENTED
from tests.dashboard_core.study.test_disclosure import all_that_leaves

REPEATING = {"diabetes130.csv.gz": "patient_nbr", "visits.csv": "patient_id", "six_visits.csv": "record_no"}


def test_people_are_found_where_they_repeat_and_nowhere_else(shared):
    paths = [*(shared / "cohorts").glob("*.csv*"), *(shared / "faults/inputs").glob("*visits.csv")]
    suspects = {
        path.name: (find_identifier(cohort), suspected_identifiers(cohort))
        for path in paths
        for cohort in [read_cohort(path)]
    }
    assert {name: found for name, (found, _) in suspects.items() if found} == REPEATING
    assert {name: names for name, (_, names) in suspects.items() if names} == {
        name: {each} for name, each in REPEATING.items()
    }


def test_six_visits_give_away_no_record_number(shared, pool):
    cohort = read_cohort(shared / "faults/inputs/six_visits.csv")
    text = all_that_leaves(run_study(cohort, simple_spec("infected", algorithms=["logistic", "boosting"]), pool=pool))
    assert not [number for number in cohort.frame["record_no"].unique() if number in text]


def test_the_survey_weights_carry_over_to_later_surveys(shared, pool):
    spec = simple_spec(
        "vitamin_d_nmol_l", below=50, predictors=AUGMENTED, algorithms=["logistic"], weights="survey_weight"
    )
    study = run_study(read_cohort(shared / "cohorts/nhanes_vitd_2011_2014.csv"), spec, pool=pool)
    later = validate(study, shared / "cohorts/nhanes_vitd_2015_2018.csv")
    risks, weights = table(later, "predictions"), later.cohort.frame["survey_weight"]
    expected = roc_auc_score(risks["observed"], risks["risk"], sample_weight=weights[risks["row"] - 1])
    assert table(later, "auc")["estimate"].item() == pytest.approx(expected)
