"""The points of ROC and precision-recall curves, and how the risks are spread."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.evaluation.results import Results
from dashboard_core.stats import curves
from dashboard_core.stats.held_out import pooled_repeats
from dashboard_core.stats.metrics import METRICS
from dashboard_core.stats.thresholds import Ranking
from dashboard_core.tables.rows import from_blocks, from_rows

PERCENTILES = {"p5": 5, "q1": 25, "median": 50, "q3": 75, "p95": 95}


def roc(results: Results, points: int | None = None) -> pd.DataFrame:
    """Every corner of the curve, or about `points` of them. The mean curve of several repeats has no thresholds."""
    blocks = []
    for held in results.each():
        if len(held.repeats) == 1:
            every = held.ranking.every_threshold()
            (x, y), thresholds = curves.roc(every), np.where(np.isinf(every.thresholds), np.nan, every.thresholds)
        else:
            x, y = curves.mean_roc([curves.roc(Ranking(each).every_threshold()) for each in held.repeats])
            thresholds = np.full(x.size, np.nan)
        area = held.measure(METRICS["auc"]).value
        if not np.isnan(area):
            kept = _evenly_along(x + y, points)
            curve = {"threshold": thresholds[kept], "sensitivity": y[kept], "specificity": 1 - x[kept]}
            blocks.append({"model": held.name, **curve, "auc": area})
    return from_blocks(blocks, "model threshold sensitivity specificity auc")


def precision_recall(results: Results, points: int | None = None) -> pd.DataFrame:
    blocks = []
    for held in results.each():
        if held.event.any():
            every = held.ranking.every_threshold()
            recall, precision = curves.precision_recall(every)
            kept = 1 + _evenly_along((recall + every.flagged / every.total)[1:], points)
            curve = {"threshold": every.thresholds[kept], "sensitivity": recall[kept], "ppv": precision[kept]}
            blocks.append({"model": held.name, **curve, "observed_share": results.prevalence})
    return from_blocks(blocks, "model threshold sensitivity ppv observed_share")


def risk_spread(results: Results) -> pd.DataFrame:
    """Percentiles of risk among those with the outcome and those without."""
    rows = []
    for held in results.each():
        pooled, repeats = pooled_repeats(held.repeats), len(held.repeats)
        for group, members in {
            "With the outcome": pooled.event,
            "Without": ~pooled.event & pooled.sampling.known,
        }.items():
            if held.is_risk and members.any():
                part = pooled.sampling.fixed.take(members)
                spread = part.quantiles(pooled.risk[members], np.array(list(PERCENTILES.values())) / 100)
                counts = {"n": members.sum() // repeats, "people": part.people // repeats}
                rows.append(
                    {"model": held.name, "group": group, **counts, **dict(zip(PERCENTILES, spread, strict=True))}
                )
    return from_rows(rows, "model group n p5 q1 median q3 p95 people")


def _evenly_along(distance: Floats, points: int | None) -> Ints:
    """Positions spread along a rising curve. Both ends of any long step are kept, so its shape survives."""
    if points is None or distance.size <= points:
        return np.arange(distance.size)
    after = distance.searchsorted(np.linspace(distance[0], distance[-1], max(points // 2, 2)))
    return np.unique(np.clip(np.concatenate([after - 1, after, [distance.size]]), 0, distance.size - 1))
