"""How does a model do in each site that it never saw, and what can the next site expect?"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from dashboard_core.errors import some_of
from dashboard_core.evaluation.results import HeldOut, Results
from dashboard_core.stats.estimate import Z_95, Estimate
from dashboard_core.stats.pooling import pool
from dashboard_core.study.robustness import SiteValidation
from dashboard_core.tables.performance import metric_rows
from dashboard_core.tables.rows import Row, cells, from_rows
from dashboard_core.wording.words import word

COLUMNS = "model part site metric estimate lower upper n events note"
POOLED, NEW_SITE = "Pooled", "A new site (95% prediction interval)"
# With fewer, a standard error is too rough to weigh a site by.
FEWEST_TO_POOL = 5
TOO_SMALL = f"Sites with fewer than {FEWEST_TO_POOL} people with the outcome, or without it, are not pooled."
UNTESTED = "Not estimable: the other sites have too few people in some class to build the model."


class Scale(NamedTuple):
    """Where a metric is close to normal. `error` is its standard error there, from its value and interval."""

    onto: Callable[[Any], Any]
    back: Callable[[Any], Any]
    error: Callable[[float, float, float], float]


def _error(value: float, lower: float, upper: float) -> float:
    """From the longer arm, since an AUC's interval is cut at 0 and 1."""
    return max(value - lower, upper - value) / Z_95


_AS_IT_IS = Scale(np.asarray, np.asarray, _error)
SCALES = {
    "auc": Scale(logit, expit, lambda value, *limits: _error(value, *limits) / (value * (1 - value))),
    "observed_expected": Scale(np.log, np.exp, lambda *numbers: _error(*np.log(numbers))),
    "calibration_slope": _AS_IT_IS,
    "calibration_intercept": _AS_IT_IS,
}


def sites(results: Results, metrics: Sequence[str] | None = None) -> pd.DataFrame:
    """`part` is `site`, `pooled`, or `prediction` for the 95% prediction interval. Unchecked models have no rows."""
    wanted, rows = some_of("metric", metrics, SCALES), []
    for fit in results.fits:
        if fit.sites:
            own = _site_rows(results, fit.name, fit.sites, wanted)
            pooled = [row for metric in wanted for row in _pooled_rows(fit.name, metric, own)]
            rows += own + sorted(pooled, key=lambda row: row["part"])
    return from_rows(rows, COLUMNS)


def _site_rows(results: Results, model: str, found: SiteValidation, metrics: Sequence[str]) -> list[Row]:
    view, rows = results.event_view, []
    everyone = HeldOut(
        model, found.rows, view.event(results.task.target.labels[found.rows]), (view.risk(found.probabilities),)
    )
    for code in np.unique(found.site):
        held = everyone.among(found.site == code)
        shared = {"model": model, "part": "site", "site": found.names[code]}
        if np.isnan(held.risks[0]).any():
            counts = {"n": held.event.size, "events": int(held.event.sum())}
            rows += [{**shared, **counts, "metric": metric, **cells(Estimate(note=UNTESTED))} for metric in metrics]
            continue
        for row in metric_rows(results, held, metrics, "delong", "free_intercept"):
            rows.append({**row, **shared, "note": row["note"] or ("" if _is_large_enough(row) else TOO_SMALL)})
    return rows


def _is_large_enough(row: Row) -> bool:
    return min(row["events"], row["n"] - row["events"]) >= FEWEST_TO_POOL


def _pooled_rows(model: str, metric: str, site_rows: list[Row]) -> list[Row]:
    scale, own = SCALES[metric], [row for row in site_rows if row["metric"] == metric and _is_large_enough(row)]
    used = [row for row in own if not np.isnan(row["lower"])]
    pooled = pool(
        scale.onto(np.array([row["estimate"] for row in used])),
        np.array([scale.error(row["estimate"], row["lower"], row["upper"]) for row in used]),
    )
    shared = {"model": model, "metric": metric, **{name: sum(row[name] for row in own) for name in ("n", "events")}}

    def row(part: str, site: str, found: Estimate, note: str) -> Row:
        value, lower, upper = scale.back([found.value, found.lower, found.upper]).tolist()
        return {**shared, "part": part, "site": site, **cells(Estimate(value, lower, upper, note=found.note or note))}

    spread = f"{word(metric).label}: random effects over {len(used):,} sites, I² {pooled.i2:.0%}."
    return [
        row("pooled", POOLED, pooled.mean, spread),
        row("prediction", NEW_SITE, pooled.prediction, ""),
    ]
