"""A column as expressions: numbers or levels, either of which may have a gap."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_

from dashboard_core.data.cohort import number_text
from dashboard_core.data.reading.entries import fold
from dashboard_core.sharing.exports.expressions import (
    FALSE,
    Expression,
    Operand,
    apply,
    choose,
    count,
    equal,
    less,
    number,
    pick,
    total,
)

# No level is empty, so this can stand for any that the study did not have.
UNSEEN = ""


@dataclass(frozen=True)
class Numbers:
    """Where there is a `gap`, the `value` is some harmless number. True is 1 and false is 0."""

    value: Expression
    gap: Expression = FALSE

    @classmethod
    def truth(cls, condition: Expression, gap: Expression = FALSE) -> Numbers:
        return cls(choose(condition, 1, 0), gap)

    def is_known_as(self, value: float) -> Expression:
        return ~self.gap & equal(self.value, value)

    def among(self, values: Collection[float]) -> Expression:
        return reduce(or_, (equal(self.value, each) for each in values), FALSE)

    def compared(self, sign: str, other: Numbers) -> Numbers:
        below, above = less(self.value, other.value), less(other.value, self.value)
        holds = {"<": below, ">": above, "<=": ~above, ">=": ~below, "!=": below | above, "=": ~(below | above)}
        return Numbers.truth(holds[sign], self.gap | other.gap)

    def as_levels(self, codes: Collection[float]) -> Levels:
        """Any number but these is an unseen level."""
        unseen = len(codes)
        moves = (choose(equal(self.value, code), place - unseen, 0) for place, code in enumerate(codes))
        return Levels(tuple(map(number_text, codes)), choose(self.gap, unseen + 1, total([unseen, *moves])))


@dataclass(frozen=True)
class Levels:
    """`place` counts along `levels`. The place after them is an unseen level's, and the next a gap's."""

    levels: tuple[str, ...]
    place: Expression

    @classmethod
    def of(cls, place: Expression, names: Sequence[str | None]) -> Levels:
        """From the name at each place, which is None for a gap."""
        levels = tuple(dict.fromkeys(filter(None, names)))
        places = {level: index for index, level in enumerate([*levels, UNSEEN, None])}
        return cls(levels, pick(place, (places[name] for name in names)))

    @property
    def names(self) -> list[str | None]:
        return [*self.levels, UNSEEN, None]

    @cached_property
    def gap(self) -> Expression:
        return apply("less", len(self.levels), self.place)

    def among(self, levels: Collection[str]) -> Expression:
        wanted = set(map(fold, levels))
        return apply("less", 0, pick(self.place, (bool(name) and fold(name or "") in wanted for name in self.names)))


Values = Numbers | Levels


def band(value: Expression, cuts: Sequence[float], cut_belongs: str = "above") -> Expression:
    return count(~less(value, cut) if cut_belongs == "above" else less(cut, value) for cut in cuts)


def all_true(truths: Sequence[Numbers]) -> Numbers:
    """One false part settles it, whatever else is missing."""
    if len(truths) == 1:
        return truths[0]
    is_false = reduce(or_, (each.is_known_as(0) for each in truths))
    return Numbers.truth(~is_false, ~is_false & reduce(or_, (each.gap for each in truths)))


def opposite(truth: Numbers) -> Numbers:
    return Numbers(1 - truth.value, truth.gap)


def any_true(truths: Sequence[Numbers]) -> Numbers:
    return opposite(all_true([opposite(each) for each in truths]))


def known(value: Operand) -> Numbers:
    return Numbers(number(value))
