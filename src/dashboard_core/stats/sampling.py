"""How rows stand for people: each row has a sampling weight, and belongs to a person."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from dashboard_core.arrays import Array, Flags, Floats, Ints
from dashboard_core.stats.estimate import NO_VARIATION, Influence, ratio
from dashboard_core.stats.follow_up import FollowUp


@dataclass(frozen=True, eq=False)
class Sampling:
    """`weight` has a mean of 1, so its scale never matters. `person` numbers people from 0, as they first appear."""

    weight: Floats
    person: Ints

    @classmethod
    def of(cls, rows: int, weight: Floats | None = None, person: Ints | None = None) -> Self:
        """By default the rows count equally, and each is a person of its own."""
        is_equal = weight is None or not rows or np.ptp(weight) <= 1e-12 * weight.max()
        weight = np.ones(rows) if weight is None or is_equal else weight / weight.mean()
        return cls(weight, np.arange(rows) if person is None else pd.factorize(person)[0])

    def take(self, rows: Ints | Flags) -> "Sampling":
        weight = self.weight[rows]
        return self.of(weight.size, weight, self.person[rows] if self.has_repeats else None)

    def tiled(self, times: int) -> "Sampling":
        """As many samples like this one, end to end."""
        person = np.add.outer(self.people * np.arange(times), self.person).ravel()
        return Sampling(np.tile(self.weight, times), person)

    @property
    def enrolled(self) -> "Sampling":
        """With no censoring weights: for all that is known of everyone, such as predictors and risks."""
        return self

    @property
    def fixed(self) -> "Sampling":
        """With any censoring weights held as they are: for taking rows that were chosen by their outcome."""
        return Sampling(self.weight, self.person)

    @property
    def follow_up(self) -> FollowUp | None:
        return None

    @property
    def known(self) -> Flags:
        """The rows whose outcome is known: all but those censored before the horizon."""
        return np.ones(self.weight.size, dtype=bool)

    @cached_property
    def people(self) -> int:
        return int(self.person.max(initial=-1)) + 1

    @property
    def has_repeats(self) -> bool:
        return self.people < self.person.size

    @cached_property
    def is_weighted(self) -> bool:
        return bool((self.weight != 1).any())

    @property
    def is_plain(self) -> bool:
        """Whether the rows are equal and independent, as textbook formulas assume."""
        return not (self.has_repeats or self.is_weighted)

    @cached_property
    def first_rows(self) -> Ints:
        """Of each person."""
        return np.unique(self.person, return_index=True)[1]

    def count(self, among: Flags) -> int:
        """The people who have any of these rows, with a known outcome."""
        return int(np.count_nonzero(self.by_person(among)))

    def count_by(self, codes: Ints, levels: int) -> Ints:
        """The people who have any row with each code, and a known outcome."""
        if self.has_repeats:
            codes = pd.unique(self.person * levels + codes) % levels
        return np.bincount(codes, minlength=levels)

    def effective_size(self, among: Flags | slice = slice(None)) -> float:
        """Kish's number of equally weighted rows that would be as precise, counting a person's rows as one."""
        weight = self.weight[among]
        return float(weight.sum() ** 2 / (weight @ weight) * self.people / self.person.size) if weight.any() else 0.0

    def by_person(self, values: Array) -> Array:
        """Sums over each person's rows, of one column or of several."""
        if not self.has_repeats:
            return values
        if values.ndim == 1:
            return np.bincount(self.person, values)
        return np.column_stack([np.bincount(self.person, column) for column in values.T])

    def influence(self, scores: Array) -> Array:
        """How far each person moves the total of these weighted scores, of one column or of several."""
        return self.by_person(scores)

    def average(self, values: Array) -> Any:
        """Of one column or of several."""
        return self.weight @ values / self.weight.size

    def variance(self, values: Floats) -> Any:
        """Of one column or of several, dividing by n."""
        return self.average((values - self.average(values)) ** 2)

    def quantiles(self, values: Floats, shares: ArrayLike) -> Floats:
        """Of one column or of several, gaps aside. With weights, the lowest value with that share at or below it."""
        at, columns = np.asarray(shares, dtype=np.float64), values.reshape(len(values), -1)
        if self.is_weighted:
            by_column = [
                np.quantile(each[known], at.ravel(), weights=self.weight[known], method="inverted_cdf")
                for each, known in zip(columns.T, ~np.isnan(columns.T), strict=True)
            ]
            found = np.transpose(by_column)
        else:
            # As NumPy's default, and several times quicker.
            ordered, places = np.sort(columns, axis=0), at.reshape(-1, 1) * ((~np.isnan(columns)).sum(axis=0) - 1)
            low, high = (np.take_along_axis(ordered, to(places).astype(int), axis=0) for to in (np.floor, np.ceil))
            found = low + (high - low) * (places % 1)
        return found.reshape(at.shape + values.shape[1:])

    def mean(self, values: Array, among: Flags | None = None) -> Influence:
        weight, people = (self.weight, self.people) if among is None else (self.weight * among, self.count(among))
        if not people or not weight.any():
            return Influence(note="Not estimable: there is no one to average over.")
        mean = float(weight @ values / (total := weight.sum()))
        if people == 1:
            return Influence(mean, note=NO_VARIATION)
        return Influence(mean, self.influence(weight * (values - mean)) * (math.sqrt(people / (people - 1)) / total))

    def share(
        self, hit: Flags, among: Flags | None = None, if_no_one: str = "Not estimable: no one to count."
    ) -> Influence:
        weight = self.weight if among is None else self.weight * among
        if not weight.any():
            return Influence(note=if_no_one)
        cells = np.column_stack([weight * hit, weight * ~hit])
        cells = self.influence(cells) if cells.any(axis=0).all() else self.by_person(cells)
        hits, trials = effective_counts(cells.sum(axis=0), cells.T @ cells)
        return replace(self.mean(hit, among), value=float(hits / trials), trials=float(trials))


def effective_counts(totals: Floats, products: Floats) -> tuple[Floats, Floats]:
    """The hits and trials of equal, independent people who would give a share as precisely (Korn and Graubard 1998).

    `totals` ends in the weights of hits and misses, and `products` in their cross-products summed over people.
    """
    total = totals.sum(axis=-1)
    share = np.clip(np.nan_to_num(ratio(totals[..., 0], total)), 0, 1)
    residual = np.stack([1 - share, -share], axis=-1)
    squares = np.einsum("...i,...ij,...j", residual, products, residual)
    # A share that no one differs on has no variance to go by, which leaves Kish's count.
    all_squares = products.sum(axis=(-1, -2))
    varies = (share * (1 - share) > 1e-9) & (squares > 1e-9 * all_squares)
    trials = total**2 * np.nan_to_num(np.where(varies, ratio(share * (1 - share), squares), ratio(1, all_squares)))
    return share * trials, trials
