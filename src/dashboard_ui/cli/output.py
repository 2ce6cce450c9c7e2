"""Where a command's table goes: to the terminal, down a pipe, or to the file that `--out` names."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically, write_file
from dashboard_core.phrases import listed
from dashboard_ui.cli.shared import FILE, Decorator, check_output, note

if TYPE_CHECKING:
    import pandas as pd

SHEETS = (".csv", ".xlsx")
TABLE_FILE = "cohortbench.table_file"


def prints(endings: tuple[str, ...] = SHEETS, also_saves: str = "", required: bool = False) -> Decorator:
    """Gives a command `--out`, since PowerShell garbles `>`. A file with one of the `endings` takes what is printed.

    Where a command `also_saves` a file, such as a study, a path with any other ending is passed to it as `out`.
    """
    kinds = listed(endings).replace(" and ", " or ")
    words = f"{also_saves} Give it again, as {kinds}, for the table." if also_saves else f"Write it to a {kinds} file."

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_out(out: tuple[Path, ...], **typed: Any) -> None:
            tables = [path for path in out if path.suffix.lower() in endings]
            saved = [path for path in out if path not in tables]
            if saved and not also_saves:
                raise InputError(f'"{saved[0].name}" must end in {kinds}.')
            if len(tables) > 1 or len(saved) > 1:
                raise InputError(f"Too many files are named with --out. {words}")
            if required and not saved:
                raise InputError(f'"{tables[0].name}" would hold only the table. Add another --out. {also_saves}')
            if tables:
                check_output(tables[0], *_paths_among(typed))
                click.get_current_context().meta[TABLE_FILE] = tables[0]
            command(**typed, **({"out": next(iter(saved), None)} if also_saves else {}))

        return click.option("--out", type=FILE, multiple=True, required=required, help=words)(with_out)

    return decorate


def table_file() -> Path | None:
    return click.get_current_context().meta.get(TABLE_FILE)


def to_terminal() -> bool:
    return sys.stdout.isatty() and not table_file()


def show(table: pd.DataFrame, private: bool = False, **layout: Any) -> None:
    """Readable on a terminal; otherwise at full precision. It is `private` if it may give a person's values."""
    if path := table_file():
        api.write_table(table, path, private=private, **{"shown": False, **layout})
        note(f"Saved {path}.")
    elif to_terminal():
        click.echo(table.dropna(axis=1, how="all").to_string(index=False, na_rep="", float_format="{:.4g}".format))
    else:
        from dashboard_core.wording.export import to_csv

        click.echo(to_csv(table).encode(), nl=False)


def show_text(text: str, private: bool) -> None:
    if path := table_file():
        write_file(path, text.encode(), private)
        note(f"Saved {path}.")
    else:
        click.echo(text.encode(), nl=False)


@contextmanager
def showing_people() -> Iterator[Callable[[pd.DataFrame, bool], object]]:
    """Takes each part of a list of people, and whether it is the first. As CSV, the list need not fit in memory."""
    path = table_file()
    if path and path.suffix.lower() == ".csv":
        with write_atomically(path) as file:
            yield lambda part, is_first: file.write(api.csv_lines(part, is_first))
        note(f"Saved {path}.")
    elif path:
        import pandas as pd

        parts: list[pd.DataFrame] = []
        yield lambda part, _: parts.append(part)
        show(pd.concat(parts), private=True)
    elif to_terminal():
        yield lambda part, _: show(part)
    else:
        yield lambda part, is_first: click.echo(api.csv_lines(part, is_first), nl=False)


def _paths_among(typed: dict[str, Any]) -> list[Path]:
    values = [each for value in typed.values() for each in (value if isinstance(value, tuple) else [value])]
    return [each for each in values if isinstance(each, Path)]
