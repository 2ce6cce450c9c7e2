"""How long each row was followed, and how that ended."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from dashboard_core.arrays import Flags, Floats, Ints

CENSORED, EVENT, COMPETING = 0, 1, 2
CAUSE_NAMES = ("censored", "event", "competing")


@dataclass(frozen=True, eq=False)
class FollowUp:
    """`cause` is `CENSORED`, `EVENT` or `COMPETING`. Times run past the `horizon`, and `unit` only words them."""

    time: Floats
    cause: Ints
    horizon: float
    unit: str = ""

    def take(self, rows: Ints | Flags) -> Self:
        return replace(self, time=self.time[rows], cause=self.cause[rows])

    @property
    def event(self) -> Flags:
        """By the horizon. A competing event is no event."""
        return (self.cause == EVENT) & (self.time <= self.horizon)

    @cached_property
    def censored_early(self) -> Flags:
        """Their outcome is unknown. Someone followed to exactly the horizon is event-free."""
        return (self.cause == CENSORED) & (self.time < self.horizon)

    @property
    def competed(self) -> Flags:
        return (self.cause == COMPETING) & (self.time <= self.horizon)

    @property
    def reached_horizon(self) -> Flags:
        """With no event of any kind."""
        return ~(self.event | self.competed | self.censored_early)

    @property
    def fates(self) -> dict[str, Flags]:
        """Where each row stands at the horizon, in words."""
        return {
            f"Event-free at {self.words()}": self.reached_horizon,
            f"Event by {self.words()}": self.event,
            "Competing event first": self.competed,
            f"Censored before {self.words()}": self.censored_early,
        }

    @property
    def is_long_enough(self) -> bool:
        """False if the last to leave was censored before the horizon, so that no one is left to stand for them."""
        return not (self.censored_early & (self.time == self.time.max(initial=0))).any()

    def words(self, time: float | None = None) -> str:
        """A time, or the horizon, as in "by 5 years"."""
        return time_words(self.horizon if time is None else time, self.unit)


def time_words(time: float, unit: str) -> str:
    return f"{time:,.6g} {unit[:-1] if time == 1 else unit}" if unit else f"time {time:,.6g}"
