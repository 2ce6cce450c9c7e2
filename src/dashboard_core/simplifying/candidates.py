"""The simpler models that can be made from a study's own."""

import math
from collections.abc import Mapping, Sequence

from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.algorithms.points import MOST_POINTS
from dashboard_core.learners.candidates import is_ensemble
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import counted
from dashboard_core.recipes.forward import MOST_CANDIDATES
from dashboard_core.spec import Candidate
from dashboard_core.study.study import Fit

USUAL_PREDICTORS, MOST_ON_PAPER = 5, 20
NOT_HERE = "This needs the rows that trained the models. Use the original study."


def why_not_fewer(task: Task, fit: Fit) -> str:
    """Nothing, if the model can be tried with fewer predictors."""
    name = model_label(fit.name)
    if task.method == "external":
        return NOT_HERE
    if fit.candidate is None:
        return f'"{name}" is a column of existing risks, so it has no predictors to leave out.'
    if is_ensemble(fit.candidate):
        return f'"{name}" is made of other models. Choose one of its members.'
    if fit.candidate.recipe.keep:
        return f'"{name}" has already been cut down. Choose a model with all the predictors.'
    return f'"{name}" has only one predictor.' if len(task.predictors_for(fit.candidate)) < 2 else ""


def why_no_points(task: Task) -> str:
    if len(task.target.classes) > 2:
        return "A points score gives the risk of one event. On Train, make the outcome one class against the rest."
    if task.method == "external":
        return NOT_HERE
    return "A points score needs a study that trained a model." if task.method == "given" else ""


def keeping(candidate: Candidate, count: int) -> Candidate:
    """The same method on the best `count` predictors. That choice takes the place of any other."""
    recipe, tuner = (
        candidate.recipe.changed(keep=count, select="none"),
        candidate.tuner.changed(select_predictors=False),
    )
    return candidate.changed(name=f"{model_label(candidate.name)} (best {count})", recipe=recipe, tuner=tuner)


def with_fewer(task: Task, fit: Fit, count: int) -> Candidate:
    if reason := why_not_fewer(task, fit):
        raise InputError(reason)
    assert fit.candidate is not None
    if not 1 <= count <= (most := min(len(task.predictors_for(fit.candidate)) - 1, MOST_CANDIDATES)):
        raise InputError(f"Keep from 1 to {most} predictors.")
    return keeping(fit.candidate, count)


def points_score(
    task: Task, count: int | None, most_points: int, bands: Mapping[str, Sequence[float]] | None = None
) -> Candidate:
    """With the best `count` predictors. `bands` are cuts to use in place of those that the training rows suggest."""
    if reason := why_no_points(task):
        raise InputError(reason)
    most = min(len(task.predictors), MOST_ON_PAPER)
    count = min(USUAL_PREDICTORS, most) if count is None else count
    if not 1 <= count <= most:
        raise InputError(f"This points score can have from 1 to {most} predictors.")
    if not MOST_POINTS.low <= most_points <= MOST_POINTS.high:
        raise InputError(f"The strongest predictor can have from {MOST_POINTS.low} to {MOST_POINTS.high} points.")
    if not all(math.isfinite(cut) for cuts in (bands or {}).values() for cut in cuts):
        raise InputError("Bands must be cut at ordinary numbers, such as 50, 65, 80.")
    return Candidate.checked(
        name=f"Points score ({counted(count, 'predictor')})",
        algorithm="points_score",
        recipe={"paper_bands": True, "keep": count if count < len(task.predictors) else None, "bands": bands or {}},
        settings={"most_points": most_points},
    )
