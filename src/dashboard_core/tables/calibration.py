"""Observed against predicted risk, along the whole range."""

import numpy as np
import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.stats.calibration import has_curve, risk_groups
from dashboard_core.stats.held_out import pooled_repeats
from dashboard_core.stats.loess import DEFAULT_SPAN, loess_band
from dashboard_core.tables.rows import Row, from_blocks

COLUMNS = "model part risk observed lower upper n"
CURVE_POINTS = 60
BARS = 40
# A curve through the last few people is noise, and one outlier would stretch the axes for everyone.
DRAWN_SHARE = (0.002, 0.998)


def calibration_curve(results: Results, span: float = DEFAULT_SPAN, groups: int = 10) -> pd.DataFrame:
    """Three parts for each model: the loess `curve` with its band, the `group` points, and a `histogram` of risks."""
    if not (0.1 <= span <= 1 and 2 <= groups <= 100):
        raise InputError("The loess span must be from 0.1 to 1, and the number of groups from 2 to 100.")
    chosen = [held for held in results.each() if held.is_risk]
    return from_blocks([block for held in chosen for block in calibration_blocks(held, span, groups)], COLUMNS)


def calibration_blocks(held: EventRisks, span: float = DEFAULT_SPAN, groups: int = 10) -> list[Row]:
    return remembered_for(held, ("calibration", span, groups), lambda: _blocks(held, span, groups))


def _blocks(held: EventRisks, span: float, groups: int) -> list[Row]:
    repeats = [each.without_copies() for each in held.repeats]
    pooled = pooled_repeats(repeats if len({each.event.size for each in repeats}) == 1 else held.repeats)
    points, risk = risk_groups(pooled, groups, held.widening * len(repeats)), pooled.risk
    interval = {"observed": points.observed, "lower": points.lower, "upper": points.upper}
    counts, edges = np.histogram(risk, BARS, range=(0, risk.max() or 1))
    blank = {"observed": np.nan, "lower": np.nan, "upper": np.nan}
    blocks: list[Row] = [
        {"part": "group", "risk": points.mean_risk, **interval, "n": points.rows / len(repeats)},
        {"part": "histogram", "risk": (edges[1:] + edges[:-1]) / 2, **blank, "n": counts / len(repeats)},
    ]
    if all(has_curve(each) for each in held.risks) and 0 < held.event.sum() < held.event.size:
        lowest, highest = np.quantile(risk, DRAWN_SHARE).tolist()
        at = np.linspace(lowest, highest, CURVE_POINTS)
        bands = [loess_band(each, at, span, held.widening) for each in repeats]
        fitted, lower, upper = np.mean([(band.fitted, band.lower, band.upper) for band in bands], axis=0)
        blocks.insert(0, {"part": "curve", "risk": at, "observed": fitted, "lower": lower, "upper": upper, "n": np.nan})
    return [{"model": held.name, **block} for block in blocks]
