"""Ways to split an outcome's classes in two."""

from dataclasses import dataclass

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.outcomes.task import Target
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses


@dataclass(frozen=True)
class ClassView:
    """The classes that count as the event: one against the rest, or a grade and all that are worse."""

    name: str
    members: tuple[int, ...]

    def risk(self, probabilities: Floats) -> Floats:
        if len(self.members) == 1:
            return np.ascontiguousarray(probabilities[:, self.members[0]], dtype=np.float64)
        return np.minimum(probabilities[:, self.members].sum(axis=1, dtype=np.float64), 1)

    def event(self, labels: Ints) -> Flags:
        return np.isin(labels, self.members)

    def of(self, held: HeldOutClasses) -> HeldOut:
        return HeldOut(self.event(held.labels), self.risk(held.probabilities), held.sampling)


def class_views(target: Target, or_worse: bool = True) -> tuple[ClassView, ...]:
    """A binary outcome has one view: its event."""
    count = len(target.classes)
    views = [ClassView(name, (index,)) for index, name in enumerate(target.classes) if index or count > 2]
    if or_worse and target.ordered:
        views += [ClassView(f"{target.classes[at]} or worse", tuple(range(at, count))) for at in range(1, count - 1)]
    return tuple(views)
