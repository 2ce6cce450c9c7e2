"""Reading a cohort at the prompt, and the `inspect` command."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.shared import FILE, Listed, given, note, options, show

if TYPE_CHECKING:
    from dashboard_core.data.cohort import Cohort
    from dashboard_core.spec import StudySpec

reading_options = options(
    click.option("--sheet", help="The workbook's sheet to read."),
    click.option("--header-row", type=int, help="The row that holds the column names, counted from 1."),
    click.option("--missing", type=Listed(), help="More codes that mean missing, such as -99."),
)
READING = ("sheet", "header_row", "missing")


@click.command()
@click.argument("file", type=FILE)
@click.option("--spec", type=FILE, help="Read the file with this design's corrections.")
@reading_options
def inspect(file: Path, spec: Path | None, **reading: Any) -> None:
    """Show how each column of FILE was read."""
    show(api.profile(read(file, load_spec(spec) if spec else None, reading)))


def load_spec(path: Path) -> StudySpec:
    from dashboard_core.spec import MAX_SPEC_BYTES, StudySpec

    try:
        with path.open("rb") as file:
            return StudySpec.from_toml(file.read(MAX_SPEC_BYTES + 1))
    except OSError as error:
        raise InputError(f'"{path}" could not be opened: {error.strerror}.') from error


def read(file: Path, spec: StudySpec | None, typed: dict[str, Any]) -> Cohort:
    from dashboard_core.spec import Reading

    cohort = api.read_cohort(file, (spec.reading if spec else Reading()).changed(**given(typed)))
    for each in cohort.notes:
        note(each)
    return cohort
