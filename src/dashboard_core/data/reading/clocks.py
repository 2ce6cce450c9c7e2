"""Dates and times that a statistics package stores as a count from its own origin."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Floats
from dashboard_core.data.reading.entries import as_text

DAY = 86_400
CALENDAR = np.array(["0001-01-01", "9999-12-31"], "M8[s]").astype(np.int64)
IN_HOURS = "A duration, read in hours."


@dataclass(frozen=True)
class Clock:
    """One step is `seconds` long or, where it is given, a number of `months`."""

    origin: str
    seconds: float = DAY
    months: int = 0

    def dates(self, counts: Floats) -> pa.Array:
        """A count beyond the calendar stays a number, so that the user is asked what it means."""
        if self.months:
            months = self.months * np.nan_to_num(counts).clip(-1e6, 1e6).astype(np.int64)
            seconds = (np.datetime64(self.origin, "M") + months).astype("M8[s]").astype(np.int64) + 0 * counts
        else:
            steps = np.floor(counts) if self.seconds == DAY else counts
            seconds = np.datetime64(self.origin, "s").astype(np.int64) + steps.clip(-1e18, 1e18) * self.seconds
        real = (seconds >= CALENDAR[0]) & (seconds <= CALENDAR[1])
        moments = pa.array(np.round(1000 * np.where(real, seconds, 0)).astype(np.int64), pa.timestamp("ms"), mask=~real)
        return pc.coalesce(as_text(moments), as_text(pa.array(counts, from_pandas=True)))


def times(seconds: Floats) -> pa.Array:
    """As 08:30:00. Hours go on past 24."""

    def written(total: float) -> str:
        minutes, second = divmod(round(abs(total), 3), 60)
        return f"{'-' * (total < 0)}{minutes // 60:02.0f}:{minutes % 60:02.0f}:{second:06.3f}".removesuffix(".000")

    return pa.array([written(each) if np.isfinite(each) else None for each in seconds.tolist()], pa.string())
