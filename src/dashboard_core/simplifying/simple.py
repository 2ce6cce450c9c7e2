"""Each simplification in one call, for scripts and the command line."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext

from dashboard_core.evaluation.results import Results
from dashboard_core.learners.algorithms.points import MOST_POINTS
from dashboard_core.robustness.refitting import RefittingJob
from dashboard_core.robustness.simple import OnProgress
from dashboard_core.simplifying.candidates import points_score, with_fewer
from dashboard_core.simplifying.jobs import AddingJob, FewerPredictorsJob
from dashboard_core.study.study import Study
from dashboard_core.workers.job import result_of
from dashboard_core.workers.pool import Pool, open_pool


def try_fewer(
    study: Study,
    model: str | None = None,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with its `fewer_predictors` and `predictor_stability` tables filled, for a model or the reference."""
    task = study.task(**which_task)
    name = model or Results.of(study, task).reference
    return _run(lambda chosen: FewerPredictorsJob(study, task, name, chosen), pool, on_progress)


def keep_best(
    study: Study,
    count: int,
    model: str | None = None,
    name: str | None = None,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with one more model: this one, or the reference, on its best `count` predictors."""
    task = study.task(**which_task)
    candidate = with_fewer(task, study.fit(task, model or Results.of(study, task).reference), count)
    return _run(lambda chosen: AddingJob(study, task, candidate, chosen, name), pool, on_progress)


def add_points_score(
    study: Study,
    count: int | None = None,
    most_points: int = int(MOST_POINTS.default),
    bands: Mapping[str, Sequence[float]] | None = None,
    name: str | None = None,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with one more model: a points score on the best `count` predictors, by default five."""
    task = study.task(**which_task)
    candidate = points_score(task, count, most_points, bands)
    return _run(lambda chosen: AddingJob(study, task, candidate, chosen, name), pool, on_progress)


def _run(make: Callable[[Pool], RefittingJob], pool: Pool | None, on_progress: OnProgress) -> Study:
    with nullcontext(pool) if pool else open_pool() as chosen:
        return result_of(make(chosen).start(), on_progress)
