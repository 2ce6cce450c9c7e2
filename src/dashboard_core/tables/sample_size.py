"""Are there enough people to develop a model with this many parameters?"""

import math
from dataclasses import replace

import pandas as pd

from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.learners import learner
from dashboard_core.outcomes.observed import Observed
from dashboard_core.outcomes.task import Task
from dashboard_core.recipes.fitting import fit_recipe
from dashboard_core.spec import Recipe, StudySpec
from dashboard_core.stats.sample_size import (
    RISK_MARGIN,
    overall_risk_interval,
    people_needed,
    r2_from_auc,
    r2_from_c_index,
    riley,
    riley_for_times,
)
from dashboard_core.study.study import Study

ANTICIPATED_AUC = 0.75
FAR_TOO_FEW = 0.5
VAGUE_RISK = f"The overall risk would not be known to within {RISK_MARGIN:.0%}. More people would be better."
# Counting terms needs no more, and the Train page asks on every rerun.
MOST_ROWS_READ = 10_000


def sample_size(
    parameters: int,
    prevalence: float | None = None,
    r2: float | None = None,
    auc: float | None = None,
    *,
    rate: float | None = None,
    follow_up: float | None = None,
    horizon: float | None = None,
) -> pd.DataFrame:
    """Riley's three criteria, from an anticipated Cox-Snell R2 or AUC. The last row is the requirement.

    For time to an event, the event `rate`, the mean `follow_up` and the `horizon` take the place of the prevalence,
    all in one unit of time, and `auc` is Harrell's C.
    """
    if (r2 is None) == (auc is None):
        raise InputError("Give either the anticipated Cox-Snell R2 or the anticipated AUC.")
    if prevalence is not None and rate is follow_up is horizon is None:
        r2 = r2_from_auc(auc or 0, prevalence) if r2 is None else r2
        return _criteria(riley(parameters, prevalence, r2), prevalence, r2)
    if prevalence is not None or rate is None or follow_up is None or horizon is None:
        raise InputError("Give either a prevalence or, for time to an event, a rate, a mean follow-up and a horizon.")
    if not (min(rate, follow_up) > 0 and rate * follow_up <= 1 and 0 < horizon < math.inf):
        raise InputError(
            "The rate, the mean follow-up and the horizon must be above 0, and give at most one event a person. Use "
            "one unit of time for all three, and write 65 events per 1,000 person-years as 0.065."
        )
    r2 = r2_from_c_index(auc or 0, rate * follow_up) if r2 is None else r2
    table = _criteria(riley_for_times(parameters, rate * follow_up, r2), rate * follow_up, r2)
    table[["risk", "risk_lower", "risk_upper"]] = [
        overall_risk_interval(n, rate, follow_up, horizon) for n in table["n"]
    ]
    is_vague = (table["criterion"] == "overall_risk") & (table["risk_upper"] - table["risk"] > RISK_MARGIN)
    return table.assign(note=is_vague.map({True: VAGUE_RISK, False: ""}))


def _criteria(people: dict[str, int], events_each: float, r2: float) -> pd.DataFrame:
    people = people | {"required": max(people.values())}
    events = [math.ceil(round(n * events_each, 6)) for n in people.values()]
    return pd.DataFrame({"criterion": list(people), "n": list(people.values()), "events": events, "r2": r2})


def parameter_count(cohort: Cohort, spec: StudySpec, task: Task) -> int:
    """The terms of a regression on the task's predictors before any selection: dummies and curvature count."""
    regressions = [each for each in spec.candidates if learner(each.algorithm).family == "regression"]
    regressions.sort(key=lambda each: bool(each.predictors))
    given = regressions[0].recipe if regressions else Recipe(curvature="none")
    recipe = Recipe(**given.model_dump(include={"curvature", "curved", "knots", "interactions", "bands", "ordinal"}))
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
    # Those censored early count as people here, since a model of hazards learns from them too.
    everyone, trained = (_as_enrolled(task.target.observed(rows)) for rows in (task.rows, task.training_sets[-1]))
    shares = (everyone.effective_by_class / everyone.effective_by_class.sum()).tolist()
    training, is_weighted = round(trained.effective_by_class.sum()), trained.sampling.is_weighted
    who = (
        f"{trained.sampling.people:,} train the model" + f" and count as {training:,} with their weights" * is_weighted
    )
    if follow_up := task.target.follow_up:
        needed = max(riley_for_times(parameters, shares[1], r2_from_c_index(auc, shares[1])).values())
        outcome = f"an event seen in {shares[1]:.1%} by {follow_up.words()} and an anticipated C index of {auc:g}"
    else:
        needed = people_needed(parameters, shares, auc)
        outcome = f"{'an effective' if is_weighted else 'a'} prevalence of {shares[1]:.1%}"
        outcome = outcome if len(shares) == 2 else f"{len(shares)} classes (the rarest {min(shares):.1%})"
        outcome += f" and an anticipated AUC of {auc:g}" + " between any two" * (len(shares) > 2)
    verdict = "which is enough" if training >= needed else "so expect some overfitting"
    if training < FAR_TOO_FEW * needed:
        verdict = "which is far too few. The models may fit noise and give extreme risks: use fewer predictors"
    return (
        f"Riley's criteria ask for {needed:,} people, given {parameters:,} parameter{'s' * (parameters != 1)}, "
        f"{outcome}; {who}, {verdict}."
    ), training / needed


def _as_enrolled(observed: Observed) -> Observed:
    return replace(observed, sampling=observed.sampling.enrolled)


def sample_size_check(results: Results, auc: float = ANTICIPATED_AUC) -> pd.DataFrame:
    """That line as a table, which has no rows where the study trained nothing."""
    study, task = results.study, results.task
    lines = [sample_size_line(study.cohort, study.spec, task, auc)] if task.training_sets[-1].size else []
    return pd.DataFrame({"statement": lines}, dtype="str")
