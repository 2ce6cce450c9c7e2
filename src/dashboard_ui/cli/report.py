"""The command that writes a study's report."""

from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.shared import FILE, Listed, check_output, given, note, options, task_options

studies = options(click.argument("study", type=FILE), click.argument("validations", type=FILE, nargs=-1))
conventions = options(
    click.option("--auc-interval", help="delong or hanley_mcneil. The default is the study's own."),
    click.option("--slope-method", help="free_intercept or frozen_intercept. The default is the study's own."),
)


@click.command()
@studies
@click.option(
    "--out",
    type=FILE,
    required=True,
    multiple=True,
    help="A .html, .docx or .xlsx file, or a .zip of the figures. Repeat it to write several at once.",
)
@task_options
@click.option("--subgroups", type=Listed(), help="Columns whose groups are judged one by one.")
@click.option(
    "--bands",
    type=(str, Listed(click.FLOAT)),
    multiple=True,
    metavar="COLUMN CUTS",
    help="Subgroups of a number, cut where you say: --bands age 65,80. Repeat it for other columns.",
)
@click.option("--thresholds", type=Listed(click.FLOAT), help="Risks at which people are flagged, such as 0.1,0.2.")
@conventions
def report(
    study: Path, validations: tuple[Path, ...], out: tuple[Path, ...], bands: tuple[Any, ...], **choices: Any
) -> None:
    """Write the methods, tables and figures of STUDY, and of any external VALIDATIONS of it, as one report.

    It holds no rows of patients.
    """
    for path in out:
        api.format_of(path)
        check_output(path, study, *validations)
    others = [api.open_study(path) for path in validations]
    for text in api.write_report(api.open_study(study), *out, validations=others, bands=dict(bands), **given(choices)):
        note(text)
    for path in out:
        note(f"Saved {path}.")


@click.command()
@studies
@click.option("--out", type=FILE, required=True, help="The folder for the script and its two CSV files.")
@task_options
@conventions
def reproduce(study: Path, validations: tuple[Path, ...], out: Path, **choices: Any) -> None:
    """Write an R script that recomputes the headline statistics of STUDY, and of any external VALIDATIONS of it."""
    if not out.parent.is_dir() or out.is_file():
        raise InputError(f'"{out}" is not a folder, or a new one in an existing folder. Choose another --out.')
    others = [api.open_study(path) for path in validations]
    api.write_reproduction(api.open_study(study), out, validations=others, **given(choices))
    note(f"In {out}, run: Rscript reproduce.R. The file held_out_risks.csv has each patient's outcome and risk.")
