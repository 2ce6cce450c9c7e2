import numpy as np
import pytest

from dashboard_core import chart, leave_sites_out, read_cohort, recalibrate, run_study, simple_spec, table, validate
from tests.acceptance.cohorts import AUGMENTED


def estimates(found):
    return found.set_index("metric")["estimate"]


def test_the_vitamin_d_model_holds_in_later_surveys_and_recalibration_mends_its_level(shared, pool):
    spec = simple_spec("vitamin_d_nmol_l", below=50, predictors=AUGMENTED, algorithms=["logistic"])
    study = run_study(read_cohort(shared / "cohorts/nhanes_vitd_2011_2014.csv"), spec, pool=pool)
    later = validate(study, shared / "cohorts/nhanes_vitd_2015_2018.csv")
    before = estimates(table(later, "performance"))
    assert later.task().class_counts().tolist() == [5338 - 1175, 1175]
    assert before["auc"] == pytest.approx(0.805, abs=0.01)
    assert before["observed_expected"] == pytest.approx(0.86, abs=0.03)
    after = estimates(table(recalibrate(later, "logistic", name="adapted"), "performance", models=["adapted"]))
    assert after["observed_expected"] == pytest.approx(1, abs=0.005)
    assert after["auc"] == pytest.approx(before["auc"], abs=0.002)


def test_the_stroke_trial_by_country(shared, pool):
    predictors = ["age", "sex", "systolic_bp", "consciousness", "stroke_subtype", "country"]
    spec = simple_spec("dead_or_dependent_6_months", predictors=predictors, algorithms=["logistic"])
    study = run_study(read_cohort(shared / "cohorts/ist_stroke.csv"), spec, pool=pool)
    checked = leave_sites_out(study, "country", pool=pool)
    found = table(checked, "sites", metrics=["auc"]).set_index("part")
    assert found.loc["site", "events"].sum() == 12_125 and len(found.loc["site"]) == 36
    pooled, new_site = found.loc["pooled"], found.loc["prediction"]
    assert new_site["lower"] < pooled["lower"] < pooled["upper"] < new_site["upper"]
    large = found.loc["site"].query("n >= 100")
    assert pooled["estimate"] == pytest.approx(np.average(large["estimate"], weights=large["n"]), abs=0.01)
    assert len(chart(checked, "sites").layout.yaxis.ticktext) == 36 + 5
