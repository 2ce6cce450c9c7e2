"""How much each column says of the outcome by itself."""

from itertools import compress

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.data.cohort import Cohort
from dashboard_core.outcomes.task import Target
from dashboard_core.spec import MAX_CLASSES, Outcome
from dashboard_core.stats.auc import auc
from dashboard_core.stats.held_out import HeldOut

NEARLY_CERTAIN = 0.99
# A group smaller than this could be all of one class by chance.
SMALLEST_TELLING_GROUP = 30
MOST_ROWS_SCREENED = 20_000


class Screen:
    """An even sample of some rows, with each class as an event."""

    def __init__(self, cohort: Cohort, target: Target, rows: Ints) -> None:
        rows = rows[target.known_labels[rows] >= 0]
        self.cohort, self.rows = cohort, rows[:: 1 + len(rows) // MOST_ROWS_SCREENED]
        labels = target.labels[self.rows]
        classes = [1] if len(target.classes) == 2 else range(len(target.classes))
        self.events = [event for each in classes if 0 < (event := labels == each).sum() < len(labels)]

    def values(self, name: str) -> pd.Series:
        return self.cohort.frame[name].take(self.rows)

    def strength(self, name: str) -> float:
        """The column's own AUC, whichever way it runs, counting whether it is missing too."""
        values = self.values(name)
        groups = pd.factorize(values)[0] + 1
        is_measurement = pd.api.types.is_float_dtype(values) and groups.max(initial=0) > 2
        scores = [
            (event, score)
            for event in self.events
            for score in (
                [values.fillna(values.median()).to_numpy(), (groups == 0).astype(float)]
                if is_measurement
                else [_group_rates(groups, event)]
            )
        ]
        return max((_strength(event, score) for event, score in scores), default=0.5)

    def _suspects(self, names: list[str]) -> list[str]:
        """Without the complete measurements whose classes plainly overlap, which may be thousands."""
        numbers = [name for name in names if self.cohort.column(name).kind == "number"]
        x = self.cohort.frame[numbers].take(self.rows).to_numpy(dtype=float)
        is_cleared = ~np.isnan(x).any(axis=0) & ((np.diff(np.sort(x, axis=0), axis=0) > 0).sum(axis=0) > 1)
        for event in self.events:
            # Where the middle halves overlap, a sixteenth of the pairs run each way.
            (low, high), (other_low, other_high) = (
                np.quantile(x[each], [0.25, 0.75], axis=0) for each in (event, ~event)
            )
            is_cleared &= (low < other_high) & (other_low < high)
        cleared = set(compress(numbers, is_cleared))
        return [name for name in names if name not in cleared]

    def giveaways(self, outcome: Outcome, names: list[str]) -> dict[str, str]:
        """Those of the columns that reveal the outcome, and how."""
        found = {name: reason for name in self._suspects(names) if (reason := _reveals(self.values(name), self.events))}
        for source in [name for name in [*found, *outcome.columns] if self.cohort.column(name).kind == "number"]:
            measurement = self.values(source).to_numpy()
            if pd.unique(measurement).size <= 2 * MAX_CLASSES:
                continue
            order = self.rows[np.argsort(measurement)[: np.count_nonzero(~np.isnan(measurement))]]
            for name in names:
                if name not in found and _follows(self.cohort.frame[name].take(order)):
                    found[name] = f'it is worked out from "{source}", which gives the outcome away'
        return found


def _reveals(values: pd.Series, events: list[Flags]) -> str | None:
    groups = pd.factorize(values)[0] + 1
    missing = groups == 0
    is_measurement = pd.api.types.is_float_dtype(values) and groups.max(initial=0) > 2
    for event in events:
        if missing.any() and _separates(event, missing.astype(float)):
            return "whether it is missing all but determines the outcome"
        if not is_measurement:
            if _separates(event, _group_rates(groups, event)):
                return "alone it all but determines the outcome"
            if _has_certain_group(groups[~missing], event[~missing]):
                return "everyone at one of its levels has the outcome, as if it were part of the outcome"
        elif missing.mean() < 0.5 and _separates(event[~missing], values.to_numpy()[~missing]):
            return "alone it all but determines the outcome"
    return None


def _strength(event: Flags, score: Floats) -> float:
    return 0.5 + abs(auc(HeldOut.of(event, score)).value - 0.5)


def _separates(event: Flags, score: Floats) -> bool:
    return 5 <= event.sum() <= len(event) - 5 and _strength(event, score) >= NEARLY_CERTAIN


def _group_rates(groups: Ints, event: Flags) -> Floats:
    """The event rate in each row's group. Small groups get the overall rate, since they match their own rows."""
    sizes = np.bincount(groups)
    return np.where(sizes >= 10, np.bincount(groups, event) / np.maximum(sizes, 1), event.mean())[groups]


def _has_certain_group(groups: Ints, event: Flags) -> bool:
    if not event.size or event.mean() > 0.75:
        return False
    sizes, events = np.bincount(groups), np.bincount(groups, event)
    large = sizes >= max(SMALLEST_TELLING_GROUP, 0.1 * event.sum())
    return bool(np.any(large & (events >= NEARLY_CERTAIN * sizes)))


def _follows(in_order_of_source: pd.Series) -> bool:
    """Whether a column is bands of the source: each of its values then forms one unbroken run."""
    codes, distinct = pd.factorize(in_order_of_source.dropna())
    sizes = np.bincount(codes)
    is_banded = 2 <= len(distinct) <= 2 * MAX_CLASSES and len(codes) - sizes.max() >= 5
    return bool(is_banded and np.count_nonzero(np.diff(codes)) == len(distinct) - 1)
