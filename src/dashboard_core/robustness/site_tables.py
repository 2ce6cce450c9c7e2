"""How does a model do in each site that it never saw, and what can the next site expect?"""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from dashboard_core.errors import InputError, some_of
from dashboard_core.evaluation.results import Results
from dashboard_core.outcomes.times import too_few_reach
from dashboard_core.phrases import quoted
from dashboard_core.robustness.subgroups import few_followed
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.metrics import METRICS
from dashboard_core.stats.pooling import pool
from dashboard_core.study.robustness import SiteValidation
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import Row, cells, from_rows, sizes
from dashboard_core.wording.words import word

COLUMNS = "model part site metric estimate lower upper n events note people pooled"
POOLED, NEW_SITE = "Pooled", "A new site (95% prediction interval)"
# With fewer, a standard error is too rough to weigh a site by.
FEWEST_TO_POOL = 5
TOO_SMALL = f"Sites with fewer than {FEWEST_TO_POOL} people with the outcome, or without it, are not pooled."
TOO_SHORT = f"Sites that followed fewer than {FEWEST_TO_POOL} people to the horizon with no event are not pooled."
UNTESTED = "Not estimable: the other sites have too few people in some class to build the model."


SCALES = {key: metric.pooled_on for key, metric in METRICS.items() if metric.pooled_on}


def sites(results: Results, metrics: Sequence[str] | None = None, by: str | None = None) -> pd.DataFrame:
    """`part` is `site`, `pooled`, or `prediction` for the 95% prediction interval. Unchecked models have no rows.

    Without `by`, it is each model's latest validation.
    """
    wanted, rows = some_of("metric", metrics, SCALES), []
    if by is not None and by not in (columns := site_columns(results.study.fits)):
        others = f"It has been by {quoted(columns)}." if columns else "Run that check first."
        raise InputError(f'The study has not been validated by "{by}". {others}')
    for fit in results.fits:
        if found := fit.sites_by(by):
            own = list(_site_rows(results, fit.name, found, wanted))
            pooled = [row for metric in wanted for row in _pooled_rows(fit.name, metric, own)]
            rows += own + sorted(pooled, key=lambda row: row["part"])
    return from_rows(rows, COLUMNS)


def site_columns(fits: Sequence[Fit]) -> list[str]:
    return list(dict.fromkeys(each.column for fit in fits for each in fit.sites))


def sites_pooled(results: Results, model: str, found: SiteValidation) -> dict[str, int]:
    """How many sites each metric's pooled estimate rests on."""
    rows = list(_site_rows(results, model, found, list(SCALES)))
    return {key: sum(bool(row["pooled"]) for row in rows if row["metric"] == key) for key in SCALES}


def _site_rows(results: Results, model: str, found: SiteValidation, metrics: Sequence[str]) -> Iterator[Row]:
    everyone = results.event_view.of(results.task.target.observed(found.rows).beside(found.probabilities))
    for code in np.unique(found.site):
        held = everyone.take(found.site == code)
        shared = {"model": model, "part": "site", "site": found.names[code], **sizes(held.sampling, held.event)}
        left_out = TOO_SMALL * (held.fewest < FEWEST_TO_POOL)
        left_out = left_out or TOO_SHORT * bool(too_few_reach(held.sampling, FEWEST_TO_POOL))
        for key in metrics:
            each = Estimate(note=UNTESTED) if np.isnan(held.risk).any() else METRICS[key].estimate(held)
            is_pooled, note = not left_out and each.se > 0, each.note or left_out or few_followed(held.sampling)
            if not is_pooled and note != left_out:
                note += " So it is not pooled."
            remarks = {"note": note, "pooled": is_pooled}
            yield {**shared, "metric": key, **cells(each), "se": each.se, **remarks}


def _pooled_rows(model: str, metric: str, site_rows: list[Row]) -> list[Row]:
    scale, used = SCALES[metric], [row for row in site_rows if row["metric"] == metric and row["pooled"]]
    values, errors = (np.array([row[name] for row in used], dtype=float) for name in ("estimate", "se"))
    pooled = pool(scale.onto(values), errors * scale.derivative(values))
    shared: Row = {"model": model, "metric": metric, "pooled": False}
    shared |= {name: sum(row[name] for row in used) for name in ("n", "events", "people")}

    def row(part: str, site: str, found: Estimate, note: str) -> Row:
        value, lower, upper = scale.back([found.value, found.lower, found.upper]).tolist()
        return {**shared, "part": part, "site": site, **cells(Estimate(value, lower, upper, note=found.note or note))}

    spread = f"{word(metric).label}: random effects over {len(used):,} sites, I² {pooled.i2:.0%}."
    return [
        row("pooled", POOLED, pooled.mean, spread),
        row("prediction", NEW_SITE, pooled.prediction, ""),
    ]
