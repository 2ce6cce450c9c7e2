"""Predictors as the training rows showed them, and as plain numbers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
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
            numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
            return np.where(np.isfinite(numbers), numbers.clip(-LARGEST_NUMBER, LARGEST_NUMBER), np.nan)
        given = as_levels(values)
        known = {level: index for index, level in enumerate(self.levels)}
        return np.array([*(known.get(level, np.nan) for level in given.categories.tolist()), np.nan])[given.codes]


def describe_input(name: str, values: pd.Series, sampling: Sampling) -> Input:
    if not pd.api.types.is_numeric_dtype(values):
        given = as_levels(values)
        counts = np.bincount(given.codes.astype(np.intp) + 1, sampling.weight, len(given.categories) + 1)
        missing, seen = counts[0], counts[1:][counts[1:] > 0]
        levels = tuple(level for level, count in zip(given.categories.tolist(), counts[1:], strict=True) if count)
        commonest = float(seen.argmax()) if levels else 0.0
        return Input(name, True, commonest, float(missing / counts.sum()), levels, tuple((seen / seen.sum()).tolist()))
    numbers = values.to_numpy(dtype=np.float64, na_value=np.nan)
    if not (known := np.isfinite(numbers)).any():
        return Input(name, False, 0.0, 1.0)
    present, among = (numbers, sampling) if known.all() else (numbers[known], sampling.take(known))
    low, first, median, third, high = among.quantiles(present, [0, 0.25, 0.5, 0.75, 1]).tolist()
    return Input(
        name,
        False,
        median,
        float(sampling.average(~known)),
        low=low,
        high=high,
        mean=float(among.average(present)),
        sd=math.sqrt(among.variance(present)),
        quartiles=(first, third),
        is_binary=bool(low < high and ((present == low) | (present == high)).all()),
    )


def read_inputs(inputs: Sequence[Input], frame: pd.DataFrame) -> Floats:
    """People by predictors."""
    return np.array([each.read(frame[each.name]) for each in inputs]).T
