"""Tables: pure functions of a study, one file a question. A new table is a function and a line in `TABLES`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from dashboard_core.study.study import Study
from dashboard_core.tables.boruta import boruta
from dashboard_core.tables.calibration import calibration_curve
from dashboard_core.tables.catalogue import Table, matching_results
from dashboard_core.tables.cautions import cautions
from dashboard_core.tables.classes import class_metrics, confusion
from dashboard_core.tables.classification import classification
from dashboard_core.tables.comparison import comparison, predictor_set_comparison
from dashboard_core.tables.consensus import consensus
from dashboard_core.tables.curves import precision_recall, risk_spread, roc
from dashboard_core.tables.external import case_mix, external, recalibration
from dashboard_core.tables.flow import flow
from dashboard_core.tables.importance import importance
from dashboard_core.tables.instability import instability, instability_people, optimism
from dashboard_core.tables.linearity import box_tidwell
from dashboard_core.tables.net_benefit import net_benefit, net_benefit_difference
from dashboard_core.tables.odds_ratios import odds_ratios
from dashboard_core.tables.performance import auc_table, calibration_summary, performance
from dashboard_core.tables.predictions import predictions
from dashboard_core.tables.rows import one_of
from dashboard_core.tables.sample_size import sample_size_check
from dashboard_core.tables.season import season
from dashboard_core.tables.shap_values import shap_values
from dashboard_core.tables.sites import sites
from dashboard_core.tables.subgroups import subgroup_calibration, subgroups
from dashboard_core.tables.table_one import table_one
from dashboard_core.tables.tuning import generations, trials, tuners
from dashboard_core.tables.verdict import verdict

TABLES: dict[str, Table] = {
    "verdict": Table("Verdict", verdict, "task"),
    "cautions": Table("Cautions", cautions, "task"),
    "flow": Table("Participant flow", flow, "task"),
    "table_one": Table("Characteristics of the participants", table_one, "task"),
    "season": Table("Seasonal fit", season, "task"),
    "performance": Table("Performance", performance, "both"),
    "auc": Table("AUC in the tuning folds and on held-out people", auc_table),
    "comparison": Table("Paired comparison of models", comparison, "both"),
    "predictor_set_comparison": Table("Paired comparison of predictor sets", predictor_set_comparison, "both"),
    "roc": Table("ROC curves", roc),
    "precision_recall": Table("Precision-recall curves", precision_recall),
    "risk_spread": Table("Spread of risks", risk_spread),
    "classification": Table("Classification at a threshold", classification),
    "confusion": Table("Confusion matrix", confusion, "task"),
    "class_metrics": Table("Precision, recall and F1 by class", class_metrics, "task"),
    "calibration": Table("Calibration", calibration_summary),
    "calibration_curve": Table("Calibration curves", calibration_curve),
    "net_benefit": Table("Net benefit", net_benefit),
    "net_benefit_difference": Table("Difference in net benefit", net_benefit_difference),
    "consensus": Table("Consensus of models", consensus),
    "importance": Table("Importance of predictors", importance, "task"),
    "shap": Table("SHAP values", shap_values, "task", holds_rows=True),
    "odds_ratios": Table("Odds ratios", odds_ratios, "task"),
    "box_tidwell": Table("Box-Tidwell test of linearity", box_tidwell),
    "boruta": Table("Boruta's decisions", boruta, "task"),
    "tuners": Table("Tuning", tuners, "task"),
    "trials": Table("Tuning trials", trials, "task"),
    "generations": Table("Genetic search by generation", generations, "task"),
    "sample_size": Table("Sample size", sample_size_check, "task"),
    "subgroups": Table("Performance in subgroups", subgroups),
    "subgroup_calibration": Table("Calibration curves in subgroups", subgroup_calibration),
    "sites": Table("Leave-one-site-out validation", sites),
    "instability": Table("Instability of risks", instability),
    "instability_people": Table("Each person's spread of risks", instability_people, holds_rows=True),
    "optimism": Table("Optimism correction", optimism),
    "case_mix": Table("Case mix of the original and new cohorts", case_mix, "task"),
    "external": Table("Performance in the original and new cohorts", external),
    "recalibration": Table("Before and after recalibration", recalibration),
    "predictions": Table("Held-out risks", predictions, "classes", holds_rows=True),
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
