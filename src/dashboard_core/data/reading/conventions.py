"""Entries that can be read two ways: a decimal point or comma, and day or month first."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags

OUTWEIGHS = 20  # One slip of the hand neither settles a column nor unsettles it


@dataclass(frozen=True)
class Evidence:
    """How many distinct entries can be read only the first way, only the second way, and both ways."""

    first: int = 0
    second: int = 0
    both: int = 0

    def __add__(self, other: Self) -> "Evidence":
        return Evidence(self.first + other.first, self.second + other.second, self.both + other.both)

    @property
    def verdict(self) -> bool | None:
        """True for the first way, False for the second, and None if the entries do not settle it."""
        most, least = max(self.first, self.second), min(self.first, self.second)
        if most <= OUTWEIGHS * least or OUTWEIGHS * most < self.both:
            return None
        return self.first > self.second

    @property
    def conflicts(self) -> bool:
        return self.verdict is None and min(self.first, self.second) > 0


@dataclass(frozen=True, eq=False)
class TwoWays:
    """Each entry's value with a decimal point or the day first, and with a decimal comma or the month first."""

    first: np.ndarray
    second: np.ndarray
    note: str = ""
    unit: str = ""

    @cached_property
    def readable(self) -> Flags:
        return pd.notna(self.first) | pd.notna(self.second)

    @cached_property
    def ambiguous(self) -> Flags:
        return pd.notna(self.first) & pd.notna(self.second) & (self.first != self.second)

    @cached_property
    def evidence(self) -> Evidence:
        only_first, only_second = self.readable & pd.isna(self.second), self.readable & pd.isna(self.first)
        return Evidence(int(only_first.sum()), int(only_second.sum()), int(self.ambiguous.sum()))

    def values(self, first: bool = True) -> np.ndarray:
        """An entry that can be read only one way is read that way."""
        chosen, other = (self.first, self.second) if first else (self.second, self.first)
        return np.where(pd.isna(chosen), other, chosen)
