"""What the tables share: rows made from estimates, and checks on their options."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats
from dashboard_core.errors import InputError
from dashboard_core.stats.estimate import Estimate
from dashboard_core.stats.sampling import Sampling

Row = dict[str, Any]
SIZES = "people effective_n"
COUNTS = ("n", "events", *SIZES.split())
Thresholds = float | Sequence[float] | Floats


def cells(estimate: Estimate) -> Row:
    return {"estimate": estimate.value, "lower": estimate.lower, "upper": estimate.upper, "note": estimate.note}


def with_limits(name: str, values: Iterable[Any]) -> Row:
    return dict(zip((name, f"{name}_lower", f"{name}_upper"), values, strict=True))


def sizes(sampling: Sampling, event: Flags | None = None) -> Row:
    """`n` and `events` count rows, unweighted."""
    events = np.nan if event is None else int(event.sum())
    return {
        "n": sampling.weight.size,
        "events": events,
        "people": sampling.people,
        "effective_n": round(sampling.effective_size()),
    }


def from_rows(rows: Iterable[Row], columns: str) -> pd.DataFrame:
    """A table with these space-separated columns, even when it has no rows."""
    return pd.DataFrame(list(rows), columns=columns.split())


def from_blocks(blocks: Iterable[Row], columns: str) -> pd.DataFrame:
    """The same from blocks of rows, each holding arrays and the single values that they share."""
    parts = [pd.DataFrame({name: block.get(name, np.nan) for name in columns.split()}) for block in blocks]
    return pd.concat(parts, ignore_index=True) if parts else from_rows([], columns)


def checked_thresholds(thresholds: Thresholds, *, allow_one: bool = True) -> Floats:
    values = np.atleast_1d(np.asarray(thresholds, dtype=np.float64))
    if not (values.size and ((values >= 0) & ((values <= 1) if allow_one else (values < 1))).all()):
        top = "1" if allow_one else "just under 1"
        raise InputError(f"Thresholds are risks from 0 to {top}. Write 20% as 0.2.")
    return values
