"""Putting people into groups by a column."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.errors import InputError

# How the lowest, a middle and the highest band read: inside a sentence, and as a heading.
IN_A_SENTENCE = ("below {}", "{} to below {}", "at least {}")
AS_HEADINGS = ("Under {}", "{} to under {}", "{} or more")
CUT_BELOW_AS_HEADINGS = ("Up to {}", "Over {} to {}", "Over {}")
MISSING_GROUP = "Missing"
# A number with no more values than this is likely to be a code or a score.
MOST_VALUES_UNBANDED = 20


def band_names(cuts: Iterable[float], wording: tuple[str, str, str] = IN_A_SENTENCE) -> list[str]:
    """From lowest to highest."""
    edges, (lowest, middle, highest) = [number_text(cut) for cut in cuts], wording
    return [lowest.format(edges[0]), *(middle.format(*pair) for pair in pairwise(edges)), highest.format(edges[-1])]


def column_groups(values: pd.Series, bands: Sequence[float] | None = None) -> pd.Categorical:
    """A column's levels, or its numbers cut at `bands`."""
    if bands is None:
        return as_levels(values)
    if not pd.api.types.is_numeric_dtype(values):
        raise InputError(f'"{values.name}" is not a number, so it cannot be cut into bands.')
    edges = np.unique(np.asarray(bands, dtype=np.float64))
    if not (edges.size and np.isfinite(edges).all()):
        raise InputError("Bands need at least one number to cut at, such as 25, 50, 75.")
    codes = np.where(values.isna(), -1, edges.searchsorted(values, "right"))
    return pd.Categorical.from_codes(codes, band_names(edges, AS_HEADINGS))


def group_everyone(values: pd.Series, bands: Sequence[float] | None = None) -> pd.Categorical:
    """Without `bands`, a measurement is cut at its quartiles and dates go by year. Gaps are a group too."""
    if bands is None and pd.api.types.is_datetime64_any_dtype(values):
        values = values.dt.year.astype(float)
    elif bands is None:
        bands = usual_bands(values)
    groups = column_groups(values, bands).remove_unused_categories()
    missing = MISSING_GROUP + " (empty cell)" * (MISSING_GROUP in groups.categories)
    return groups.add_categories([missing]).fillna(missing) if groups.isna().any() else groups


def usual_bands(values: pd.Series) -> list[float] | None:
    """A measurement's quartiles. Anything else is not cut."""
    is_measurement = pd.api.types.is_numeric_dtype(values) and values.nunique() > MOST_VALUES_UNBANDED
    return _round_quartiles(values.dropna().to_numpy()) if is_measurement else None


def _round_quartiles(values: Floats) -> list[float]:
    """Rounded to the second digit of the values' spread, so that the bands read well."""
    quartiles = np.quantile(values, [0.25, 0.5, 0.75])
    spread = (quartiles[2] - quartiles[0]) or values.std()
    cuts = np.round(quartiles, 1 - int(np.floor(np.log10(spread))))
    # Where most people share the lowest value, such as 0, the cut goes just above it.
    return cuts[cuts > values.min()].tolist() or [float(values[values > values.min()].min())]
