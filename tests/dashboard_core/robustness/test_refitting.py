import json
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

from dashboard_core import InputError, leave_sites_out, open_study, rebuild, run_study, simple_spec, table, write_report
from dashboard_core.outcomes.splits import Splitter
from dashboard_core.robustness.instability import InstabilityJob
from dashboard_core.spec import Recipe
from dashboard_core.study.file import study_bytes
from tests.cohorts import cohort_from, simulated_frame

REFERENCE = Path(__file__).parents[1] / "stats" / "reference"


def straight_logistic(frame, outcome, pool, **design):
    spec = simple_spec(outcome, algorithms=["logistic"], validation="cv", **design)
    spec = spec.changed(candidates=[spec.candidates[0].changed(recipe=Recipe(curvature="none"))])
    return run_study(cohort_from(frame), spec, pool=pool)


def test_optimism_is_rms_validates_within_bootstrap_error(pool):
    study = straight_logistic(pd.read_csv(REFERENCE / "overfitted.csv"), "y", pool)
    found = table(rebuild(study, pool=pool), "optimism").set_index("metric")
    for metric, answer in json.loads((REFERENCE / "evidence.json").read_text())["optimism"].items():
        row = found.loc[metric]
        assert row["apparent"] == pytest.approx(answer["apparent"], abs=1e-4)
        assert abs(row["optimism"] - answer["optimism"]) < 3 * row["bootstrap_error"] < abs(answer["optimism"]) / 5


def test_a_site_is_tested_by_a_model_that_saw_neither_it_nor_its_people(pool):
    frame = simulated_frame(400)
    frame.loc[:39, "person"] = frame["person"].iloc[40:80].to_numpy()
    frame.loc[395:, "site"] = None
    study = straight_logistic(frame, "event", pool, predictors=["age", "noise", "site"], id_column="person")
    found = leave_sites_out(study, "site", pool=pool).fits[0].sites_by()
    here = frame["site"] == "B"
    others = frame[~frame["person"].isin(frame.loc[here, "person"])]
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-10).fit(
        others[["age", "noise"]], others["event"]
    )
    expected = model.predict_proba(frame.loc[here, ["age", "noise"]])
    np.testing.assert_allclose(found.probabilities[found.site == 1], expected, atol=1e-6)
    assert "was not a predictor" in found.method and "5 rows with no site" in found.method


def test_a_site_with_no_events_is_not_pooled_and_one_with_them_all_is_not_tested(pool):
    frame = simulated_frame(400)
    frame["ward"] = np.where((frame["event"] == 0) & (frame.index < 40), "Well", frame["site"])
    frame["unit"] = np.where(frame["event"] == 1, "Ill", frame["site"])
    study = straight_logistic(frame, "event", pool, predictors=["age"])
    wards = table(leave_sites_out(study, "ward", pool=pool), "sites", metrics=["auc"]).set_index("site")
    assert wards.loc["Well", "note"].startswith("Not estimable")
    assert "4 sites" in wards.loc["Pooled", "note"]
    assert wards["lower"].iloc[-1] < wards.loc["Pooled", "lower"] < wards.loc["Pooled", "estimate"]
    units = table(leave_sites_out(study, "unit", pool=pool), "sites", metrics=["auc"]).set_index("site")
    assert "other sites have too few" in units.loc["Ill", "note"] and units["estimate"].isna().all()


def test_findings_on_graded_models_are_saved_with_the_study(graded_study, pool):
    checked = leave_sites_out(graded_study, "smoker", ["logistic", "lasso"], pool=pool)
    checked = rebuild(checked, ["lasso", "boosting"], 10, pool=pool)
    opened = open_study(study_bytes(checked))
    for name, models in {"sites": 2, "instability": 2, "instability_people": 2, "optimism": 1}.items():
        found = table(opened, name)
        assert (found["model"].nunique(), found["class"].nunique()) == (models, 4)
        pd.testing.assert_frame_equal(found, table(checked, name))
    assert table(opened, "instability")["note"].str.contains("held fixed").all()


def test_a_row_drawn_twice_stays_on_one_side_of_every_tuning_fold(binary_study, pool, monkeypatch):
    seen, tuning = [], Splitter.tuning
    monkeypatch.setattr(Splitter, "tuning", lambda *given: seen.append(tuning(*given)) or seen[-1])
    checked = rebuild(binary_study, ["lasso"], 10, retune=True, pool=pool)
    folds = [fold for each in seen for fold in each]
    assert len(folds) == 50 and "tuning included" in table(checked, "instability")["note"].item()
    for fold in folds:
        assert np.unique(fold.train).size < fold.train.size
        assert not np.intersect1d(fold.train, fold.test).size


def test_an_ensemble_is_refitted_from_its_members(cohort, pool):
    spec = simple_spec("event", predictors=["age"], algorithms=["ridge", "knn", "soft_voting"], validation="holdout")
    checked = leave_sites_out(run_study(cohort, spec, pool=pool), "smoker", spec.model_names, pool=pool)
    first, second, both = (fit.sites_by().probabilities for fit in checked.fits)
    np.testing.assert_allclose(both, (first + second) / 2)


def test_cancel_stops_the_rebuilds_and_changes_nothing(binary_study, pool):
    job = InstabilityJob(binary_study, binary_study.task(), ["logistic"], pool, 2_000).start()
    while not (job.steps_done or job.done):
        time.sleep(0.01)
    job.cancel()
    assert job.wait(60) and job.cancelled and 0 < job.steps_done < 2_000
    assert table(job.added_to(binary_study), "instability").empty


def test_a_column_with_too_many_sites_is_refused(binary_study, pool):
    with pytest.raises(InputError, match="from 2 to 500"):
        leave_sites_out(binary_study, "person", pool=pool)


def test_sites_by_another_column_keep_the_first(pool, tmp_path):
    study = straight_logistic(simulated_frame(400), "event", pool, predictors=["age"])
    first = leave_sites_out(study, "site", pool=pool)
    both = open_study(study_bytes(leave_sites_out(first, "region", pool=pool)))
    pd.testing.assert_frame_equal(table(both, "sites", by="site"), table(first, "sites"))
    pd.testing.assert_frame_equal(table(both, "sites"), table(leave_sites_out(study, "region", pool=pool), "sites"))
    assert [each.column for each in leave_sites_out(both, "site", pool=pool).fits[0].sites] == ["region", "site"]
    with pytest.raises(InputError, match=r'not been validated by "age".*"site"'):
        table(both, "sites", by="age")
    write_report(both, tmp_path / "report.xlsx")
    assert set(pd.read_excel(tmp_path / "report.xlsx", "sites", engine="openpyxl")["by"]) == {"site", "region"}
