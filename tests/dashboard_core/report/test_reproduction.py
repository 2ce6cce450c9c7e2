"""The generated script is run in R, on simulated people."""

import os
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest

from dashboard_core import StudySpec, evaluate, run_study, write_reproduction
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.report.reports import SCRIPT, validated

needs_r = pytest.mark.skipif(not (shutil.which("Rscript") or os.environ.get("CI")), reason="R is not installed")


def in_r(folder):
    return subprocess.run(["Rscript", "reproduce.R"], cwd=folder, capture_output=True, text=True, timeout=300)


def assert_r_agrees(study, folder, results, ways, **choices):
    write_reproduction(study, folder, **choices)
    reported, ran = pd.read_csv(folder / "reported.csv"), in_r(folder)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert f"All {results} results agree" in ran.stdout
    assert set(reported["way"]) == ways
    assert reported.query("way != 'censored' and metric != 'auc_difference'")["lower"].notna().all()
    return reported


def scored(rows=300):
    """Two existing risks, one with ties and with a risk of exactly 0."""
    frame, random = simulated_frame(rows), np.random.default_rng(1)
    smooth = 1 / (1 + np.exp((62 - frame["age"]) / 12))
    tied = (smooth + random.normal(0, 0.15, rows)).clip(0, 0.9).round(1)
    return frame.assign(smooth=smooth, tied=tied, weight=random.lognormal(0, 0.5, rows))


def judged(frame, outcome, **validation):
    spec = {"outcomes": [{"name": SCRIPT, **outcome}], "candidates": [], "risk_columns": ["smooth", "tied"]}
    return run_study(cohort_from(frame), StudySpec.checked(**spec, validation=validation))


@needs_r
def test_a_study_with_its_validation_agrees_and_a_wrong_number_is_caught(binary_study, tmp_path):
    original, validation = validated(binary_study)
    reported = assert_r_agrees(original, tmp_path, 11 + 17, {"independent"}, validations=[validation])
    reported.loc[3, "upper"] += 2e-6
    reported.head(5).to_csv(tmp_path / "reported.csv", index=False)
    assert "Some results differ" in in_r(tmp_path).stderr


@needs_r
def test_repeated_cross_validation_agrees_by_the_older_conventions(cv_study, tmp_path):
    conventions = {"auc_interval": "hanley_mcneil", "slope_method": "frozen_intercept"}
    assert (assert_r_agrees(cv_study, tmp_path, 11, {"independent"}, **conventions)["widening"] > 1).all()


@needs_r
def test_grades_agree(graded_study, tmp_path):
    assert_r_agrees(graded_study, tmp_path, 11 + 4 * 23, {"independent"})


@needs_r
def test_weights_and_repeated_people_agree_and_no_identifier_leaves(tmp_path):
    frame = scored().assign(person=[f"MRN-{number // 3}" for number in range(300)])
    study = judged(frame, {"column": "event"}, id_column="person", weight_column="weight")
    assert_r_agrees(study, tmp_path, 11, {"sampled"})
    assert not any("MRN" in path.read_text("utf-8") for path in tmp_path.iterdir())
    assert SCRIPT not in (tmp_path / "reproduce.R").read_text("utf-8")


@needs_r
def test_copies_of_people_agree(tmp_path):
    study = judged(pd.concat([scored(120)] * 2), {"column": "event"}, id_column="person")
    assert set(assert_r_agrees(study, tmp_path, 11, {"independent"})["rows"]) == {"first of each person"}


@needs_r
def test_time_to_event_agrees_with_ties_weights_and_competing_events(tmp_path):
    frame, random = scored(), np.random.default_rng(2)
    times = random.exponential([[3], [14], [9]], (3, 300)) / [frame["smooth"], np.ones(300), np.ones(300)]
    frame = frame.assign(
        years=np.ceil(times.min(axis=0)), ended=np.array(["ill", "died", "left"])[times.argmin(axis=0)]
    )
    outcome = {"column": "ended", "event": "ill", "time": "years", "horizon": 5, "competing": ["died"]}
    assert_r_agrees(judged(frame, outcome, weight_column="weight"), tmp_path, 13, {"censored"})


def test_a_score_that_only_ranks_has_only_its_auc(cohort, tmp_path):
    write_reproduction(evaluate(cohort, "event", ["age"]), tmp_path / "new")
    assert pd.read_csv(tmp_path / "new" / "reported.csv")["metric"].tolist() == ["auc"]
