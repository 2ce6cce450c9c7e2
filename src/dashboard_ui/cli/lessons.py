"""The command that writes the guided lessons for a course page."""

from pathlib import Path

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_ui.cli.shared import FILE, check_output, note


@click.command()
@click.option("--out", type=FILE, required=True, help="The .html file to write.")
def lessons(out: Path) -> None:
    """Write the guided lessons as one web page that needs no server or network."""
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError(f'The lessons are a web page, and "{out.name}" would not open as one. End --out in .html.')
    check_output(out)
    write_file(out, api.lessons_page(), private=False)
    note(f"Saved {out}. Open it in a browser, or put it on your course page.")
