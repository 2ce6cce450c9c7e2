"""Ways to split an outcome's classes in two."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.outcomes.task import Target
from dashboard_core.stats.held_out import HeldOut, HeldOutClasses


@dataclass(frozen=True)
class ClassView:
    """The classes that count as the event: one against the rest, or a grade and all that are worse."""

    name: str
    members: tuple[int, ...]
    alias: str = field(default="", compare=False)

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
        views += [_or_worse(target.classes, at) for at in range(1, count - 1)]
    return tuple(views)


def view_named(views: Iterable[ClassView], name: str | None) -> ClassView | None:
    return next((view for view in views if name and name in (view.name, view.alias)), None)


def _or_worse(classes: tuple[str, ...], at: int) -> ClassView:
    """The band "25 to below 50" and those under it are just "below 50". Either name finds it."""
    name = alias = f"{classes[at]} or worse"
    if band := re.fullmatch(r"(\S+) to below (\S+)", classes[at]):
        for end, edge in (("below", band[2]), ("at least", band[1])):
            name = f"{end} {edge}" if classes[-1].startswith(end) else name
    return ClassView(name, tuple(range(at, len(classes))), alias)
