import pandas as pd
import pytest

from dashboard_core import read_cohort, run_study, simple_spec, table
from tests.acceptance.cohorts import STROKE

OUTCOME, ADDED = "dead_or_dependent_6_months", ("aspirin_prior_3_days", "allocated_aspirin")


def test_in_the_stroke_trial_the_likelihood_ratio_finds_what_the_held_out_auc_cannot(shared, pool):
    from statsmodels.formula.api import logit

    file, without = shared / "cohorts/ist_stroke.csv", [name for name in STROKE if name not in ADDED]
    spec = simple_spec(OUTCOME, validation="holdout").changed(
        predictor_sets=[{"name": "Without", "columns": without}, {"name": "With aspirin", "columns": STROKE}],
        candidates=[{"algorithm": "logistic", "recipe": {"curvature": "none"}}],
    )
    study = run_study(read_cohort(file), spec, pool=pool)
    test = table(study, "likelihood_ratio").iloc[0]
    assert test["p_value"] < 0.05 < table(study, "added_value")["p_value"].max()
    assert "adds information" in table(study, "verdict")["headline"].iloc[-1]

    people = pd.read_csv(file).dropna(subset=OUTCOME)
    people = people.fillna(people.mode().iloc[0])
    larger, smaller = (logit(f"{OUTCOME} ~ {'+'.join(each)}", people).fit(disp=0).llf for each in (STROKE, without))
    assert test["chi_square"] == pytest.approx(2 * (larger - smaller), rel=1e-4)
