"""Who is flagged at a threshold, and how often is that right?"""

import numpy as np
import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK, EventRisks
from dashboard_core.stats.estimate import Estimate, share_of
from dashboard_core.stats.net_benefit import highest_useful_threshold, threshold_step
from dashboard_core.tables.rows import Row, Thresholds, cells, checked_thresholds, from_rows

CELLS = ("flagged", "true_positives", "false_positives", "false_negatives", "true_negatives")
IF_NO_ONE = {
    "sensitivity": "Not estimable: no one has the outcome.",
    "specificity": "Not estimable: everyone has the outcome.",
    "ppv": "Not estimable: no one is flagged.",
    "npv": "Not estimable: everyone is flagged.",
    "accuracy": "Not estimable: no one was tested.",
}


def usual_threshold(results: Results) -> float:
    """The prevalence, rounded: it flags those whose risk is above average."""
    step = threshold_step(highest_useful_threshold(results.prevalence))
    return round(min(max(round(results.prevalence / step), 1) * step, 0.95), 4)


def classification(results: Results, thresholds: Thresholds | None = None) -> pd.DataFrame:
    at = checked_thresholds(sorted({usual_threshold(results), 0.5}) if thresholds is None else thresholds)
    rows = [row for threshold in at.tolist() for held in results.each() for row in _rows(held, threshold)]
    censored = " censored" * (results.observed.follow_up is not None)
    return from_rows(rows, f"model threshold metric estimate lower upper {' '.join(CELLS)}{censored} note")


def _rows(held: EventRisks, threshold: float) -> list[Row]:
    shared: Row = {"model": held.name, "threshold": threshold}
    if not held.is_risk:
        return [{**shared, "metric": metric, **cells(Estimate(note=NOT_A_RISK))} for metric in IF_NO_ONE]
    counts = held.ranking.counts(threshold)
    shared |= {name: getattr(held.ranking.rows(threshold), name).item() for name in CELLS}
    shared["censored"] = np.count_nonzero(~held.sampling.known)
    return [
        {**shared, "metric": metric, **cells(share_of(hits.item(), trials.item(), why))}
        for metric, why in IF_NO_ONE.items()
        for hits, trials in [counts.effective(metric)]
    ]
