"""Charts: pure functions of tables, one file a family. A new chart is a function and an entry in `CHARTS`."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import plotly.graph_objects as go

from dashboard_core.charts import (
    calibration,
    consensus,
    decisions,
    discrimination,
    effects,
    forest,
    over_time,
    predictors,
    risk_curves,
    robustness,
    season,
    simplifying,
    tuning,
)
from dashboard_core.charts.catalogue import Chart
from dashboard_core.errors import one_of
from dashboard_core.study.study import Study
from dashboard_core.tables.entry import matching_results

THINNED = {"points": 500}
NEEDS_RISKS = "This needs risks between 0 and 1, and these scores only rank people."
NEEDS_EVENTS = "This needs people with the outcome and people without."
NEEDS_REBUILDS = "No model here has been rebuilt on bootstrap samples."
NEEDS_FOLLOW_UP = "This needs an outcome that is a time to an event."
NEEDS_MODEL = "This needs a trained model, and a class of its own rather than a range of grades."

CHARTS: dict[str, Chart] = {
    "roc": Chart(
        "ROC curves",
        "Nearer the top left corner is better; the diagonal is chance.",
        "roc",
        discrimination.roc,
        THINNED,
        if_empty=NEEDS_EVENTS,
    ),
    "precision_recall": Chart(
        "Precision and recall",
        "The share of those flagged who have the outcome, as more and more cases are caught. Higher is better.",
        "precision_recall",
        discrimination.precision_recall,
        THINNED,
        if_empty=NEEDS_EVENTS,
    ),
    "risk_spread": Chart(
        "Spread of risks",
        "The less a model's two boxes overlap, the better. Boxes hold the middle half of people, and whiskers 90%.",
        "risk_spread",
        discrimination.risk_spread,
        if_empty=NEEDS_RISKS,
    ),
    "confusion": Chart(
        "Confusion matrix",
        "Each person is given their likeliest class, so the diagonal counts those who are right. Shading is the "
        "share of the row.",
        "confusion",
        discrimination.confusion,
        by_class=False,
        if_empty=NEEDS_RISKS,
    ),
    "forest": Chart(
        "Every model and task",
        "Each dot is a held-out estimate and its line a 95% interval. Overlapping lines are not a test: see the "
        "paired comparison.",
        "performance",
        forest.study_forest,
        by_class=False,
        across_tasks=True,
    ),
    "comparison": Chart(
        "Differences between models",
        "Each model less the other, on the same people. A line that crosses zero is within noise.",
        "comparison",
        forest.differences,
        by_class=False,
        if_empty="A comparison needs two models.",
    ),
    "predictor_set_comparison": Chart(
        "Differences between predictor sets",
        "Each model less itself with the other predictors, on the people tested with both. A line that crosses zero "
        "is within noise.",
        "predictor_set_comparison",
        forest.differences,
        by_class=False,
        across_tasks=True,
        if_empty="A comparison needs two predictor sets.",
    ),
    "calibration": Chart(
        "Calibration",
        "On the diagonal, risks mean what they say. Above it a model's risks are too low, and below it too high.",
        "calibration_curve",
        calibration.calibration,
        if_empty=NEEDS_RISKS,
    ),
    "calibration_panels": Chart(
        "Calibration of each model",
        "A well-calibrated model's 95% band holds the diagonal. Dots are groups of people with similar risks; grey "
        "bars show where people's risks lie.",
        "calibration_curve",
        calibration.calibration_panels,
        if_empty=NEEDS_RISKS,
    ),
    "cumulative_incidence": Chart(
        "Events over time",
        "The share who have had the event by each time, allowing for censoring, with 95% intervals. Where few are "
        "still at risk the curve is unsure.",
        "cumulative_incidence",
        over_time.cumulative_incidence,
        by_class=False,
        if_empty=NEEDS_FOLLOW_UP,
    ),
    "risk_groups_over_time": Chart(
        "Events over time, by group of risk",
        "What happened to the people whom the model put in each group, with 95% intervals. Good risks keep the curves "
        "apart, and each curve ends near the diamond of its mean predicted risk.",
        "risk_groups_over_time",
        over_time.risk_groups,
        if_empty=NEEDS_FOLLOW_UP,
    ),
    "auc_over_time": Chart(
        "AUC over time",
        "How well the same risks pick out those who have the event by each time. A falling line means that they "
        "foresee early events best. Up to two models get a 95% band.",
        "auc_over_time",
        over_time.auc_over_time,
        if_empty="This needs a time to an event, and at least 10 people with the event.",
    ),
    "decision_curves": Chart(
        "Decision curves",
        "At the threshold that you would act on, the highest curve does most good. A model is useful only where it "
        "is above both grey lines.",
        "net_benefit",
        decisions.decision_curves,
    ),
    "net_benefit_difference": Chart(
        "Difference in net benefit",
        "Above zero, a model does more good than the one it is compared with. Up to three models get a 95% band; "
        "where that holds zero, the gain is within noise.",
        "net_benefit_difference",
        decisions.net_benefit_difference,
        if_empty="A comparison needs two models.",
    ),
    "effect": Chart(
        "Effect on risk",
        "The risk as one predictor changes and the others stay as they are, with a 95% band where there is one. "
        "These are associations, not causes.",
        "effects",
        effects.effect,
        if_empty="This needs a trained model.",
    ),
    "chi_squared": Chart(
        "Share of the chi-squared",
        "How much of the model's information only this predictor gives, its curve and interactions included. "
        "Predictors that overlap each get little, so the shares need not add up to 100%.",
        "chi_squared",
        effects.chi_squared,
        by_class=False,
        if_empty="This needs an unpenalised regression.",
    ),
    "tests_avoided": Chart(
        "Tests avoided",
        "Against testing everyone, the net number of tests saved for each 100 people, with no more cases missed.",
        "net_benefit",
        decisions.avoided_tests,
    ),
    "consensus": Chart(
        "Consensus",
        "Those flagged by the consensus (thick grey) beside those flagged by each model. The consensus and the "
        "reference have 95% bands.",
        "consensus",
        consensus.consensus,
        if_empty=NEEDS_RISKS,
    ),
    "importance": Chart(
        "Importance of predictors",
        "A longer bar means that the model leans more on that predictor. This is not cause, and related predictors "
        "share or hide each other's importance.",
        "importance",
        predictors.importance,
        {"methods": ("permutation",)},
        by_class=False,
        if_empty="This needs a trained model of a kind that the method suits.",
    ),
    "shap_beeswarm": Chart(
        "SHAP values",
        "Each dot is a held-out person. To the right, that predictor raised their prediction. A category has "
        "a line for each level.",
        "shap",
        predictors.shap_beeswarm,
        if_empty=NEEDS_MODEL,
    ),
    "shap_dependence": Chart(
        "One predictor",
        "How the model's prediction moves with this predictor. Spread at one value comes from its interplay with "
        "the others.",
        "shap",
        predictors.shap_dependence,
        if_empty=NEEDS_MODEL,
    ),
    "shap_person": Chart(
        "One person",
        "What moved this person's prediction above or below the average. It describes the model, not what would "
        "happen if a value changed.",
        "shap",
        predictors.shap_person,
        if_empty=NEEDS_MODEL,
    ),
    "odds_ratios": Chart(
        "Odds ratios",
        "Above 1, the odds are higher, with the other predictors held equal. These are associations, not causes. The "
        "table lists them all.",
        "odds_ratios",
        forest.ratios,
        if_empty="This needs a regression model, and a class other than the first.",
    ),
    "hazard_ratios": Chart(
        "Hazard ratios",
        "Above 1, the event comes at a higher rate among those still at risk, with the other predictors held equal. "
        "Only follow-up before the horizon counts. These are associations, not causes.",
        "hazard_ratios",
        forest.ratios,
        by_class=False,
        if_empty="This needs a Cox model of the time to an event.",
    ),
    "fewer_predictors": Chart(
        "Performance with fewer predictors",
        "Look for where the curve levels off near the dashed line, which is the model with every predictor. The "
        "predictors were chosen in training rows alone, so the choice does not flatter these results.",
        "fewer_predictors",
        simplifying.fewer_predictors,
        if_empty="Try the model with fewer predictors first.",
    ),
    "risks_over_time": Chart(
        "Predicted risks over time",
        "What the model predicts for five held-out people, from high risk to low. Calibration is judged only at "
        "the horizon, where the curves end.",
        "risks_over_time",
        risk_curves.risk_curves,
        by_class=False,
        if_empty="This needs a model of the time to an event.",
    ),
    "boruta": Chart(
        "Boruta's decisions",
        "A predictor is confirmed if it beats the best shuffled copy in clearly more than half the rounds. "
        "Tentative predictors are kept too.",
        "boruta",
        predictors.boruta,
        by_class=False,
        if_empty="No model here selects its predictors with Boruta.",
    ),
    "subgroups": Chart(
        "Subgroups",
        "In brackets, those with the outcome of those tested. Lines are 95% intervals: among many groups, a few "
        "differ by chance. At most the 40 largest are drawn.",
        "subgroups",
        robustness.subgroups,
    ),
    "subgroup_calibration": Chart(
        "Calibration in subgroups",
        "Above the diagonal, risks are too low for that group. Drawn for the 8 largest groups with at least 10 people "
        "with the outcome and 10 without.",
        "subgroup_calibration",
        robustness.subgroup_calibration,
        if_empty="No group has 10 people with the outcome and 10 without, with risks between 0 and 1.",
    ),
    "sites": Chart(
        "Sites",
        "In brackets, those with the outcome of those tested. The prediction interval is what a new site can expect. "
        "Rings are sites that were too small to pool, or had no interval.",
        "sites",
        robustness.sites,
        if_empty="No model here has been validated by site.",
    ),
    "risk_instability": Chart(
        "Each person's spread of risks",
        "A line is one person, and holds 95% of the risks that the rebuilds gave them. Long lines mean that another "
        "sample would have told them something else. At most 600 people are drawn.",
        "instability_people",
        robustness.risk_instability,
        if_empty=NEEDS_REBUILDS,
    ),
    "decision_instability": Chart(
        "How often decisions change",
        "A dot is one person: the share of rebuilds that put them on the other side of the dashed threshold. The "
        "narrower the peak, the steadier the decisions.",
        "instability_people",
        robustness.decision_instability,
        if_empty=NEEDS_REBUILDS,
    ),
    "external": Chart(
        "Original and new cohorts",
        "The same frozen models on the original's held-out people and on the new cohort. A change in AUC can come "
        "from case mix alone.",
        "external",
        robustness.external,
        if_empty="This study is not an external validation.",
    ),
    "season": Chart(
        "Seasonal wave",
        "The wave is subtracted from each measurement before it is cut. The deseasonalised means should lie flat.",
        "season",
        season.season,
        by_class=False,
        if_empty="This outcome was not deseasonalised.",
    ),
    "trials": Chart(
        "Tuning trials",
        "Each dot is one set of settings, the line is the best so far, and the star was chosen. Held-out people "
        "play no part.",
        "trials",
        tuning.trials,
        by_class=False,
        if_empty="No model here was tuned.",
    ),
    "trial_settings": Chart(
        "Score against a setting",
        "Dots at one value differ in other settings. If the star lies at the edge of the values tried, a wider range "
        "might do better.",
        "trials",
        tuning.trial_settings,
        by_class=False,
        if_empty="No model here was tuned.",
    ),
    "generations": Chart(
        "Genetic search",
        "The best and the mean score of each generation. When the mean reaches the best, the search has settled.",
        "generations",
        tuning.generations,
        by_class=False,
        if_empty="No model here used the genetic tuner.",
    ),
}


def chart(
    study: Study,
    name: str,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    *,
    models: Sequence[str] | None = None,
    class_name: str | None = None,
    **options: Any,
) -> go.Figure:
    """A chart of the one task that matches the names given, or of them all if it can show several."""
    chosen = CHARTS[one_of("chart", name, CHARTS)]
    if not chosen.across_tasks:
        study.task(outcome, predictor_set, cohort)  # Raises if the names leave more than one.
    each = matching_results(study, outcome, predictor_set, cohort, models, class_name)
    parts = [chosen.numbers(results, **options) for results in each]
    return chosen.figure(pd.concat([part for part in parts if len(part)] or parts, ignore_index=True), study, **options)
