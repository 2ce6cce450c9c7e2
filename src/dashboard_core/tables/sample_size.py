"""Are there enough people to develop a model with this many parameters?"""

import math

import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.learners import learner
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.fitting import fit_recipe
from dashboard_core.spec import Recipe, StudySpec
from dashboard_core.stats.sample_size import people_needed, r2_from_auc, riley
from dashboard_core.study.study import Study

ANTICIPATED_AUC = 0.75
FAR_TOO_FEW = 0.5
# Counting terms needs no more, and the Train page asks on every rerun.
MOST_ROWS_READ = 10_000


def sample_size(parameters: int, prevalence: float, r2: float | None = None, auc: float | None = None) -> pd.DataFrame:
    """Riley's three criteria, from an anticipated Cox-Snell R2 or AUC. The last row is the requirement."""
    if r2 is None and auc is not None:
        r2 = r2_from_auc(auc, prevalence)
    elif r2 is None or auc is not None:
        raise InputError("Give either the anticipated Cox-Snell R2 or the anticipated AUC.")
    people = riley(parameters, prevalence, r2)
    people["required"] = max(people.values())
    events = [math.ceil(round(n * prevalence, 6)) for n in people.values()]
    return pd.DataFrame({"criterion": list(people), "n": list(people.values()), "events": events, "r2": r2})


def parameter_count(cohort: Cohort, spec: StudySpec, task: Task) -> int:
    """The terms of a regression on the task's predictors before any selection: dummies and curvature count."""
    regressions = [each for each in spec.candidates if learner(each.algorithm).family == "regression"]
    regressions.sort(key=lambda each: bool(each.predictors))
    given = regressions[0].recipe if regressions else Recipe(curvature="none")
    recipe = Recipe(curvature=given.curvature, curved=given.curved, bands=given.bands, ordinal=given.ordinal)
    rows = task.training_sets[-1]
    rows = rows[:: math.ceil(rows.size / MOST_ROWS_READ)]
    frame = cohort.frame[list(task.predictors)].take(rows)
    return len(fit_recipe(recipe, frame, task.target.observed(rows), 0).terms)


def sample_size_line(cohort: Cohort, spec: StudySpec, task: Task, auc: float = ANTICIPATED_AUC) -> str:
    """What Riley's criteria ask for, against the people who train the model that is kept."""
    return _judged(cohort, spec, task, auc)[0]


def sample_size_warning(study: Study, task: Task) -> str:
    """That line, if there are far too few people."""
    if not task.training_sets[-1].size:
        return ""
    line, share = remembered_for(task, "sample size", lambda: _judged(study.cohort, study.spec, task, ANTICIPATED_AUC))
    return line if share < FAR_TOO_FEW else ""


def _judged(cohort: Cohort, spec: StudySpec, task: Task, auc: float) -> tuple[str, float]:
    """The line, and the share that the study has of the people needed."""
    try:
        parameters = parameter_count(cohort, spec, task)
    except InputError as error:
        return str(error), 1
    effective = task.target.observed(task.rows).effective_by_class
    shares = (effective / effective.sum()).tolist()
    needed = people_needed(parameters, shares, auc)
    trained = task.target.observed(task.training_sets[-1])
    training, is_weighted = round(trained.effective_by_class.sum()), trained.sampling.is_weighted
    who = (
        f"{trained.sampling.people:,} train the model" + f" and count as {training:,} with their weights" * is_weighted
    )
    outcome = (
        f"{'an effective' if is_weighted else 'a'} prevalence of {shares[1]:.1%} and an anticipated AUC of {auc:g}"
        if len(shares) == 2
        else f"{len(shares)} classes (the rarest {min(shares):.1%}) and an anticipated AUC of {auc:g} between any two"
    )
    verdict = "which is enough" if training >= needed else "so expect some overfitting"
    if training < FAR_TOO_FEW * needed:
        verdict = "which is far too few. The models may fit noise and give extreme risks: use fewer predictors"
    return (
        f"Riley's criteria ask for {needed:,} people, given {parameters:,} parameter{'s' * (parameters != 1)}, "
        f"{outcome}; {who}, {verdict}."
    ), training / needed


def sample_size_check(results: Results, auc: float = ANTICIPATED_AUC) -> pd.DataFrame:
    """That line as a table, which has no rows where the study trained nothing."""
    study, task = results.study, results.task
    lines = [sample_size_line(study.cohort, study.spec, task, auc)] if task.training_sets[-1].size else []
    return pd.DataFrame({"statement": lines}, dtype="str")
