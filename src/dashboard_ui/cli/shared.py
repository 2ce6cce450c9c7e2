"""Options and output that the commands share."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from dashboard_core.errors import InputError
from dashboard_core.files import try_writing

Decorator = Callable[[Callable[..., None]], Callable[..., None]]


class _File(click.Path):
    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        """Windows' shells leave it to us that ~ means the home folder."""
        path = Path(value)
        return super().convert(path.expanduser() if path.parts[:1] == ("~",) else value, param, ctx)


FILE = _File(path_type=Path)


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
    if not os.path.isdir(out.parent) or os.path.isdir(out):  # noqa: PTH112 (Path's raises on a name that cannot be)
        raise InputError(f'"{out}" is not a file in an existing folder. Choose another --out.')
    try_writing(out)
    if any(source and _same_file(out, source) for source in inputs):
        raise InputError(f'"{out}" is also an input or another output, and would be overwritten. Choose another --out.')


def _same_file(one: Path, other: Path) -> bool:
    return one.samefile(other) if one.exists() and other.exists() else one.resolve() == other.resolve()


def note(text: str) -> None:
    click.echo(text, err=True)
