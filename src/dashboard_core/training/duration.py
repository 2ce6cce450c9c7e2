"""How long a study will take, roughly."""

from collections.abc import Sequence

from dashboard_core.data.cohort import Cohort
from dashboard_core.learners import learner
from dashboard_core.learners.base import Learner
from dashboard_core.learners.tuning.space import planned_trials
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.categories import MOST_LEVELS
from dashboard_core.spec import Recipe, StudySpec

CELLS = 100_000
# Even a tiny fit costs about as much as one of this many cells.
OVERHEAD_CELLS = 30_000
# The final fit is longer than a tuning fit, and predicts the test rows too.
FINAL_FIT = 4
SMALL_FOR_A_NETWORK = 2_000


def estimate_seconds(cohort: Cohort, spec: StudySpec, tasks: Sequence[Task], workers: int) -> float:
    """From each learner's cost on a recent core."""
    folds = 1 if spec.validation.tuning_share else spec.validation.folds_dealt_for_tuning
    recipes = {each.recipe.model_dump_json(): each.recipe for each in spec.candidates}.values()
    preparing = sum(map(_recipe_cost, recipes)) * (folds + 1)
    total = 0.0
    for task in tasks:
        columns = sum(_columns(cohort, name) for name in task.predictors)
        for rows in task.training_sets:
            total += preparing * _size(len(rows), columns)
            for candidate in spec.candidates:
                fits = planned_trials(candidate) * folds + FINAL_FIT
                total += fits * _fit_cost(learner(candidate.algorithm), task, len(rows), columns)
    return total / workers


def _size(rows: int, columns: int) -> float:
    return (rows * columns + OVERHEAD_CELLS) / CELLS


def _fit_cost(algorithm: Learner, task: Task, rows: int, columns: int) -> float:
    if algorithm.family == "network":
        # Its steps are about as many on a small cohort as on a middling one, and levels and classes add little.
        return algorithm.cost * _size(max(rows, SMALL_FOR_A_NETWORK), len(task.predictors) * 3 // 2)
    classes = len(task.target.classes)
    return algorithm.cost * _size(rows, columns) * (1 if classes == 2 else 0.75 * classes)


def _columns(cohort: Cohort, name: str) -> int:
    is_category = cohort.column(name).kind == "category"
    return min(len(cohort.frame[name].cat.categories) - 1, MOST_LEVELS) if is_category else 1


def _recipe_cost(recipe: Recipe) -> float:
    imputing = {"bagged_trees": 0.25, "iterative": 0.03}.get(recipe.impute, 0)
    return 0.015 + imputing + 0.04 * recipe.yeo_johnson + 0.02 * recipe.boruta_rounds * (recipe.select == "boruta")
