"""Commands for the evidence that a reviewer asks for: sample size, sites, instability, validation, the final model."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.phrases import counted
from dashboard_ui.cli.matching import matched_file, matching_options, repeats_option
from dashboard_ui.cli.output import prints, show
from dashboard_ui.cli.progress import follow
from dashboard_ui.cli.shared import FILE, Listed, check_output, execution_options, note, task_options
from dashboard_ui.cli.training import people_options

if TYPE_CHECKING:
    from dashboard_core.api import Study

models_option = click.option("--models", type=Listed(), help="The reference model by default.")
keep_option = prints(also_saves="Save the study with these findings. It may be STUDY itself.")


@click.command("sample-size")
@click.option("--parameters", type=int, required=True, help="Candidate parameters: dummies and curvature terms count.")
@click.option("--prevalence", type=float, help="The share with the outcome, such as 0.174.")
@click.option("--rate", type=float, help="Or, for time to an event, the events a person per unit of time.")
@click.option("--follow-up", type=float, help="With --rate, the mean follow-up in that unit.")
@click.option("--horizon", type=float, help="With --rate, the time by which the risk is predicted.")
@click.option("--r2", type=float, help="The anticipated Cox-Snell R2.")
@click.option("--auc", type=float, help="The anticipated AUC, or with --rate Harrell's C, in place of --r2.")
@prints()
def sample_size(parameters: int, **anticipated: float | None) -> None:
    """How many people Riley's criteria ask for. The last row is the requirement."""
    show(api.sample_size(parameters, **anticipated))


@click.command()
@click.argument("study", type=FILE)
@click.argument("file", type=FILE)
@task_options
@people_options
@prints(also_saves="The study file to write. It holds patient data.", required=True)
@matching_options
@repeats_option
@click.option("--keep-overlap", is_flag=True, help="Keep the original cohort's people, who flatter the models.")
def validate(study: Path, file: Path, out: Path, **options: Any) -> None:
    """Put FILE through the frozen models of STUDY. The result is a study that answers every table."""
    check_output(out, study, file)
    original, tasks = api.open_study(study), {name: options[name] for name in ("outcome", "predictor_set", "cohort")}
    matched = matched_file(partial(api.file_to_validate, original, file, **tasks), options, study, file)
    validation = api.validation_of(original, matched, **options)
    notes = [*validation.cohort.notes, *(each for task in validation.tasks for each in (*task.warnings, *task.notes))]
    steps = [step for task in validation.tasks for step in task.flow if step.excluded]
    for each in dict.fromkeys(
        [*notes, *(f"{step.reason}: {counted(step.excluded, 'row')} left out." for step in steps)]
    ):
        note(each)
    finish(validation, out, "external")


@click.command()
@click.argument("study", type=FILE)
@click.option("--model", required=True, help="The model to recalibrate.")
@click.option("--slope", is_flag=True, help="Fit a new slope as well as a new intercept.")
@click.option("--name", help="A name for the new model.")
@task_options
@prints(also_saves="The study with the new model. It may be STUDY itself.", required=True)
def recalibrate(study: Path, model: str, slope: bool, name: str | None, out: Path, **task: str | None) -> None:
    """Adapt a model to the cohort of STUDY, an external validation, and add it as a new model."""
    check_output(out)
    adapted = api.recalibrate(api.open_study(study), model, slope, name, **task)
    note(f'The new model is "{adapted.fits[-1].name}". {adapted.fits[-1].notes[-1]}')
    finish(adapted, out, "recalibration", models=[adapted.fits[-1].name], **task)


@click.command()
@click.argument("study", type=FILE)
@click.option("--by", metavar="COLUMN", required=True, help="The column that names each row's site.")
@models_option
@task_options
@execution_options
@keep_option
def sites(study: Path, by: str, **options: Any) -> None:
    """Leave out each site in turn, and pool the results."""
    _refit(api.leave_sites_out, study, "sites", by=by, **options)


@click.command()
@click.argument("study", type=FILE)
@click.option("--rebuilds", type=int, default=200, show_default=True, help="Bootstrap samples.")
@click.option("--retune", is_flag=True, help="Tune the settings again in every rebuild, which is far slower.")
@models_option
@task_options
@execution_options
@keep_option
def instability(study: Path, **options: Any) -> None:
    """Rebuild models on bootstrap samples. Save with --out for the optimism table too."""
    _refit(api.rebuild, study, "instability", **options)


@click.command()
@click.argument("study", type=FILE)
@click.option("--model", help="The method to fit on everyone. The reference by default.")
@click.option("--samples", type=int, default=200, show_default=True, help="Bootstrap samples, for a regression.")
@click.option("--imputations", type=int, help="20 by default if over 5% of rows have a gap. 1 fills each gap once.")
@task_options
@execution_options
@prints(also_saves="The study with its final model. It may be STUDY itself.", required=True)
def finalise(study: Path, out: Path, workers: int | None, scheduler: str | None, **options: Any) -> None:
    """Fit a method on everyone, shrink it, and add it as the model `final`. Print the performance to expect."""
    task = {name: options[name] for name in ("outcome", "predictor_set", "cohort")}
    with refitting(out, workers, scheduler) as how:
        finalised = api.finalise(api.open_study(study), **how, **options)
    for each in (finalised.finals[-1].method, *finalised.finals[-1].notes):
        note(each)
    finish(finalised, out, "final", **task)


def _refit(
    check: Callable[..., Study],
    study: Path,
    table: str,
    workers: int | None,
    scheduler: str | None,
    out: Path | None,
    **options: Any,
) -> None:
    with refitting(out, workers, scheduler) as how:
        checked = check(api.open_study(study), **how, **options)
    finish(checked, out, table, **{name: options[name] for name in ("outcome", "predictor_set", "cohort", "models")})


@contextmanager
def refitting(out: Path | None, workers: int | None, scheduler: str | None) -> Iterator[dict[str, Any]]:
    """The arguments that give a long verb its workers and its progress, once `out` is known to be writable."""
    if out:
        check_output(out)
    with api.open_pool(workers, scheduler) as pool:
        yield {"pool": pool, "on_progress": follow}


def finish(study: Study, out: Path | None, table: str, **which: Any) -> None:
    if out:
        api.save_study(study, out)
        note(f"Saved {out}. It holds patient data.")
    show(api.table(study, table, **which))
