"""Reading a cohort at the prompt, and the `inspect` command."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.output import prints, show
from dashboard_ui.cli.shared import FILE, given, note, options

if TYPE_CHECKING:
    from dashboard_core.data.cohort import Cohort
    from dashboard_core.spec import Reading, StudySpec

_options = options(
    click.option("--sheet", help="The workbook's sheet, or the R file's table, to read."),
    click.option("--header-row", type=int, help="The row that holds the column names, counted from 1."),
    click.option("--footer-rows", type=int, help="How many last rows are not people. 0 keeps totals and notes too."),
    click.option("--hidden-rows", type=click.Choice(["keep", "drop"]), help="What to do with a sheet's hidden rows."),
    click.option("--percent", type=click.Choice(["number", "fraction"]), help="Whether 45% is 45 or 0.45."),
    click.option("--missing", metavar="A,B", help="More codes that mean missing, such as -99."),
)
READING = ("sheet", "header_row", "footer_rows", "hidden_rows", "percent", "missing")


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """The options in `READING`, for a command with a `file`. Only the file can tell whether -99,0 is one code."""

    @wraps(command)
    def with_codes(**typed: Any) -> None:
        if (codes := typed["missing"]) is not None:
            spec = load_spec(typed["spec"]) if typed.get("spec") else None
            layout = {name: typed[name] for name in ("sheet", "header_row")}
            typed["missing"] = api.missing_codes(codes, typed["file"], _reading(spec, layout))
        command(**typed)

    return _options(with_codes)


@click.command()
@click.argument("file", type=FILE)
@click.option("--spec", type=FILE, help="Read the file with this design's corrections and preparation.")
@prints()
@reading_options
def inspect(file: Path, spec: Path | None, **reading: Any) -> None:
    """Show how each column of FILE was read."""
    design = load_spec(spec) if spec else None
    cohort = api.prepared(read(file, design, reading), design.prepare if design else ())
    show(api.profile(cohort), private=True)
    for finding in api.findings_of(cohort):
        codes = [code for choice in finding.choices if choice.step for code in choice.step.missing]
        note(f'{finding.message} If so, --missing "{", ".join(codes)}" makes it missing in every column.')


def load_spec(path: Path) -> StudySpec:
    from dashboard_core.spec import MAX_SPEC_BYTES, StudySpec

    try:
        with path.open("rb") as file:
            return StudySpec.from_toml(file.read(MAX_SPEC_BYTES + 1))
    except OSError as error:
        raise InputError(f'"{path}" could not be opened: {error.strerror}.') from error


def _reading(spec: StudySpec | None, typed: dict[str, Any]) -> Reading:
    return (spec.reading if spec else api.Reading()).changed(**given(typed))


def read(file: Path, spec: StudySpec | None, typed: dict[str, Any]) -> Cohort:
    cohort = api.read_cohort(file, _reading(spec, typed))
    for each in cohort.notes:
        note(each)
    return cohort
