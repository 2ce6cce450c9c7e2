"""Every table, by name. A new table is a function and a line in `TABLES`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from dashboard_core.errors import one_of
from dashboard_core.explain.boruta import boruta
from dashboard_core.explain.chi_squared import chi_squared
from dashboard_core.explain.effects import effects
from dashboard_core.explain.importance import importance
from dashboard_core.explain.linearity import box_tidwell
from dashboard_core.explain.over_time import proportional_hazards, risks_over_time
from dashboard_core.explain.points import points, points_risk
from dashboard_core.explain.ratios import final_ratios, hazard_ratios, odds_ratios
from dashboard_core.explain.shap_values import shap_values
from dashboard_core.robustness.external_tables import case_mix, external, recalibration
from dashboard_core.robustness.instability_tables import instability, instability_people, optimism
from dashboard_core.robustness.site_tables import sites
from dashboard_core.robustness.subgroups import subgroup_calibration, subgroups
from dashboard_core.simplifying.tables import fewer_predictors, points_loss, predictor_stability
from dashboard_core.study.study import Study
from dashboard_core.tables.added_value import added_value
from dashboard_core.tables.calibration import calibration_curve
from dashboard_core.tables.cautions import cautions
from dashboard_core.tables.classes import class_metrics, confusion
from dashboard_core.tables.classification import classification
from dashboard_core.tables.comparison import comparison, predictor_set_comparison
from dashboard_core.tables.consensus import consensus
from dashboard_core.tables.curves import precision_recall, risk_spread, roc
from dashboard_core.tables.entry import TableEntry, matching_results
from dashboard_core.tables.final import final_performance
from dashboard_core.tables.flow import flow
from dashboard_core.tables.likelihood_ratio import likelihood_ratio
from dashboard_core.tables.net_benefit import net_benefit, net_benefit_difference
from dashboard_core.tables.over_time import auc_over_time, cumulative_incidence, risk_groups_over_time
from dashboard_core.tables.performance import auc_table, calibration_summary, performance
from dashboard_core.tables.predictions import predictions
from dashboard_core.tables.sample_size import sample_size_check
from dashboard_core.tables.season import season
from dashboard_core.tables.table_one import table_one
from dashboard_core.tables.tuning import generations, trials, tuners
from dashboard_core.tables.verdict import verdict

TABLES: dict[str, TableEntry] = {
    "verdict": TableEntry("Verdict", verdict, "task"),
    "cautions": TableEntry("Cautions", cautions, "task"),
    "flow": TableEntry("Participant flow", flow, "task"),
    "table_one": TableEntry("Characteristics of the participants", table_one, "task"),
    "season": TableEntry("Seasonal fit", season, "task"),
    "performance": TableEntry("Performance", performance, "both"),
    "auc": TableEntry("AUC in the tuning folds and on held-out people", auc_table),
    "comparison": TableEntry("Paired comparison of models", comparison, "both"),
    "predictor_set_comparison": TableEntry("Paired comparison of predictor sets", predictor_set_comparison, "both"),
    "added_value": TableEntry("Added value of a larger predictor set", added_value, "both"),
    "likelihood_ratio": TableEntry("Likelihood-ratio test of the added predictors", likelihood_ratio, "task"),
    "roc": TableEntry("ROC curves", roc),
    "precision_recall": TableEntry("Precision-recall curves", precision_recall),
    "risk_spread": TableEntry("Spread of risks", risk_spread),
    "classification": TableEntry("Classification at a threshold", classification),
    "confusion": TableEntry("Confusion matrix", confusion, "task"),
    "class_metrics": TableEntry("Precision, recall and F1 by class", class_metrics, "task"),
    "calibration": TableEntry("Calibration", calibration_summary),
    "calibration_curve": TableEntry("Calibration curves", calibration_curve),
    "cumulative_incidence": TableEntry("Events over time", cumulative_incidence, "task"),
    "risk_groups_over_time": TableEntry("Events over time, by group of risk", risk_groups_over_time),
    "auc_over_time": TableEntry("AUC over time", auc_over_time),
    "net_benefit": TableEntry("Net benefit", net_benefit),
    "net_benefit_difference": TableEntry("Difference in net benefit", net_benefit_difference),
    "consensus": TableEntry("Consensus of models", consensus),
    "importance": TableEntry("Importance of predictors", importance, "task"),
    "shap": TableEntry("SHAP values", shap_values, "task", holds_rows=True),
    "odds_ratios": TableEntry("Odds ratios", odds_ratios, "task"),
    "hazard_ratios": TableEntry("Hazard ratios", hazard_ratios, "task"),
    "effects": TableEntry("Effect of each predictor on risk", effects),
    "chi_squared": TableEntry("Each predictor's share of the chi-squared", chi_squared, "task"),
    "proportional_hazards": TableEntry("Test of proportional hazards", proportional_hazards, "task"),
    "risks_over_time": TableEntry("Predicted risks over time", risks_over_time, "task"),
    "box_tidwell": TableEntry("Box-Tidwell test of linearity", box_tidwell),
    "boruta": TableEntry("Boruta's decisions", boruta, "task"),
    "fewer_predictors": TableEntry("Performance with fewer predictors", fewer_predictors),
    "predictor_stability": TableEntry("Stability of the choice of predictors", predictor_stability, "task"),
    "points": TableEntry("Points for each answer", points, "task"),
    "points_risk": TableEntry("Risk of each total of points", points_risk, "task"),
    "points_loss": TableEntry("What a points score loses", points_loss),
    "tuners": TableEntry("Tuning", tuners, "task"),
    "trials": TableEntry("Tuning trials", trials, "task"),
    "generations": TableEntry("Genetic search by generation", generations, "task"),
    "sample_size": TableEntry("Sample size", sample_size_check, "task"),
    "subgroups": TableEntry("Performance in subgroups", subgroups),
    "subgroup_calibration": TableEntry("Calibration curves in subgroups", subgroup_calibration),
    "sites": TableEntry("Leave-one-site-out validation", sites),
    "instability": TableEntry("Instability of risks", instability),
    "instability_people": TableEntry("Each person's spread of risks", instability_people, holds_rows=True),
    "optimism": TableEntry("Optimism correction", optimism),
    "final": TableEntry("Performance to expect of the final model", final_performance),
    "final_ratios": TableEntry("Ratios of the final model", final_ratios, "task"),
    "case_mix": TableEntry("Case mix of the original and new cohorts", case_mix, "task"),
    "external": TableEntry("Performance in the original and new cohorts", external),
    "recalibration": TableEntry("Before and after recalibration", recalibration),
    "predictions": TableEntry("Held-out risks", predictions, "classes", holds_rows=True),
}


def table(
    study: Study,
    name: str,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    *,
    models: Sequence[str] | None = None,
    class_name: str | None = None,
    **options: Any,
) -> pd.DataFrame:
    """A long table over every task, class and model that matches the names given. An option of None is left out."""
    chosen = TABLES[one_of("table", name, TABLES)]
    given = {option: value for option, value in options.items() if value is not None}
    return chosen.over(matching_results(study, outcome, predictor_set, cohort, models, class_name), **given)
