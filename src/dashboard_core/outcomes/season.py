"""The yearly wave in a measurement."""

import math

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Season

DAYS_IN_YEAR = 365.25
MONTH_LENGTHS = np.array([31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31])
MIDDLE_DAYS = np.cumsum(MONTH_LENGTHS) - (MONTH_LENGTHS - 1) / 2
MONTHS = {
    spelling: number - 1
    for number, name in enumerate(
        "january february march april may june july august september october november december".split(),  # noqa: SIM905
        start=1,
    )
    for spelling in (name, name[:3], name[:4], str(number), f"{number:02}")
}


def day_of_year(values: pd.Series) -> Floats:
    """From dates or months. A month counts as its middle day, as do dates that all fall on the first of a month."""
    if pd.api.types.is_datetime64_any_dtype(values):
        if (values.dropna().dt.day != 1).any():
            return values.dt.day_of_year.to_numpy(dtype=float, na_value=np.nan)
        values = values.dt.month.astype(float)
    levels = as_levels(values)
    months = [MONTHS.get(level.casefold()) for level in levels.categories]
    if None in months:
        raise InputError(
            f'"{values.name}" holds neither dates nor months (1 to 12, or their names), so gives no season.'
        )
    return np.append(MIDDLE_DAYS[np.array(months, dtype=int)], np.nan)[levels.codes]


def fit_season(days: Floats, measurement: Floats, weight: Floats | None = None) -> Season:
    known = ~np.isnan(days + measurement)
    root = np.ones(known.sum()) if weight is None else np.sqrt(weight[known])
    coefficients, _, rank, _ = np.linalg.lstsq(
        _waves(days[known]) * root[:, None], measurement[known] * root, rcond=None
    )
    if rank < 3 or np.unique(days[known] // (DAYS_IN_YEAR / 12)).size < 4:
        raise InputError("The dates fall in fewer than four months of the year, too few to fit a seasonal wave.")
    return Season(*coefficients.tolist())


def wave(season: Season, days: Floats) -> Floats:
    return _waves(days) @ np.array([season.level, season.sine, season.cosine])


def amplitude(season: Season) -> float:
    """Half the distance from trough to peak."""
    return math.hypot(season.sine, season.cosine)


def peak_day(season: Season) -> float:
    return math.atan2(season.sine, season.cosine) / math.tau % 1 * DAYS_IN_YEAR


def _waves(days: Floats) -> Floats:
    angle = math.tau * np.asarray(days) / DAYS_IN_YEAR
    return np.column_stack([np.ones_like(angle), np.sin(angle), np.cos(angle)])
