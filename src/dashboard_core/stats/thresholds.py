"""Who is flagged at a threshold. Flagged means a risk at or above it, everywhere."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dashboard_core.arrays import Array, Flags, Floats, Ints
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import effective_counts

# Of true positives, false positives, false negatives and true negatives, the cells that are hits and misses.
SHARES = {
    "sensitivity": [(1, 0, 0, 0), (0, 0, 1, 0)],
    "specificity": [(0, 0, 0, 1), (0, 1, 0, 0)],
    "ppv": [(1, 0, 0, 0), (0, 1, 0, 0)],
    "npv": [(0, 0, 0, 1), (0, 0, 1, 0)],
    "accuracy": [(1, 0, 0, 1), (0, 1, 1, 0)],
    "yield": [(1, 0, 0, 0), (0, 1, 1, 1)],
}


@dataclass(frozen=True, eq=False)
class Counts:
    """One value for each threshold. Counts are weighted, and are means over repeats, so they need not be whole.

    Unless the rows are equal and independent, `products` has the four cells' cross-products, summed over people.
    Those censored before the horizon are in no cell. Unweighted counts have the flagged among them as `censored`.
    """

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats
    events: float
    total: float
    products: Floats | None = None
    widening: float = 1.0
    censored: Floats | None = None

    @property
    def flagged(self) -> Floats:
        return self.true_positives + self.false_positives + (0 if self.censored is None else self.censored)

    @property
    def false_negatives(self) -> Floats:
        return self.events - self.true_positives

    @property
    def true_negatives(self) -> Floats:
        return self.total - self.events - self.false_positives

    def effective(self, share: str) -> tuple[Floats, Floats]:
        """One of the `SHARES`, as the hits and trials of equal, independent people who would give it as precisely."""
        parts = np.array(SHARES[share])
        cells = np.column_stack([self.true_positives, self.false_positives, self.false_negatives, self.true_negatives])
        # Sums of weights can miss zero by a rounding error.
        totals = np.where(cells > 1e-12 * self.total, cells, 0) @ parts.T
        if self.products is None:
            return totals[:, 0] / self.widening, totals.sum(axis=1) / self.widening
        hits, trials = effective_counts(totals, parts @ self.products @ parts.T)
        return hits / self.widening, trials / self.widening

    def only(self, place: int) -> Self:
        columns = {
            name: getattr(self, name)
            for name in ("thresholds", "true_positives", "false_positives", "products", "censored")
        }
        return replace(self, **{name: each[[place]] for name, each in columns.items() if each is not None})


class Ranking:
    """Rows from the highest risk down, so that any threshold is a binary search.

    `held` has `repeats` of cross-validation end to end, and each person still counts once.
    """

    def __init__(self, held: HeldOut, repeats: int = 1, widening: float = 1.0) -> None:
        self.order = np.argsort(-held.risk)
        self.held, self.repeats, self.widening = held.take(self.order), repeats, widening
        self._negated = -self.held.risk.astype(np.float64)

    def places(self, thresholds: ArrayLike) -> Ints:
        """How many rows each threshold flags."""
        return self._negated.searchsorted(-np.atleast_1d(np.asarray(thresholds, dtype=np.float64)), "right")

    def running(self, values: Array) -> Floats:
        """Totals over the rows before each place."""
        return np.concatenate([np.zeros((1, *values.shape[1:])), values.cumsum(axis=0)]) / self.repeats

    def running_products(self, changes: Floats, start: Floats | None = None) -> Floats:
        """Each person has some totals, which `start` somewhere and change as each of their rows is flagged.

        This gives their cross-products at each place, summed over people: all that a variance needs.
        """
        sampling = self.held.sampling
        start = np.zeros((sampling.people, changes.shape[1])) if start is None else start
        own = pd.DataFrame(changes).groupby(sampling.person).cumsum().to_numpy() if sampling.has_repeats else changes
        after = start[sampling.person] + own
        before = after - changes
        steps = after[:, :, None] * after[:, None] - before[:, :, None] * before[:, None]
        return start.T @ start / self.repeats + self.running(steps)

    def people(self, thresholds: ArrayLike, among: Flags | slice = slice(None)) -> Floats:
        """How many people have a flagged row, of those `among` the ranked rows."""
        firsts = np.arange(self.order.size)[among][~pd.Series(self.held.sampling.person[among]).duplicated()]
        return firsts.searchsorted(self.places(thresholds)) / self.repeats

    def counts(self, thresholds: ArrayLike) -> Counts:
        counts = self._counts(self._weighted, thresholds)
        products = None if self.held.sampling.is_plain else self._products[self.places(thresholds)]
        return replace(counts, products=products, widening=self.widening)

    def rows(self, thresholds: ArrayLike) -> Counts:
        """Unweighted, to show."""
        counts = self._counts(self._unweighted if self.held.sampling.is_weighted else self._weighted, thresholds)
        censored = np.flatnonzero(~self.held.sampling.known).searchsorted(self.places(thresholds))
        return replace(counts, censored=censored / self.repeats)

    def every_threshold(self) -> Counts:
        """From flagging no one down to flagging everyone, one distinct risk at a time."""
        return self._counts(
            self._weighted, np.append(np.inf, self.held.risk[np.diff(self._negated, append=np.inf) > 0])
        )

    def _counts(self, running: Floats, thresholds: ArrayLike) -> Counts:
        at = np.atleast_1d(np.asarray(thresholds, dtype=np.float64))
        true_positives, false_positives = running[self.places(at)].T
        return Counts(at, true_positives, false_positives, float(running[-1, 0]), float(running[-1].sum()))

    def _cells(self, weight: Floats) -> Floats:
        return np.column_stack([weight * self.held.event, weight * ~self.held.event])

    @cached_property
    def _weighted(self) -> Floats:
        return self.running(self._cells(self.held.sampling.weight))

    @cached_property
    def _unweighted(self) -> Floats:
        return self.running(self._cells(1.0 * self.held.sampling.known))

    @cached_property
    def _products(self) -> Floats:
        cells = self._cells(self.held.sampling.weight)
        unflagged = self.held.sampling.by_person(cells)
        return self.running_products(np.hstack([cells, -cells]), np.hstack([np.zeros_like(unflagged), unflagged]))
