"""Is a result too good to be true, and which columns are behind it?"""

from typing import NamedTuple

from dashboard_core.cache import remembered_for
from dashboard_core.checks.alone import Screen
from dashboard_core.checks.finding import IN_TIME
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.views import class_views
from dashboard_core.phrases import listed
from dashboard_core.stats.metrics import METRICS

ALMOST_PERFECT = 0.99
# Several predictors together can honestly reach the first of these, but one alone seldom reaches the second.
VERY_HIGH, VERY_HIGH_ALONE = 0.95, 0.9
MOST_NAMED = 3


class Doubt(NamedTuple):
    columns: tuple[str, ...]
    message: str


def open_doubt(results: Results) -> Doubt | None:
    """It is about all the task's models, whichever are on show, and stands until the user vouches for the columns."""
    study, task = results.study, results.task
    trained = [fit.name for fit in study.fits_of(task) if fit.candidate]
    if task.method not in ("holdout", "cv") or not trained:
        return None
    every, views = Results.of(study, task, trained), class_views(task.target, or_worse=False)
    best = max(held.measure(METRICS["auc"]).value for view in views for held in every.viewing(view).each())
    screen, outcome = Screen(study.cohort, task.target, task.rows), study.spec.outcome(task.key.outcome)
    names = list(dict.fromkeys([*task.predictors, *study.spec.score_columns]))
    leant_on = []
    # Columns that give the outcome away are predictors only by the user's choice.
    if study.spec.predictor_set(task.key.predictor_set).columns:
        leant_on = list(remembered_for(task, "giveaways", lambda: screen.giveaways(outcome, names)))
    if not leant_on and not best >= VERY_HIGH:
        return None
    strength = remembered_for(task, "strengths", lambda: {name: screen.strength(name) for name in names})
    ranked = sorted(names, key=strength.__getitem__, reverse=True)
    leant_on = leant_on or [name for name in ranked if strength[name] >= VERY_HIGH_ALONE][:MOST_NAMED]
    leant_on = leant_on or ranked[: MOST_NAMED * (best >= ALMOST_PERFECT)]
    if not (doubted := [name for name in leant_on if not study.spec.answered(name, IN_TIME.key, outcome)]):
        return None
    alone = listed(f'"{name}" (AUC {strength[name]:.2f} alone)' for name in doubted)
    return Doubt(
        tuple(doubted),
        f"The highest AUC is {best:.3f}, and it leans on {alone}. A column that is recorded after the outcome, or is "
        "part of it, gives results that no real prediction could.",
    )
