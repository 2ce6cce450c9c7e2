"""How does the marker move with the seasons?"""

import numpy as np
import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.outcomes.season import amplitude, day_of_year, peak_day, wave
from dashboard_core.tables.rows import from_rows, sizes

MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
MONTH_ENDS = np.cumsum([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 32])
COLUMNS = "marker month day n mean lower upper fitted adjusted_mean level amplitude peak_day people"


def season(results: Results) -> pd.DataFrame:
    """The marker's mean in each month, before and after deseasonalising, beside the fitted wave."""
    outcome, target = results.study.spec.outcome(results.task.key.outcome), results.task.target
    if target.season is None or target.marker is None or not (outcome.column and outcome.season_column):
        return from_rows([], COLUMNS)
    frame, fitted = results.study.cohort.frame, target.season
    measured, days = frame[outcome.column].to_numpy(), day_of_year(frame[outcome.season_column])
    sampling = target.everyone.sampling
    months = np.where(np.isnan(measured + days) | (sampling.weight == 0), -1, MONTH_ENDS.searchsorted(days))
    shape = {"level": fitted.level, "amplitude": amplitude(fitted), "peak_day": peak_day(fitted)}
    rows = []
    for index in np.unique(months[months >= 0]):
        inside = months == index
        part = sampling.take(inside)
        mean = part.mean(measured[inside]).estimate()
        rows.append(
            {"marker": outcome.column, "month": MONTHS[index], "day": part.average(days[inside]), **sizes(part)}
            | {"mean": mean.value, "lower": mean.lower, "upper": mean.upper, **shape}
            | {"fitted": part.average(wave(fitted, days[inside])), "adjusted_mean": part.average(target.marker[inside])}
        )
    return from_rows(rows, COLUMNS)
