"""What a table is asked about: one task of a study, some of its models, and one way to split its classes in two."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from dashboard_core.arrays import Flags, Floats, Ints
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Target, Task
from dashboard_core.stats.auc import Placements, placements
from dashboard_core.stats.estimate import Estimate, over_repeats
from dashboard_core.stats.thresholds import Ranking, rank
from dashboard_core.study.study import Fit, Study

NOT_A_RISK = "This score only ranks people: it is not a risk between 0 and 1."

Measure = Callable[[Flags, Floats], Estimate]
Repeat = TypeVar("Repeat")
Answer = TypeVar("Answer")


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


def class_views(target: Target, or_worse: bool = True) -> tuple[ClassView, ...]:
    """A binary outcome has one view: its event."""
    count = len(target.classes)
    views = [ClassView(name, (index,)) for index, name in enumerate(target.classes) if index or count > 2]
    if or_worse and target.ordered:
        views += [ClassView(f"{target.classes[at]} or worse", tuple(range(at, count))) for at in range(1, count - 1)]
    return tuple(views)


@dataclass(frozen=True, eq=False)
class HeldOut:
    """One model's held-out risks of one event, with an array of `risks` for each repeat. It sorts them only once."""

    name: str
    rows: Ints
    event: Flags
    risks: tuple[Floats, ...]
    is_risk: bool = True
    _answers: dict[Hashable, Any] = field(default_factory=dict, init=False, repr=False)

    @property
    def repeats(self) -> int:
        return len(self.risks)

    @property
    def pooled(self) -> tuple[Flags, Floats]:
        """Events and risks of every repeat, end to end. Whatever counts them must divide by `repeats`."""
        return np.tile(self.event, self.repeats), np.concatenate(self.risks)

    @cached_property
    def ranking(self) -> Ranking:
        return rank(*self.pooled, self.repeats)

    @cached_property
    def placements(self) -> tuple[Placements, ...]:
        return tuple(placements(self.event, risk) for risk in self.risks)

    def measure(self, measure: Measure) -> Estimate:
        """A statistic that needs true risks, averaged over the repeats."""
        if not self.is_risk:
            return Estimate(note=NOT_A_RISK)
        return self.remembered(measure, lambda: over_repeats([measure(self.event, risk) for risk in self.risks]))

    def remembered(self, key: Hashable, compute: Callable[[], Answer]) -> Answer:
        """For answers that are small but slow, so that showing another model never repeats this one's work."""
        if key not in self._answers:
            self._answers[key] = compute()
        return self._answers[key]

    def among(self, keep: Flags) -> Self:
        """Only some of the people, such as a subgroup."""
        return replace(self, rows=self.rows[keep], event=self.event[keep], risks=tuple(r[keep] for r in self.risks))


def paired(*models: Sequence[Repeat]) -> list[tuple[Repeat, ...]]:
    """Several models' repeats side by side. An existing score that has only one stands in every repeat."""
    return [tuple(each[repeat % len(each)] for each in models) for repeat in range(max(map(len, models)))]


# A fit never changes, so what is worked out from it can last as long as it does, through every snapshot of a study.
_HELD_OUT: WeakKeyDictionary[Fit, dict[ClassView, HeldOut]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Results:
    """`view` is None for all the classes of a multiclass outcome together."""

    study: Study
    task: Task
    models: tuple[str, ...]
    view: ClassView | None

    @classmethod
    def of(cls, study: Study, task: Task, models: Sequence[str] | None = None, class_name: str | None = None) -> Self:
        """By default, every finished model, and a binary outcome's event or all classes together."""
        names = tuple(fit.name for fit in study.fits_of(task) if models is None or fit.name in models)
        views = {view.name: view for view in class_views(task.target)}
        if class_name is None:
            return cls(study, task, names, next(iter(views.values())) if len(views) == 1 else None)
        if class_name not in views:
            choices = ", ".join(f'"{name}"' for name in views)
            raise InputError(f'"{task.key.outcome}" has no class "{class_name}". Choose from {choices}.')
        return cls(study, task, names, views[class_name])

    @property
    def fits(self) -> tuple[Fit, ...]:
        return tuple(self.study.fit(self.task, name) for name in self.models)

    @property
    def reference(self) -> str:
        """The study's reference model; while that has not trained, the first model that has."""
        names = [fit.name for fit in self.study.fits_of(self.task)]
        wanted = self.study.spec.reference_model
        return wanted if wanted in names or not names else names[0]

    @property
    def event_view(self) -> ClassView:
        if self.view is None:
            choices = ", ".join(f'"{view.name}"' for view in class_views(self.task.target))
            raise InputError(f'"{self.task.key.outcome}" has several classes. Choose one of {choices}.')
        return self.view

    @cached_property
    def rows(self) -> Ints:
        """The cohort's rows that have held-out predictions."""
        return np.sort(np.concatenate([split.test for split in self.task.splits if split.repeat == 0]))

    @property
    def prevalence(self) -> float:
        return float(self.event_view.event(self.task.target.labels[self.rows]).mean())

    @property
    def risk_models(self) -> tuple[str, ...]:
        """The chosen models that give true risks, not only a ranking."""
        return tuple(fit.name for fit in self.fits if fit.held_out[0].is_risk)

    def held_out(self, name: str) -> HeldOut:
        fit, view = self.study.fit(self.task, name), self.event_view
        known = _HELD_OUT.setdefault(fit, {})
        if view not in known:
            first = fit.held_out[0]
            risks = tuple(view.risk(each.probabilities) for each in fit.held_out)
            known[view] = HeldOut(name, first.rows, view.event(first.labels), risks, first.is_risk)
        return known[view]

    def each(self) -> list[HeldOut]:
        return [self.held_out(name) for name in self.models]

    def viewing(self, view: ClassView) -> Self:
        return replace(self, view=view)

    def only(self, *models: str) -> Self:
        return replace(self, models=models)
