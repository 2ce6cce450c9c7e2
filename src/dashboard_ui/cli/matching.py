"""The options that match a second file to a study, for every command that takes one."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.reading import READING, reading_options
from dashboard_ui.cli.shared import FILE, Listed, check_output, given, note, options

if TYPE_CHECKING:
    from dashboard_core.api import Matching, SecondFile

NUMBERS = Listed(click.FLOAT)


def _repeatable(name: str, metavar: str, help: str, *types: click.ParamType | type) -> Any:
    return click.option(name, type=types or str, multiple=True, metavar=metavar, help=help)


matching_options = options(
    _repeatable("--match", "COLUMN NAME", "The name in FILE of one of the study's columns.", str, str),
    _repeatable("--map", "COLUMN FROM TO", "A level or code in FILE is the study's TO, or missing.", str, str, str),
    _repeatable("--convert", "COLUMN FACTOR[,OFFSET]", "Multiply into the study's units, then add.", str, NUMBERS),
    _repeatable("--bands", "COLUMN CUT,CUT", "Cut a measurement into the study's levels.", str, NUMBERS),
    _repeatable("--derive", "COLUMN FORMULA", "Make one of the study's columns from those of FILE.", str, str),
    _repeatable("--accept", "COLUMN", "Whatever else is unusual in the column is right as it is."),
    click.option("--matching", metavar="FILE|saved|none", help="A saved matching: a file, the study's own, or none."),
    click.option("--save-matching", type=FILE, help="Save the matching, for the next file, as NAME.toml."),
    reading_options,
)
repeats_option = click.option(
    "--repeats", type=click.Choice(["drop", "keep"]), help="What becomes of rows that repeat an earlier one."
)


def matched_file(open_it: Callable[..., SecondFile], typed: dict[str, Any], *inputs: Path) -> SecondFile:
    """Takes its options out of `typed`. The matching is saved at once, so that answers can be built up over runs."""
    if path := typed.pop("save_matching"):
        check_output(path, *inputs)
    file = open_it(matching=typed.pop("matching"), answers=_answers(typed))
    if path:
        api.save_matching(file.to_save, path)
        note(f"Saved the matching as {path}.")
    return file


def _answers(typed: dict[str, Any]) -> Matching:
    from dashboard_core.spec import Matching

    steps = [{"name": name, "formula": formula} for name, formula in typed.pop("derive")]
    for name, numbers in typed.pop("convert"):
        if len(numbers) not in (1, 2):
            raise InputError(f'--convert needs a factor for "{name}", and may add an offset, as in 1.8,32.')
        steps.append({"name": name, **dict(zip(("factor", "offset"), numbers, strict=False))})
    steps += [{"name": name, "cuts": cuts} for name, cuts in typed.pop("bands")]
    whole = given({name: typed.pop(name, None) for name in ("repeats", "keep_overlap")})
    answers = Matching.checked(reading=given({name: typed.pop(name) for name in READING}), prepare=steps, **whole)
    for change in (
        Matching.of_headers(dict(typed.pop("match"))),
        *(Matching.of_column(name, levels={old: new}) for name, old, new in typed.pop("map")),
        *(Matching.of_column(name, accepted=True) for name in typed.pop("accept")),
    ):
        answers = answers.plus(change)
    return answers
