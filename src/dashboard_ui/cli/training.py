"""Commands that make a study from a cohort."""

from __future__ import annotations

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.reading import READING, load_spec, read, reading_options
from dashboard_ui.cli.shared import FILE, Listed, check_output, execution_options, given, note, options

if TYPE_CHECKING:
    from dashboard_core.api import Study, TrainingJob
    from dashboard_core.spec import StudySpec

outcome_options = options(
    click.option("--outcome", metavar="COLUMN", help="The column to predict."),
    click.option("--event", metavar="LEVEL", help="The level that counts as the event."),
    click.option("--below", type=float, help="The event is a measurement below this."),
    click.option("--at-least", type=float, help="The event is a measurement of at least this."),
    click.option("--cuts", type=Listed(click.FLOAT), help="Cut a measurement into grades, the lowest being worst."),
    click.option("--grades", type=Listed(), help="The outcome's levels, from best to worst."),
)
people_options = options(
    click.option("--id", "id_column", metavar="COLUMN", help="Names each row's person, where people have several."),
    click.option("--independent-rows", is_flag=True, help="Every row is a different person, whatever repeats."),
    click.option("--weights", metavar="COLUMN", help="Sampling weights: how many people each row stands for."),
    click.option("--prevalence", type=float, help="For a case-control sample, the population's, such as 0.02."),
)
out_option = click.option("--out", type=FILE, required=True, help="The study file to write. It holds patient data.")


@click.command()
@click.argument("file", type=FILE)
@outcome_options
@click.option("--predictors", type=Listed(), help="Every usable column by default.")
@click.option("--algorithms", type=Listed(), help="The six usual ones by default.")
@click.option("--risks", type=Listed(), help="Columns of existing risks to compare with.")
@click.option("--effort", type=click.Choice(["quick", "standard", "thorough"]), help="How widely to tune.")
@click.option("--validation", type=click.Choice(["auto", "holdout", "cv"]))
@click.option("--split-column", metavar="COLUMN", help='A column of "train" and "test".')
@people_options
@click.option("--seed", type=int)
@click.option("--protocol", help="A paper's models and validation: vitamin_d, preterm or cnn_bilstm.")
@click.option("--spec", type=FILE, help="A whole design as TOML, in place of the options above.")
@reading_options
@execution_options
@out_option
def run(file: Path, spec: Path | None, workers: int | None, scheduler: str | None, out: Path, **design: Any) -> None:
    """Train and validate models on FILE. A run that was killed resumes from its finished fits."""
    check_output(out, file, spec)
    if workers and scheduler:
        raise InputError("Give --workers or --scheduler, not both.")
    with api.open_pool(workers, scheduler) as pool:
        reading = {name: design.pop(name) for name in READING}
        chosen = _design(spec, given(design))
        api.warm_up(pool, [candidate.algorithm for candidate in chosen.candidates])
        partial = out.with_name(out.name + ".partial")
        study = api.run_study(
            read(file, chosen, reading), chosen, pool=pool, resume_folder=partial, on_progress=_Progress()
        )
    _save(study, out)
    shutil.rmtree(partial, ignore_errors=True)


@click.command()
@click.argument("file", type=FILE)
@outcome_options
@click.option("--risks", type=Listed(), required=True, help="Columns of risks. The first is the reference.")
@people_options
@reading_options
@out_option
def evaluate(file: Path, out: Path, **design: Any) -> None:
    """Judge risk columns that FILE already has, with no training."""
    check_output(out, file)
    reading = {name: design.pop(name) for name in READING}
    spec = _design(None, {**given(design), "algorithms": ()})
    _save(api.run_study(read(file, spec, reading), spec), out)


def _design(spec: Path | None, typed: dict[str, Any]) -> StudySpec:
    if spec and typed:
        option = next(iter(typed)).removesuffix("_column").replace("_", "-")
        raise InputError(f"--spec holds the whole design, so --{option} cannot go with it. Change the file instead.")
    if not spec and "outcome" not in typed:
        raise InputError("Name the column to predict with --outcome.")
    if "protocol" in typed and typed.keys() & {"algorithms", "validation"}:
        raise InputError("--protocol sets the algorithms and the validation. Leave out those options, or it.")
    return load_spec(spec) if spec else api.simple_spec(**typed)


class _Progress:
    def __init__(self) -> None:
        self._told: set[object] = set()

    def __call__(self, job: TrainingJob) -> None:
        study = job.study
        for fit in study.fits:
            if (fit.task, fit.name) not in self._told:
                self._told.add((fit.task, fit.name))
                where = f" ({', '.join(name for _, name in fit.task)})" if len(study.tasks) > 1 else ""
                note(f"[{len(self._told)}/{len(study.tasks) * len(study.spec.model_names)}] {fit.name}{where}")


def _save(study: Study, out: Path) -> None:
    if not study.fits:
        raise InputError(f'No model could be trained. "{study.failures[0].name}": {study.failures[0].reason}')
    notes = [each for task in study.tasks for each in (*task.warnings, *task.notes)]
    notes += [
        f"{step.reason}: {step.excluded:,} rows left out."
        for task in study.tasks
        for step in task.flow
        if step.excluded
    ]
    notes += [f"{fit.name}: {each}" for fit in study.fits for each in fit.notes]
    notes += [f"{failure.name} failed. {failure.reason}" for failure in study.failures]
    for each in dict.fromkeys(notes):
        note(each)
    api.save_study(study, out)
    note(f"Saved {out}. It holds patient data.")
