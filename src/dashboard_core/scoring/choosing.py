"""Finding the models that a caller names."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from dashboard_core.errors import InputError
from dashboard_core.evaluation.views import ClassView, class_views, view_named
from dashboard_core.outcomes.task import Target
from dashboard_core.study.final import FINAL
from dashboard_core.study.model_file import ModelSet, NamedModel, open_study_or_models
from dashboard_core.study.study import Study

Models = Study | ModelSet | str | Path
CONSENSUS = "consensus"


def opened(source: Models) -> Study | ModelSet:
    return source if isinstance(source, Study | ModelSet) else open_study_or_models(source)


def choose_model(source: Models, name: str, **task: str | None) -> NamedModel:
    """`task` may name an outcome, a predictor set and a cohort."""
    if name == CONSENSUS:
        raise InputError("The consensus is a rule for flagging people, and gives no risk. Name one model.")
    source = opened(source)
    if isinstance(source, Study):
        return NamedModel.of(source, source.task(**task), name)
    models = {each.name: each for each in source.of_task(**task)}
    if name not in models:
        listed = ", ".join(f'"{each}"' for each in models)
        raise InputError(" ".join([f'The model file has no model "{name}". It has {listed}.', *source.notes]))
    return models[name]


def choose_voters(source: Models, name: str, voters: Sequence[str] = (), **task: str | None) -> tuple[NamedModel, ...]:
    """One model, or those behind the consensus rule: the `voters`, or else every model of the task."""
    source = opened(source)
    if name != CONSENSUS:
        return (choose_model(source, name, **task),)
    if not voters and isinstance(source, Study):
        voters = [fit.name for fit in source.fits_of(source.task(**task)) if fit.name != FINAL]
    if not voters and isinstance(source, ModelSet):
        return tuple(each for each in source.of_task(**task) if each.name != FINAL)
    return tuple(choose_model(source, each, **task) for each in dict.fromkeys(voters))


def views_of(named: NamedModel) -> dict[str, ClassView]:
    return {view.name: view for view in class_views(Target(named.model.classes, np.empty(0, int), named.ordered))}


def view_of(named: NamedModel, class_name: str | None) -> ClassView:
    views = views_of(named)
    if class_name is None and len(views) == 1:
        return next(iter(views.values()))
    if not (view := view_named(views.values(), class_name)):
        listed = ", ".join(f'"{name}"' for name in views)
        raise InputError(f'Say which class of "{named.task.outcome}" the trial is looking for: {listed}.')
    return view
