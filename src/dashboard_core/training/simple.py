"""A study in one call, for scripts and the command line."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import one_of
from dashboard_core.learners.candidates import candidates_for, points_candidate
from dashboard_core.outcomes.targets import default_name
from dashboard_core.spec import DEFAULT_ALGORITHMS, StudySpec, Tuner, default_algorithms
from dashboard_core.study.study import Fit, Study
from dashboard_core.training.plan import plan_study
from dashboard_core.training.presets import PROTOCOLS
from dashboard_core.training.training import TrainingJob, start_training
from dashboard_core.training.units import rehearse
from dashboard_core.workers.job import result_of
from dashboard_core.workers.pool import Pool, open_pool


def simple_spec(
    outcome: str,
    *,
    event: str | None = None,
    below: float | None = None,
    at_least: float | None = None,
    cuts: Sequence[float] = (),
    grades: Sequence[str] = (),
    time: str | None = None,
    start: str | None = None,
    horizon: float | Sequence[float] | None = None,
    time_unit: str | None = None,
    competing: Sequence[str] = (),
    censored: Sequence[str] = (),
    predictors: Sequence[str] = (),
    algorithms: Sequence[str] | None = None,
    risks: Sequence[str] = (),
    points: Sequence[str] = (),
    formulas: Mapping[str, str] | Sequence[tuple[str, str]] = (),
    effort: str = "standard",
    validation: str = "auto",
    split_column: str | None = None,
    test_if: Sequence[tuple[str, str, Any]] = (),
    id_column: str | None = None,
    independent_rows: bool = False,
    weights: str | None = None,
    prevalence: float | None = None,
    seed: int = 1,
    protocol: str | None = None,
) -> StudySpec:
    """The design of a study with one outcome and one set of predictors. `grades` run from best to worst.

    `points` are scores to turn into risks, `formulas` make columns, and `test_if` has conditions such as
    ("year", ">=", 2015). A paper's `protocol` replaces the algorithms and the validation. With a `time` and a
    `horizon`, `outcome` is the status column, and several horizons make several outcomes.
    """
    rule: dict[str, Any] = {"event": event, "below": below, "at_least": at_least, "cuts": cuts}
    horizons = horizon if isinstance(horizon, Sequence) else [horizon]
    algorithms = default_algorithms(bool(time)) if algorithms is None else algorithms
    follow_up = {"time": time, "start": start, "time_unit": time_unit, "competing": competing, "censored": censored}
    spec = StudySpec.checked(
        outcomes=[
            {
                "name": default_name(outcome, **rule, horizon=each, time_unit=time_unit),
                "horizon": each,
                "column": outcome,
                "classes": grades,
                "prevalence": prevalence,
                **rule,
                **follow_up,
            }
            for each in horizons
        ],
        predictor_sets=[{"name": "Chosen predictors", "columns": predictors} if predictors else {}],
        candidates=(*candidates_for(algorithms, tuner=Tuner.checked(effort=effort)), *map(points_candidate, points)),
        prepare=[{"name": name, "formula": formula} for name, formula in dict(formulas).items()],
        risk_columns=risks,
        validation={
            "method": validation,
            "split_column": split_column,
            "test_if": [dict(zip(("column", "operator", "value"), each, strict=True)) for each in test_if],
            "id_column": id_column,
            "independent_rows": independent_rows,
            "weight_column": weights,
        },
        seed=seed,
    )
    return PROTOCOLS[one_of("protocol", protocol, PROTOCOLS)].apply(spec) if protocol else spec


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
        job = start_training(plan_study(cohort, spec), chosen, earlier, resume_folder)
        return result_of(job, on_progress)


def evaluate(cohort: Cohort, outcome: str, risks: Sequence[str] = (), **rule: Any) -> Study:
    """Judge risk columns that the cohort already has. `rule` defines the outcome, as in `simple_spec`."""
    return run_study(cohort, simple_spec(outcome, algorithms=(), risks=risks, **rule))


def warm_up(pool: Pool, algorithms: Sequence[str] = DEFAULT_ALGORITHMS) -> None:
    """Has the workers load and compile these algorithms before the first study needs them."""
    if algorithms:
        pool.warm_up(partial(rehearse, algorithms))
