"""The command that writes a study's report."""

from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_ui.cli.shared import FILE, Listed, check_output, given, note, task_options


@click.command()
@click.argument("study", type=FILE)
@click.option(
    "--out",
    type=FILE,
    required=True,
    multiple=True,
    help="A .html, .docx or .xlsx file, or a .zip of the figures. Repeat it to write several at once.",
)
@task_options
@click.option("--subgroups", type=Listed(), help="Columns whose groups are judged one by one.")
@click.option("--thresholds", type=Listed(click.FLOAT), help="Risks at which people are flagged, such as 0.1,0.2.")
def report(study: Path, out: tuple[Path, ...], **options: Any) -> None:
    """Write the methods, tables and figures of STUDY as a report that holds no rows of patients."""
    for path in out:
        api.format_of(path)
        check_output(path, study)
    for text in api.write_report(api.open_study(study), *out, **given(options)):
        note(text)
