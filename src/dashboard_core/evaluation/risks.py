"""One model's held-out risks over the repeats of cross-validation, and what can be measured from them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Generic, Self, TypeVar

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.cache import remembered_for
from dashboard_core.stats.estimate import Estimate, over_repeats
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses, pooled_repeats
from dashboard_core.stats.metrics import Metric
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.thresholds import Ranking

Each = TypeVar("Each", HeldOut, HeldOutClasses)
NOT_A_RISK = "This score only ranks people: it is not a risk between 0 and 1."


Repeat = TypeVar("Repeat")


@dataclass(frozen=True, eq=False)
class Repeats(Generic[Each]):
    """Under cross-validation, `widening` multiplies its variances, and `paired_widening` those of its comparisons."""

    name: str
    rows: Ints
    repeats: tuple[Each, ...]
    is_risk: bool = True
    widening: float = 1.0
    paired_widening: float = 1.0

    @property
    def sampling(self) -> Sampling:
        return self.repeats[0].sampling

    def measure(self, metric: Metric) -> Estimate:
        """It is remembered, so that showing another model never repeats this one's work."""
        if metric.needs == "risks" and not self.is_risk:
            return Estimate(note=NOT_A_RISK)
        widening = self.paired_widening if metric.follows_training else self.widening
        return remembered_for(
            self, metric, lambda: over_repeats([metric.estimate(each, widening) for each in self.repeats])
        )

    def among(self, keep: Flags) -> Self:
        """Only some of the rows, such as a subgroup."""
        if keep.all():
            return self
        return replace(self, rows=self.rows[keep], repeats=tuple(each.take(keep) for each in self.repeats))


class EventRisks(Repeats[HeldOut]):
    """Risks of one event. It sorts them only once."""

    @property
    def event(self) -> Flags:
        return self.repeats[0].event

    @property
    def risks(self) -> list[Floats]:
        return [each.risk for each in self.repeats]

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(pooled_repeats(self.repeats), len(self.repeats), self.widening)


def paired(*models: Sequence[Repeat]) -> list[tuple[Repeat, ...]]:
    """Several models' repeats side by side. An existing score that has only one stands in every repeat."""
    return [tuple(each[repeat % len(each)] for each in models) for repeat in range(max(map(len, models)))]
