"""What an export asks for, and how it reads the answers."""

from dataclasses import dataclass, field
from functools import cached_property

from dashboard_core.data.reading.entries import MISSING
from dashboard_core.recipes.inputs import Input
from dashboard_core.sharing.exports.expressions import Expression, choose
from dashboard_core.sharing.exports.values import Levels, Numbers, Values
from dashboard_core.study.disclosure import WITHHELD_LEVEL


@dataclass(frozen=True, eq=False)
class Question:
    """One column. `corrections` are the entries that the user had read as something else, or as None for a gap."""

    summary: Input
    corrections: dict[str, str | None] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.summary.name

    @cached_property
    def levels(self) -> tuple[str, ...]:
        return tuple(level for level in self.summary.levels if not level.startswith(WITHHELD_LEVEL))

    @property
    def unseen(self) -> int:
        return len(self.levels)

    @property
    def gap(self) -> int:
        return len(self.levels) + 1

    @cached_property
    def minds_case(self) -> bool:
        """As genotypes do, where Aa is not AA."""
        return len(set(map(_plain, self.levels))) < len(self.levels)

    @cached_property
    def spellings(self) -> dict[str, float]:
        """The place, or for a number the value, that each text stands for. No two differ only in what is ignored."""
        if self.summary.is_category:
            places = {level: place for place, level in enumerate(self.levels)}
            # A database may keep the code 1 as 1.0.
            pairs = [*places.items(), *((f"{level}.0", place) for level, place in places.items() if level.isdigit())]
            pairs += [(old, places.get(new, self.unseen) if new else self.gap) for old, new in self.corrections.items()]
            found: list[tuple[str, float]] = [*pairs, *((each, self.gap) for each in sorted(MISSING))]
        else:
            worded = ((old, as_number(new)) for old, new in self.corrections.items() if as_number(old) is None)
            found = [(old, new) for old, new in worded if new is not None]
        distinct: dict[str, tuple[str, float]] = {}
        for text, value in found:
            distinct.setdefault(text if self.minds_case else _plain(text), (text, value))
        return dict(distinct.values())

    @cached_property
    def values(self) -> Values:
        """Each language works out three things: a category's "place", a number's "answer", and its "gap"."""
        if self.summary.is_category:
            return Levels(self.levels, Expression("place", data=self))
        read = Numbers(Expression("answer", data=self), Expression("gap", data=self))
        value, gap = read.value, read.gap
        for old, new in self.corrections.items():
            if (code := as_number(old)) is not None and (meant := as_number(new)) is not None:
                value = choose(read.among([code]), meant, value)
            elif code is not None:
                gap |= read.among([code])
        return Numbers(value, gap)


def as_number(text: str | None) -> float | None:
    try:
        return value if abs(value := float(text or "")) < float("inf") else None
    except ValueError:
        return None


def _plain(text: str) -> str:
    return " ".join(text.lower().split())
