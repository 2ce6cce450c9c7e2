"""Options and output that the commands share."""

from __future__ import annotations

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core.errors import InputError
from dashboard_core.files import try_writing

if TYPE_CHECKING:
    import pandas as pd

Decorator = Callable[[Callable[..., None]], Callable[..., None]]
FILE = click.Path(path_type=Path)


class Listed(click.ParamType):
    """Values with commas between them. A name that holds a comma goes in double quotes."""

    name = "A,B"

    def __init__(self, each: click.ParamType = click.STRING) -> None:
        self.each = each

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> tuple[Any, ...]:
        import csv

        parts = next(csv.reader([value], skipinitialspace=True), []) if isinstance(value, str) else value
        return tuple(self.each.convert(part.strip(), param, ctx) for part in parts if part.strip())


def options(*each: Decorator) -> Decorator:
    def apply(command: Callable[..., None]) -> Callable[..., None]:
        for option in reversed(each):
            command = option(command)
        return command

    return apply


task_options = options(
    click.option("--outcome", help="Which outcome, where the study has several."),
    click.option("--predictor-set", help="Which predictor set, where the study has several."),
    click.option("--cohort", help="Which cohort, where the study has several."),
)
execution_options = options(
    click.option("--workers", type=int, help="Worker processes. By default, as many as cores and memory allow."),
    click.option("--scheduler", metavar="ADDRESS", help="A Dask scheduler to use instead."),
)


def given(values: dict[str, Any]) -> dict[str, Any]:
    """The options that the user typed."""
    return {name: value for name, value in values.items() if value is not None and value is not False}


def check_output(out: Path, *inputs: Path | None) -> None:
    """Find out before the work, not after it, that the result cannot be kept."""
    if not out.parent.is_dir() or out.is_dir():
        raise InputError(f'"{out}" is not a file in an existing folder. Choose another --out.')
    if any(source and out.exists() and source.exists() and out.samefile(source) for source in inputs):
        raise InputError(f'"{out}" is also an input, and would be overwritten. Choose another --out.')
    try_writing(out)


def note(text: str) -> None:
    click.echo(text, err=True)


def show(table: pd.DataFrame) -> None:
    """Readable on a terminal; otherwise CSV at full precision."""
    if sys.stdout.isatty():
        click.echo(table.dropna(axis=1, how="all").to_string(index=False, na_rep="", float_format="{:.4g}".format))
    else:
        from dashboard_core.wording.export import to_csv

        click.echo(to_csv(table).encode(), nl=False)
