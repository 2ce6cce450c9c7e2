"""Site validation, bootstrap rebuilds and finalising, each in one call, for scripts and the command line."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext

from dashboard_core.evaluation.results import Results
from dashboard_core.robustness.finalising import FinalisingJob
from dashboard_core.robustness.instability import DEFAULT_REBUILDS, InstabilityJob
from dashboard_core.robustness.refitting import RefittingJob
from dashboard_core.robustness.sites import SitesJob
from dashboard_core.study.study import Study
from dashboard_core.training.finalising import USUAL_SAMPLES, Finalising
from dashboard_core.workers.job import result_of
from dashboard_core.workers.pool import Pool, open_pool

OnProgress = Callable[[RefittingJob], None] | None


def leave_sites_out(
    study: Study,
    by: str,
    models: Sequence[str] | None = None,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with its `sites` table filled, for these models or else the reference."""
    task = study.task(**which_task)
    with nullcontext(pool) if pool else open_pool() as chosen:
        job = SitesJob(study, task, models or [Results.of(study, task).reference], by, chosen)
        return result_of(job.start(), on_progress)


def rebuild(
    study: Study,
    models: Sequence[str] | None = None,
    rebuilds: int = DEFAULT_REBUILDS,
    retune: bool = False,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with its `instability` and `optimism` tables filled, for these models or else the reference."""
    task = study.task(**which_task)
    with nullcontext(pool) if pool else open_pool() as chosen:
        job = InstabilityJob(study, task, models or [Results.of(study, task).reference], chosen, rebuilds, retune)
        return result_of(job.start(), on_progress)


def finalise(
    study: Study,
    model: str | None = None,
    samples: int = USUAL_SAMPLES,
    imputations: int | None = None,
    *,
    pool: Pool | None = None,
    on_progress: OnProgress = None,
    **which_task: str | None,
) -> Study:
    """The study with the model `final`: this one, or else the reference, fitted on everyone and shrunk."""
    task = study.task(**which_task)
    asked = Finalising(study, task, model or Results.of(study, task).reference, samples, imputations)
    with nullcontext(pool) if pool else open_pool() as chosen:
        return result_of(FinalisingJob(asked, chosen).start(), on_progress)
