"""Who is flagged at a threshold. Flagged means a risk at or above it, everywhere."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dashboard_core.arrays import Flags, Floats, Ints


@dataclass(frozen=True, eq=False)
class Counts:
    """One value for each threshold. Counts are means over repeats, so they need not be whole."""

    thresholds: Floats
    true_positives: Floats
    false_positives: Floats
    events: float
    people: float

    @property
    def flagged(self) -> Floats:
        return self.true_positives + self.false_positives

    @property
    def false_negatives(self) -> Floats:
        return self.events - self.true_positives

    @property
    def true_negatives(self) -> Floats:
        return self.people - self.events - self.false_positives

    def shares(self) -> dict[str, tuple[Floats, Floats | float]]:
        """The numerator and denominator of each measure of classification."""
        return {
            "sensitivity": (self.true_positives, self.events),
            "specificity": (self.true_negatives, self.people - self.events),
            "ppv": (self.true_positives, self.flagged),
            "npv": (self.true_negatives, self.people - self.flagged),
            "accuracy": (self.true_positives + self.true_negatives, self.people),
        }


@dataclass(frozen=True, eq=False)
class Ranking:
    """Risks sorted once, so that any threshold is a binary search. `events_below[i]` counts events before place i."""

    order: Ints
    risks: Floats
    events_below: Ints
    repeats: int

    def counts(self, thresholds: ArrayLike) -> Counts:
        at = np.atleast_1d(np.asarray(thresholds, dtype=np.float64))
        unflagged = self.risks.searchsorted(at, "left")
        people, events = self.risks.size, int(self.events_below[-1])
        true_positives = events - self.events_below[unflagged]
        false_positives = people - unflagged - true_positives
        each = self.repeats
        return Counts(at, true_positives / each, false_positives / each, events / each, people / each)

    def every_threshold(self) -> Counts:
        """From flagging no one down to flagging everyone, one distinct risk at a time."""
        distinct = self.risks[np.diff(self.risks, prepend=-np.inf) > 0]
        return self.counts(np.concatenate([[np.inf], distinct[::-1]]))


def rank(event: Flags, risk: Floats, repeats: int = 1) -> Ranking:
    """With `repeats`, the arrays hold every repeat's predictions end to end, and each person still counts once."""
    order = np.argsort(risk)
    return Ranking(order, risk[order].astype(np.float64), np.concatenate([[0], event[order].cumsum()]), repeats)
