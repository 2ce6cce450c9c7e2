"""The `.models` file: fitted models and aggregate results, to hand to another site. It has no place for a row."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from dashboard_core.data.filters import describe
from dashboard_core.data.prepare import needed
from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_core.learners.model import Model
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Combination, Matching, Reading, Step
from dashboard_core.study.archive import OtherKindError, read_archive, write_archive
from dashboard_core.study.disclosure import rare_in_training
from dashboard_core.study.file import open_study
from dashboard_core.study.migrations import rare_in_format_1
from dashboard_core.study.needs import Expected, expected_of, inputs_of
from dashboard_core.study.plans import PROGRESS, PlannedThreshold, SavedPlan, saved_plans
from dashboard_core.study.study import Study

KIND = "models"
NOTICE = "This file holds fitted models and aggregate results, and no rows of patients."
PATIENT_NOTICE = "This file holds patient data: training rows inside some models, or the names of rare levels."


@dataclass(frozen=True)
class Result:
    """One held-out metric. `class_name` is empty where it describes all the classes together."""

    class_name: str
    metric: str
    estimate: float
    lower: float
    upper: float
    people: int


@dataclass(frozen=True, eq=False)
class NamedModel:
    """A model with all that scoring needs to know. `population` has the conditions that its training people met.

    `trained_on` is 0 for a model from an external validation, which keeps no count of the original's training rows.
    `steps` make its task's predictors from the `expected` columns. `person` names the study's identifier. A
    model file leaves out the study's `matchings`. Only a model of time to an event has a `time_unit`, which may
    be empty.
    """

    task: Combination
    name: str
    model: Model
    ordered: bool
    reading: Reading
    population: tuple[str, ...]
    trained_on: int
    results: tuple[Result, ...] = ()
    names_rare_levels: bool = False
    steps: tuple[Step, ...] = ()
    expected: tuple[Expected, ...] = ()
    person: str | None = None
    matchings: tuple[Matching, ...] = ()
    time_unit: str | None = None
    planned: PlannedThreshold | None = None

    @property
    def origin(self) -> str:
        return f"trained on {self.trained_on:,} people" if self.trained_on else "trained on another cohort"

    @classmethod
    def of(cls, study: Study, task: Task, name: str) -> "NamedModel":
        spec, model = study.spec, study.model(task, name)
        population = tuple(describe(condition) for _, condition in spec.filters(task.key))
        population += tuple(f"not ({' and '.join(map(describe, step.drop))})" for step in spec.prepare if step.drop)
        people, is_rare = (
            task.target.observed(study.rows_behind(task, name)).sampling.people,
            bool(rare_in_training(study, task)),
        )
        predictors = inputs_of(study, task)
        steps = needed(study.cohort.steps, predictors)
        named = cls(task.key, name, model, task.target.ordered, spec.reading, population, people, (), is_rare, steps)
        expected = expected_of(study.cohort, steps, predictors)
        named = replace(named, time_unit=task.target.follow_up.unit if task.target.follow_up else None)
        named = with_plan(named, saved_plans(study.choices), PROGRESS in study.choices)
        return replace(named, expected=expected, person=spec.validation.id_column, matchings=spec.matchings)


def with_plan(named: NamedModel, plans: Mapping[str, SavedPlan], has_waves: bool) -> NamedModel:
    """With the threshold of the last plan for this model, unless that plan has one for each group."""
    wanted = {**dict(named.task), "model": named.name}
    own = [(name, plan) for name, plan in plans.items() if wanted.items() <= plan.options.items()]
    return replace(named, planned=own[-1][1].planned(own[-1][0], has_waves) if own else None)


@dataclass(frozen=True, eq=False)
class ModelSet:
    """`notes` say what was left out or withheld."""

    models: tuple[NamedModel, ...]
    title: str = ""
    holds_patient_data: bool = False
    notes: tuple[str, ...] = ()
    versions: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Study) -> "ModelSet":
        """Every fitted model of a study, exactly as it is."""
        fitted = [(task, name) for task in study.tasks for name in study.usable_models(task)]
        models = tuple(NamedModel.of(study, task, name) for task, name in fitted)
        return cls(models, study.spec.title, holds_patient_data=True, versions=study.versions)

    def of_task(
        self, outcome: str | None = None, predictor_set: str | None = None, cohort: str | None = None
    ) -> tuple[NamedModel, ...]:
        """The models of the one task that matches the names given."""
        models, wanted = self.models, {"outcome": outcome, "predictor_set": predictor_set, "cohort": cohort}
        if not models:
            raise InputError("There is no fitted model to use. Columns of existing risks have no model behind them.")
        for part, name in sorted(wanted.items(), key=lambda pair: pair[1] is None):
            names = dict.fromkeys(getattr(each.task, part) for each in models)
            what, listed = part.replace("_", " "), ", ".join(f'"{each}"' for each in names)
            if name is None and len(names) > 1:
                raise InputError(f"There are models for more than one {what}. Choose from {listed}.")
            if name is not None and name not in names:
                raise InputError(f'There is no model for the {what} "{name}". Choose from {listed}.')
            models = tuple(each for each in models if name in (None, getattr(each.task, part)))
        return models


def model_file_bytes(models: ModelSet) -> bytes:
    buffer = io.BytesIO()
    write_archive(buffer, KIND, models, notice=PATIENT_NOTICE if models.holds_patient_data else NOTICE)
    return buffer.getvalue()


def write_model_file(models: ModelSet, path: str | Path) -> None:
    write_file(path, model_file_bytes(models), private=models.holds_patient_data)


def open_models(source: str | Path | bytes) -> ModelSet:
    models, _, version = read_archive(source, KIND, ModelSet)
    if version == 1:
        named = tuple(
            replace(each, names_rare_levels=bool(rare_in_format_1([each.model], each.trained_on)))
            for each in models.models
        )
        return replace(models, models=named)
    return models


def open_study_or_models(source: str | Path | bytes) -> Study | ModelSet:
    try:
        return open_study(source)
    except OtherKindError:
        return open_models(source)
