"""The one list of what the methods say. Every table of the catalogue, and every record of a later check, is in it.

A new analysis adds a `Topic`, or its table's name to the topic that describes it. One that no report prints has a
sentence in `NOT_PRINTED` instead. A test fails until it is in one or the other.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from dashboard_core.report import check_words, design_words, final, measure_words, robustness_words, simpler, time_words
from dashboard_core.report.content import Paragraph
from dashboard_core.report.source import ReportSource
from dashboard_core.study.final import Final
from dashboard_core.study.record import Record
from dashboard_core.study.robustness import (
    CaseMixLine,
    FewerPredictors,
    Instability,
    OriginalScore,
    Provenance,
    SiteValidation,
)


class Topic(NamedTuple):
    """`write` reads what the study kept, and gives nothing if this did not run. Neighbours can share a `heading`.

    It describes these `tables`, and what is kept in these `records`.
    """

    heading: str
    write: Callable[[ReportSource], Iterable[Paragraph]]
    tables: tuple[str, ...] = ()
    records: tuple[type, ...] = ()


MEASURES, FURTHER = "Measures of performance", "Further checks"
TOPICS = (
    Topic("Data and participants", design_words.participants, ("flow",)),
    Topic("Data and participants", measure_words.characteristics, ("table_one",)),
    Topic("Preparing the file", design_words.steps),
    Topic("Checks before training", check_words.checks, ("cautions",)),
    Topic("Outcome", design_words.outcomes, ("season",)),
    Topic("Follow-up and censoring", time_words.censoring, ("cumulative_incidence",)),
    Topic("Predictors", design_words.predictors),
    Topic("People and weights", design_words.people_and_weights),
    Topic("Sample size", design_words.sample_size, ("sample_size",)),
    Topic("Missing data and preparation", design_words.preparation, ("boruta",)),
    Topic("Missing data and preparation", measure_words.imputation),
    Topic("Models", design_words.models, ("tuners", "trials", "generations")),
    Topic("Validation", design_words.validation),
    Topic("Designs tried", design_words.record, records=(Record,)),
    Topic(MEASURES, measure_words.performance, ("performance", "roc", "calibration", "calibration_curve")),
    Topic(MEASURES, time_words.measures, ("risk_groups_over_time", "auc_over_time")),
    Topic(MEASURES, measure_words.decisions, ("classification", "net_benefit")),
    Topic(MEASURES, measure_words.classes, ("confusion",)),
    Topic(MEASURES, measure_words.comparisons, ("verdict", "comparison", "added_value", "likelihood_ratio")),
    Topic(MEASURES, measure_words.predictors, ("importance", "odds_ratios", "hazard_ratios", "proportional_hazards")),
    Topic(MEASURES, measure_words.intervals),
    Topic("Simpler models", simpler.fewer_words, ("fewer_predictors", "predictor_stability"), (FewerPredictors,)),
    Topic("Simpler models", simpler.added_words, ("points", "points_risk", "points_loss")),
    Topic("The final model", final.methods, ("final", "final_ratios", "effects", "chi_squared"), (Final,)),
    Topic(FURTHER, robustness_words.subgroups, ("subgroups",)),
    Topic(FURTHER, robustness_words.sites, ("sites",), (SiteValidation,)),
    Topic(FURTHER, robustness_words.instability, ("instability", "optimism"), (Instability,)),
    Topic(
        "External validation",
        robustness_words.external,
        ("external", "case_mix"),
        (Provenance, OriginalScore, CaseMixLine),
    ),
    Topic("External validation", robustness_words.recalibration, ("recalibration",)),
    Topic("Software", design_words.software),
)

# The workbook's contents give these beside each sheet.
NOT_PRINTED = {
    "auc": "The held-out AUC beside that in the folds that tuned the model, which is a little optimistic.",
    "predictor_set_comparison": "Each model less itself on the first predictor set, among those tested with both, "
    "with Holm's adjustment over the models.",
    "precision_recall": "Positive predictive value against sensitivity, as the threshold passes each held-out risk.",
    "risk_spread": "The held-out risks in bins, for those with the outcome and those without.",
    "class_metrics": "Each person's predicted class was their likeliest. F1 is the harmonic mean of the other two.",
    "net_benefit_difference": "Each model's net benefit less the reference's, with paired, pointwise Wald intervals.",
    "consensus": "People were flagged by the consensus if every model's risk reached the threshold.",
    "box_tidwell": "For each measurement x, a Wald test of adding x ln(x) to a logistic (with follow-up, Cox) "
    "regression on the training rows, given the other predictors. The p-values are not adjusted for their number.",
    "subgroup_calibration": "A loess curve and five groups of risk, in each of the largest subgroups.",
    "risks_over_time": "The predicted risk by each time, for the held-out people at five percentiles of risk.",
    "shap": "Each held-out person's prediction, shared among the predictors by Shapley values.",
    "instability_people": "The middle 95% of each person's risks over the bootstrap rebuilds.",
    "predictions": "Each person's risk from a model that they did not help to train, or as the file gave it.",
}


def method_of(table: str) -> str:
    """Its own sentence, or where the methods describe it."""
    headings = (f'See "{topic.heading}" in the text sheet.' for topic in TOPICS if table in topic.tables)
    return NOT_PRINTED.get(table) or next(headings, "")
