"""How long a study will take, roughly: each learner's cost for its settings, at this machine's pace."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from platformdirs import user_cache_path

from dashboard_core.data.cohort import Cohort
from dashboard_core.learners import learner
from dashboard_core.learners.base import Shape
from dashboard_core.learners.tuning.space import ladders, planned_trials, search_space
from dashboard_core.outcomes.splits import tuning_fold_count
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.categories import MOST_LEVELS
from dashboard_core.spec import Candidate, Recipe, StudySpec

# Shorter work is mostly the loading of libraries, and says little of the machine.
SECONDS_TO_LEARN_FROM = 3.0
SLOWEST_PACE, FASTEST_PACE = 8.0, 0.25


def estimate_seconds(cohort: Cohort, spec: StudySpec, tasks: Sequence[Task], workers: int) -> float:
    total = 0.0
    for task in tasks if spec.candidates else ():
        recipes = {each.recipe.model_dump_json(): each for each in spec.candidates}.values()
        preparing = sum(_recipe_cost(each.recipe, rough_shape(cohort, task, each)) for each in recipes)
        total += preparing * len(task.training_sets) * (_folds(spec, task) + 1)
        total += sum(fit_cost(cohort, spec, task, each) for each in spec.candidates)
    return pace() * total / workers


def fit_cost(cohort: Cohort, spec: StudySpec, task: Task, candidate: Candidate) -> float:
    """One worker's seconds for one model of one task, on a recent core."""
    algorithm, shape = learner(candidate.algorithm), rough_shape(cohort, task, candidate)
    if algorithm.family == "ensemble":
        shape = replace(shape, columns=len(spec.candidates))
    if algorithm.too_wide(shape):
        return 0.0
    settings = {name: fmean(values) for name, values in search_space(candidate, shape).items()}
    settings |= {name: ladder.start for name, ladder in ladders(candidate, shape).items()}
    fits = planned_trials(candidate, shape) * (1 if algorithm.has_out_of_bag else _folds(spec, task))
    seconds = fits * algorithm.cost(shape, settings | algorithm.draft(settings)) + algorithm.cost(shape, settings)
    classes = len(task.target.classes)
    return seconds * len(task.training_sets) * (1 if classes == 2 or algorithm.family == "network" else 0.75 * classes)


def why_left_out(cohort: Cohort, task: Task, candidate: Candidate) -> str:
    """Why the algorithm makes no sense on so many columns, or nothing."""
    return learner(candidate.algorithm).too_wide(rough_shape(cohort, task, candidate))


def rough_shape(cohort: Cohort, task: Task, candidate: Candidate) -> Shape:
    """Of the rows that the model kept for scoring is trained on, before any recipe has been fitted."""
    names = task.predictors_for(candidate)
    categories = [name for name in names if cohort.column(name).kind == "category"]
    extra = sum(min(len(cohort.frame[name].cat.categories) - 1, MOST_LEVELS) - 1 for name in categories)
    return Shape(len(task.training_sets[-1]), max(len(names) + extra, 1))


def pace() -> float:
    """Seconds here for each second of estimate."""
    with suppress(OSError, ValueError):
        if FASTEST_PACE <= (kept := float(_pace_file().read_text())) <= SLOWEST_PACE:
            return kept
    return 1.0


def learn_pace(estimated: float, taken: float) -> None:
    """Halfway to what this run showed, since its cohort may have been unusual."""
    if min(estimated, taken) >= SECONDS_TO_LEARN_FROM:
        with suppress(OSError):
            _pace_file().parent.mkdir(parents=True, exist_ok=True)
            _pace_file().write_text(str(min(max(math.sqrt(pace() * taken / estimated), FASTEST_PACE), SLOWEST_PACE)))


def _pace_file() -> Path:
    return user_cache_path("cohortbench") / "pace"


def _folds(spec: StudySpec, task: Task) -> int:
    return tuning_fold_count(spec.validation, task.target.observed(task.training_sets[-1]))


def _recipe_cost(recipe: Recipe, shape: Shape) -> float:
    imputing = {"bagged_trees": 0.25, "iterative": 0.03}.get(recipe.impute, 0) * max(shape.columns / 30, 1)
    selecting = 0.05 * recipe.boruta_rounds * (recipe.select == "boruta")
    return 1e-4 * shape.columns + (shape.cells + 30_000) / 1e5 * (
        0.01 + imputing + 0.04 * recipe.yeo_johnson + selecting
    )
