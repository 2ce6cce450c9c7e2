"""The rows that a step works on."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.filters import matches, meets
from dashboard_core.errors import InputError
from dashboard_core.spec import Filter, Kind

ASKER = "It"


@dataclass(frozen=True)
class Rows:
    """A whole cohort `is_checked`: a level that it lacks is a slip. A batch of new rows may lack any."""

    cohort: Cohort
    is_checked: bool = True

    def __len__(self) -> int:
        return len(self.cohort)

    def values(self, name: str, kind: Kind | None = None) -> pd.Series:
        values = self.cohort.values(name, ASKER)
        if kind and self.cohort.column(name).kind != kind:
            raise InputError(f'"{name}" does not hold {kind}s. Choose another column, or correct how it is read.')
        return values

    def truth(self, condition: Filter) -> Floats:
        """1 or 0, and NaN where a missing value leaves it unknown."""
        values = self.values(condition.column)
        found = meets(values, condition, ASKER)
        if self.is_checked and not np.array_equal(found, matches(self.cohort, condition, ASKER)):
            raise InputError(f'Type the level of "{condition.column}" with the capitals that it has in the file.')
        return np.where(values.isna() & (condition.value is not None), np.nan, found)
