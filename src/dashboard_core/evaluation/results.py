"""What a table is asked about: one task of a study, some of its models, and one way to split its classes in two."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from dashboard_core.arrays import Ints
from dashboard_core.cache import remembered_for
from dashboard_core.errors import InputError
from dashboard_core.evaluation.risks import EventRisks, Repeats
from dashboard_core.evaluation.views import ClassView, class_views, view_named
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Task
from dashboard_core.stats.cross_validation import widening
from dashboard_core.stats.held_out import HeldOutClasses
from dashboard_core.study.final import FINAL
from dashboard_core.study.study import Fit, Study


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
        if not (chosen := view_named(views.values(), class_name)):
            choices = ", ".join(f'"{name}"' for name in views)
            raise InputError(f'"{task.key.outcome}" has no class "{class_name}". Choose from {choices}.')
        return cls(study, task, names, chosen)

    @property
    def fits(self) -> tuple[Fit, ...]:
        return tuple(self.study.fit(self.task, name) for name in self.models)

    @property
    def reference(self) -> str:
        """A validation's final model, or else the study's reference; while that has not trained, the first that has."""
        names = [fit.name for fit in self.study.fits_of(self.task)]
        wanted = FINAL if self.study.provenance and FINAL in names else self.study.spec.reference_model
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
    def observed(self) -> Observed:
        """Of those rows."""
        return remembered_for(self.task, "tested", lambda: self.task.target.observed(self.rows))

    @property
    def prevalence(self) -> float:
        return float(self.observed.sampling.average(self.event_view.event(self.observed.labels)))

    @property
    def risk_models(self) -> tuple[str, ...]:
        """The chosen models that give true risks, not only a ranking."""
        return tuple(fit.name for fit in self.fits if fit.held_out[0].is_risk)

    def held_out(self, name: str) -> EventRisks:
        fit, view = self.study.fit(self.task, name), self.event_view

        def viewed() -> EventRisks:
            every = self.all_classes(name)
            repeats = tuple(view.of(each) for each in every.repeats)
            return EventRisks(name, every.rows, repeats, every.is_risk, every.widening, every.paired_widening)

        return remembered_for(fit, view, viewed)

    def all_classes(self, name: str) -> Repeats[HeldOutClasses]:
        fit, folds = self.study.fit(self.task, name), self.study.spec.validation.folds

        def together() -> Repeats[HeldOutClasses]:
            repeats = tuple(self.observed.beside(each.probabilities) for each in fit.held_out)
            overlaps = self.task.method == "cv" and fit.candidate is not None
            widenings = (widening(folds, fit.training_noise), widening(folds)) if overlaps else (1, 1)
            return Repeats(name, self.rows, repeats, fit.held_out[0].is_risk, *widenings)

        return remembered_for(fit, "all classes", together)

    def in_view(self, name: str) -> Repeats[Any]:
        return self.held_out(name) if self.view else self.all_classes(name)

    def each(self) -> list[EventRisks]:
        return [self.held_out(name) for name in self.models]

    def viewing(self, view: ClassView) -> Self:
        return replace(self, view=view)

    def only(self, *models: str) -> Self:
        return replace(self, models=models)
