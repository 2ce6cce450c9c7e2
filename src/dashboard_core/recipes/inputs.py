"""Predictors as the training rows showed them, and as plain numbers."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import CELLS_AT_ONCE, Floats, row_blocks
from dashboard_core.data.cohort import as_levels
from dashboard_core.stats.sampling import Sampling

# Powers of anything larger could overflow.
LARGEST_NUMBER = 1e30


@dataclass(frozen=True)
class Input:
    """Aggregates of one predictor in the training rows.

    A category has `levels` with their `shares`, and `fill` is the index of the commonest. A number's `fill` is its
    median, and `is_binary` says that it took only the values `low` and `high`.
    """

    name: str
    is_category: bool
    fill: float
    missing_share: float
    levels: tuple[str, ...] = ()
    shares: tuple[float, ...] = ()
    low: float = 0.0
    high: float = 0.0
    mean: float = 0.0
    sd: float = 0.0
    quartiles: tuple[float, float] = (0.0, 0.0)
    is_binary: bool = False

    @property
    def typical(self) -> float | str | None:
        """The median or the commonest level."""
        if self.is_category:
            return self.levels[int(self.fill)] if self.levels else None
        return self.fill

    def read(self, values: pd.Series) -> Floats:
        """Numbers as they are and levels as indices into `levels`; NaN where missing or unseen."""
        if not self.is_category:
            return _as_numbers(values)
        given = as_levels(values)
        known = {level: index for index, level in enumerate(self.levels)}
        return np.array([*(known.get(level, np.nan) for level in given.categories.tolist()), np.nan])[given.codes]


def describe_inputs(frame: pd.DataFrame, sampling: Sampling) -> tuple[Input, ...]:
    """Numbers are taken many columns at a time, since a cohort may have thousands."""
    numbers = [name for name, kind in frame.dtypes.items() if pd.api.types.is_numeric_dtype(kind)]
    at_once = max(CELLS_AT_ONCE // max(len(frame), 1), 1)
    described: dict[str, Input] = {}
    for start in range(0, len(numbers), at_once):
        described |= _describe_numbers(frame[numbers[start : start + at_once]], sampling)
    return tuple(
        described.get(name) or _describe_category(name, frame[name], sampling) for name in frame.columns.tolist()
    )


def _describe_category(name: str, values: pd.Series, sampling: Sampling) -> Input:
    given = as_levels(values)
    counts = np.bincount(given.codes.astype(np.intp) + 1, sampling.weight, len(given.categories) + 1)
    missing, seen = counts[0], counts[1:][counts[1:] > 0]
    levels = tuple(level for level, count in zip(given.categories.tolist(), counts[1:], strict=True) if count)
    commonest = float(seen.argmax()) if levels else 0.0
    return Input(name, True, commonest, float(missing / counts.sum()), levels, tuple((seen / seen.sum()).tolist()))


def _describe_numbers(frame: pd.DataFrame, sampling: Sampling) -> dict[str, Input]:
    numbers = _as_numbers(frame)
    is_known, weight = ~np.isnan(numbers), sampling.weight
    known = np.maximum(weight @ is_known, np.finfo(float).tiny)
    mean = weight @ np.where(is_known, numbers, 0) / known
    sd = np.sqrt(weight @ np.where(is_known, numbers - mean, 0) ** 2 / known)
    low, first, median, third, high = sampling.quantiles(
        np.where(is_known.any(axis=0), numbers, 0), [0, 0.25, 0.5, 0.75, 1]
    )
    is_binary = (low < high) & ((numbers == low) | (numbers == high) | ~is_known).all(axis=0)
    gaps, is_empty = sampling.average(~is_known), ~is_known.any(axis=0)
    summaries = np.column_stack([median, np.where(is_empty, 1, gaps), low, high, mean, sd, first, third]).tolist()
    return {
        name: Input(name, False, fill, missing, (), (), least, most, centre, spread, (lower, upper), has_two)
        for name, (fill, missing, least, most, centre, spread, lower, upper), has_two in zip(
            frame.columns.tolist(), summaries, is_binary.tolist(), strict=True
        )
    }


def _as_numbers(values: pd.Series | pd.DataFrame) -> Floats:
    numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isfinite(numbers), numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER), np.nan)


def read_inputs(inputs: Sequence[Input], frame: pd.DataFrame) -> Floats:
    """People by predictors."""
    values = np.empty((len(frame), len(inputs)), order="F")
    numbers = [place for place, each in enumerate(inputs) if not each.is_category]
    of_numbers = frame[[inputs[place].name for place in numbers]]
    for rows in row_blocks(*of_numbers.shape):
        values[rows, numbers] = _as_numbers(of_numbers.iloc[rows])
    for place, each in enumerate(inputs):
        if each.is_category:
            values[:, place] = each.read(frame[each.name])
    return values
