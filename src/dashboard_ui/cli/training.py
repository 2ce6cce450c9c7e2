"""Commands that make a study from a cohort."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.files import delete_folder, reason_for
from dashboard_core.phrases import as_typed, counted
from dashboard_ui.cli.design import (
    answer_option,
    answered,
    comparator_options,
    design_from,
    design_options,
    outcome_options,
    people_options,
)
from dashboard_ui.cli.output import prints, show, to_terminal
from dashboard_ui.cli.progress import follow
from dashboard_ui.cli.reading import READING, read, reading_options
from dashboard_ui.cli.shared import FILE, check_output, execution_options, given, note

if TYPE_CHECKING:
    from dashboard_core.api import Study, TrainingJob
    from dashboard_core.outcomes.task import Task

LOST_A_MODEL = 3
Answers = tuple[tuple[str, str], ...]
out_option = click.option("--out", type=FILE, required=True, help="The study file to write. It holds patient data.")


@click.command()
@click.argument("file", type=FILE)
@design_options
@prints()
@reading_options
def check(file: Path, answers: Answers, **design: Any) -> None:
    """Print what the checks find in FILE and a design, and train nothing."""
    reading = {name: design.pop(name) for name in READING}
    spec = design_from(**design) if answers or any(given(design).values()) else None
    cohort = read(file, spec, reading)
    found = api.check(cohort, spec and answered(cohort, spec, answers))
    if not to_terminal():
        show(found)
    elif found.empty:
        click.echo("The checks found nothing.")
    else:
        for each in found.itertuples():
            click.echo(click.wrap_text(f"{each.severity.capitalize()}: {each.message}", 100, subsequent_indent="  "))


@click.command()
@click.argument("file", type=FILE)
@design_options
@reading_options
@execution_options
@out_option
def run(file: Path, answers: Answers, workers: int | None, scheduler: str | None, out: Path, **design: Any) -> None:
    """Train and validate models on FILE. A run that was killed or lost a model resumes from its finished fits."""
    check_output(out, file, design["spec"])
    if workers and scheduler:
        raise InputError("Give --workers or --scheduler, not both.")
    with api.open_pool(workers, scheduler) as pool:
        reading = {name: design.pop(name) for name in READING}
        spec = design_from(**design)
        api.warm_up(pool, [candidate.algorithm for candidate in spec.candidates])
        cohort, partial = read(file, spec, reading), out.with_name(out.name + ".partial")
        spec = answered(cohort, spec, answers)
        study = api.run_study(cohort, spec, pool=pool, resume_folder=partial, on_progress=_Progress())
    _save(study, out)
    try:
        delete_folder(partial)
    except OSError as error:
        note(f"{partial} could not be deleted: {reason_for(error)}. It holds patient data, and is no longer needed.")


@click.command()
@click.argument("file", type=FILE)
@outcome_options
@comparator_options
@people_options
@answer_option
@reading_options
@out_option
def evaluate(file: Path, answers: Answers, out: Path, **design: Any) -> None:
    """Judge risks or scores that FILE already has. The first of --risks is the reference."""
    check_output(out, file)
    if not (design["risks"] or design["points"]):
        raise InputError("Name the columns to judge with --risks, or with --points for a bedside score.")
    reading = {name: design.pop(name) for name in READING}
    spec = design_from(None, **design, algorithms=())
    cohort = read(file, spec, reading)
    _save(api.run_study(cohort, answered(cohort, spec, answers)), out)


class _Progress:
    def __init__(self) -> None:
        self._told: set[object] = set()

    def __call__(self, job: TrainingJob) -> None:
        follow(job)
        study = job.study
        for fit in study.fits:
            if (fit.task, fit.name) not in self._told:
                self._told.add((fit.task, fit.name))
                where = f" ({', '.join(name for _, name in fit.task)})" if len(study.tasks) > 1 else ""
                note(f"[{len(self._told)}/{study.fits_expected}] {fit.name}{where}")


def _save(study: Study, out: Path) -> None:
    """Ends the command with a failing status if any model is missing."""
    if not study.fits:
        raise InputError(f'No model could be trained. "{study.failures[0].name}": {study.failures[0].reason}')
    notes = [each for task in study.tasks for each in (*task.warnings, *task.notes, *_doubts(study, task)) if each]
    notes += [
        f"{step.reason}: {counted(step.excluded, 'row')} left out."
        for task in study.tasks
        for step in task.flow
        if step.excluded
    ]
    notes += [f"{fit.name}: {each}" for fit in study.fits for each in fit.notes]
    notes += [f"{each.name}{':' if each.is_left_out else ' failed.'} {each.reason}" for each in study.failures]
    for each in dict.fromkeys(notes):
        note(each)
    if study.lost and _may_be_fuller(out, study):
        note(f"{out} is left as it was, since this run lost models and that file may hold more.")
        out = out.with_suffix(f".incomplete{out.suffix}")
    api.save_study(study, out)
    note(f"Saved {out}. It holds patient data.")
    if study.lost:
        planned = len(study.fits) + len(study.lost)
        note(f"It has only {len(study.fits):,} of {planned:,} models. Mend the cause, and run the command again.")
        sys.exit(LOST_A_MODEL)


def _may_be_fuller(path: Path, study: Study) -> bool:
    try:
        return path.exists() and len(api.open_study(path).fits) > len(study.fits)
    except InputError:
        return True


def _doubts(study: Study, task: Task) -> Iterator[str]:
    from dashboard_core.evaluation.results import Results
    from dashboard_core.tables.extraordinary import open_doubt
    from dashboard_core.tables.sample_size import sample_size_warning

    yield sample_size_warning(study, task)
    if doubt := open_doubt(Results.of(study, task)):
        answers = " ".join(f"--answer {as_typed(name)} in-time" for name in doubt.columns)
        yield f"{doubt.message} The verdict is withheld. Leave such columns out, or vouch for them with {answers}."
