"""A study in one call, for scripts and the command line."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from dashboard_core.data.cohort import Cohort
from dashboard_core.data.outcomes import default_name
from dashboard_core.errors import InputError
from dashboard_core.learners.candidates import candidates_for
from dashboard_core.running.job import Job
from dashboard_core.running.pool import Pool, open_pool
from dashboard_core.running.training import TrainingJob, start_training
from dashboard_core.spec import DEFAULT_ALGORITHMS, StudySpec, Tuner
from dashboard_core.study.study import Fit, Study


def simple_spec(
    outcome: str,
    *,
    event: str | None = None,
    below: float | None = None,
    at_least: float | None = None,
    cuts: Sequence[float] = (),
    grades: Sequence[str] = (),
    predictors: Sequence[str] = (),
    algorithms: Sequence[str] = DEFAULT_ALGORITHMS,
    risks: Sequence[str] = (),
    effort: str = "standard",
    validation: str = "auto",
    split_column: str | None = None,
    id_column: str | None = None,
    seed: int = 1,
) -> StudySpec:
    """The design of a study with one outcome and one set of predictors. `grades` run from best to worst."""
    rule: dict[str, Any] = {"event": event, "below": below, "at_least": at_least, "cuts": cuts}
    return StudySpec.checked(
        outcomes=[{"name": default_name(outcome, **rule), "column": outcome, "classes": grades, **rule}],
        predictor_sets=[{"name": "Chosen predictors", "columns": predictors} if predictors else {}],
        candidates=candidates_for(algorithms, tuner=Tuner.checked(effort=effort)),
        risk_columns=risks,
        validation={"method": validation, "split_column": split_column, "id_column": id_column},
        seed=seed,
    )


def run_study(
    cohort: Cohort,
    spec: StudySpec,
    workers: int | None = None,
    *,
    pool: Pool | None = None,
    earlier: Iterable[Fit] = (),
    resume_folder: Path | None = None,
    on_progress: Callable[[TrainingJob], None] | None = None,
) -> Study:
    """Train, and wait. Pass a `pool` to keep workers warm between studies."""
    with nullcontext(pool) if pool else open_pool(workers) as chosen:
        job = start_training(cohort, spec, chosen, earlier, resume_folder)
        return finish(job, on_progress)


def evaluate(cohort: Cohort, outcome: str, risks: Sequence[str], **rule: Any) -> Study:
    """Judge risk columns that the cohort already has. `rule` defines the outcome, as in `simple_spec`."""
    return run_study(cohort, simple_spec(outcome, algorithms=(), risks=risks, **rule))


def finish(job: Job, on_progress: Callable[[Any], None] | None = None) -> Any:
    """Wait for a job's result. An interruption, such as Ctrl-C, cancels it."""
    try:
        while not job.wait(0.1):
            if on_progress:
                on_progress(job)
    finally:
        job.cancel()
    if on_progress:
        on_progress(job)
    if job.error:
        raise InputError(job.error)
    return job.result
