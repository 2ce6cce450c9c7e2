"""Risks beside what happened: the only input to a statistic of risks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.sampling import Sampling


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Risks of one event."""

    event: Flags
    risk: Floats
    sampling: Sampling

    @classmethod
    def of(cls, event: Flags, risk: Floats, weight: Floats | None = None, person: Ints | None = None) -> Self:
        return cls(event, risk, Sampling.of(event.size, weight, person))

    def take(self, rows: Ints | Flags) -> Self:
        return type(self)(self.event[rows], self.risk[rows], self.sampling.take(rows))

    def without_copies(self) -> Self:
        """One row a person, if everyone counts the same and their other rows only repeat their first."""
        sampling, follow_up = self.sampling.enrolled, self.sampling.follow_up
        if not sampling.has_repeats or np.ptp(sampling.by_person(sampling.weight)) > 1e-9:
            return self
        first = sampling.first_rows
        own = first[sampling.person]
        outcome = (follow_up.time, follow_up.cause) if follow_up else (self.event,)
        if all(np.array_equal(each, each[own]) for each in outcome) and abs(self.risk - self.risk[own]).max() < 1e-12:
            once = allow_for_censoring(Sampling.of(first.size), follow_up and follow_up.take(first))
            return type(self)(self.event[first], self.risk[first], once)
        return self

    @property
    def known_event(self) -> Flags:
        """Of the rows whose outcome is known."""
        return self.event[self.sampling.known]

    @property
    def fewest(self) -> int:
        """The people with the outcome or those without, whichever are fewer."""
        return min(self.sampling.count(self.event), self.sampling.count(~self.event))


@dataclass(frozen=True, eq=False)
class HeldOutClasses:
    """Probabilities of every class: rows by classes."""

    labels: Ints
    probabilities: Floats
    sampling: Sampling

    def take(self, rows: Ints | Flags) -> Self:
        return type(self)(self.labels[rows], self.probabilities[rows], self.sampling.take(rows))


def pooled_repeats(repeats: Sequence[HeldOut]) -> HeldOut:
    """Repeats of cross-validation, end to end. Whatever counts the rows must divide by the number of repeats."""
    event, risk = (np.concatenate([getattr(each, name) for each in repeats]) for name in ("event", "risk"))
    return HeldOut(event, risk, repeats[0].sampling.tiled(len(repeats)))


def one_class_reason(event: Flags) -> str:
    """Why events cannot be compared with non-events, or nothing if they can."""
    if not event.any():
        return "Not estimable: no one has the outcome."
    return "Not estimable: everyone has the outcome." if event.all() else ""


def too_short_reason(sampling: Sampling) -> str:
    """Why nothing can be said of the outcome at the horizon, or nothing if it can."""
    if sampling.follow_up is None or sampling.follow_up.is_long_enough:
        return ""
    return "Not estimable: none of these people was followed as far as the horizon."
