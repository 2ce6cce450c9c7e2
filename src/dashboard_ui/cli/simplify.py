"""Commands for a simpler model: fewer predictors, and a points score."""

from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_ui.cli.evidence import finish, keep_option, refitting
from dashboard_ui.cli.shared import FILE, Listed, check_output, execution_options, note, options, task_options

name_option = click.option("--name", help="A name for the new model.")
closing_options = options(task_options, execution_options, keep_option)


@click.command()
@click.argument("study", type=FILE)
@click.option("--model", help="The reference model by default.")
@click.option("--keep", type=int, help="In place of the curve, add a model with only this many predictors.")
@name_option
@closing_options
def fewer(
    study: Path,
    model: str | None,
    keep: int | None,
    name: str | None,
    workers: int | None,
    scheduler: str | None,
    out: Path | None,
    **task: Any,
) -> None:
    """Held-out performance against the number of predictors. Save with --out for predictor_stability too."""
    with refitting(out, workers, scheduler) as how:
        opened = api.open_study(study)
        if keep is None:
            finish(api.try_fewer(opened, model, **how, **task), out, "fewer_predictors", models=model, **task)
            return
        larger = api.keep_best(opened, keep, model, name, **how, **task)
    new = larger.fits[-1]
    note(f'The new model is "{new.name}". It reads {", ".join(each.name for each in new.model.inputs)}.')
    finish(larger, out, "comparison", models=new.name, reference=model, **task)


@click.command()
@click.argument("study", type=FILE)
@click.option("--keep", type=int, help="How many predictors. Five by default.")
@click.option("--most-points", type=int, default=10, show_default=True, help="Points for the strongest predictor.")
@click.option(
    "--bands",
    type=(str, Listed(click.FLOAT)),
    multiple=True,
    metavar="COLUMN CUTS",
    help="Cut a number where you say: --bands age 65,80. Repeat it for other columns.",
)
@name_option
@click.option("--sheet", type=FILE, help="Write the score for printing, as .docx or .html.")
@closing_options
def points(
    study: Path,
    keep: int | None,
    most_points: int,
    bands: tuple[Any, ...],
    name: str | None,
    sheet: Path | None,
    workers: int | None,
    scheduler: str | None,
    out: Path | None,
    **task: Any,
) -> None:
    """Add a points score to STUDY, and print its points. The tables points_risk and points_loss have the rest."""
    with refitting(out, workers, scheduler) as how:
        if sheet:
            check_output(sheet, study, out)
        larger = api.add_points_score(api.open_study(study), keep, most_points, dict(bands), name, **how, **task)
    made = larger.fits[-1].name
    note(f'The new model is "{made}".')
    finish(larger, out, "points", models=made, **task)
    if sheet:
        api.write_points_sheet(larger, made, sheet, **task)
        note(f"Saved {sheet}.")
