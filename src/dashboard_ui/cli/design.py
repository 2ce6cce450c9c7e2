"""A design typed at the prompt."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError
from dashboard_ui.cli.reading import load_spec
from dashboard_ui.cli.shared import FILE, Listed, given, options

if TYPE_CHECKING:
    from dashboard_core.data.cohort import Cohort
    from dashboard_core.spec import StudySpec

FOLLOW_UP = ("time", "horizon", "competing", "censored", "start", "time_unit")
outcome_options = options(
    click.option("--outcome", metavar="COLUMN", help="The column to predict."),
    click.option("--event", metavar="LEVEL", help="The level that counts as the event."),
    click.option("--below", type=float, help="The event is a measurement below this."),
    click.option("--at-least", type=float, help="The event is a measurement of at least this."),
    click.option("--cuts", type=Listed(click.FLOAT), help="Cut a measurement into grades, the lowest being worst."),
    click.option("--grades", type=Listed(), help="The outcome's levels, from best to worst."),
    click.option("--time", metavar="COLUMN", help="How long each was followed. --outcome is then the status."),
    click.option("--horizon", type=Listed(click.FLOAT), help="Predict the risk by this time, or by each of several."),
    click.option("--competing", type=Listed(), help="Levels of the status after which the event cannot happen."),
    click.option("--censored", type=Listed(), help="Levels that mean only that follow-up ended, if there are several."),
    click.option("--start", metavar="COLUMN", help="The date on which follow-up starts, where --time is a date."),
    click.option("--time-unit", type=click.Choice(["hours", "days", "weeks", "months", "years"])),
)
people_options = options(
    click.option("--id", "id_column", metavar="COLUMN", help="Names each row's person, where people have several."),
    click.option("--independent-rows", is_flag=True, help="Every row is a different person, whatever repeats."),
    click.option("--weights", metavar="COLUMN", help="Sampling weights: how many people each row stands for."),
    click.option("--prevalence", type=float, help="For a case-control sample, the population's, such as 0.02."),
)
comparator_options = options(
    click.option("--risks", type=Listed(), help="Columns of existing risks."),
    click.option(
        "--points", type=Listed(), help="Columns of a bedside score, to turn into risks in the training rows."
    ),
    click.option(
        "--formula", "formulas", nargs=2, multiple=True, metavar="NAME FORMULA", help="Make a column from others."
    ),
)
answer_option = click.option(
    "--answer", "answers", nargs=2, multiple=True, metavar="COLUMN CHOICE", help="Answer a check's question."
)
design_options = options(
    outcome_options,
    click.option("--predictors", type=Listed(), help="Every usable column by default."),
    click.option("--algorithms", type=Listed(), help="The six usual ones by default."),
    comparator_options,
    click.option("--effort", type=click.Choice(["quick", "standard", "thorough"]), help="How widely to tune."),
    click.option("--validation", type=click.Choice(["auto", "holdout", "cv", "bootstrap"])),
    click.option("--split-column", metavar="COLUMN", help='A column of "train" and "test".'),
    click.option(
        "--test-if",
        nargs=3,
        multiple=True,
        metavar="COLUMN IS VALUE",
        help="Test on the rows that meet this, and train on the rest: year '>=' 2015, or site in A,B.",
    ),
    people_options,
    click.option("--seed", type=int),
    click.option("--protocol", help="A paper's models and validation: vitamin_d, preterm or cnn_bilstm."),
    click.option("--spec", type=FILE, help="A whole design as TOML, in place of the options above."),
    answer_option,
)


def design_from(spec: Path | None, **design: Any) -> StudySpec:
    typed = {name: value for name, value in given(design).items() if value != () or name == "algorithms"}
    if "test_if" in typed:
        typed["test_if"] = [
            (column, operator, Listed().convert(value, None, None) if operator.endswith("in") else value)
            for column, operator, value in typed["test_if"]
        ]
    if spec and typed:
        option = next(iter(typed)).replace("id_column", "id").replace("formulas", "formula").replace("_", "-")
        raise InputError(f"--spec holds the whole design, so --{option} cannot go with it. Change the file instead.")
    if not spec and "outcome" not in typed:
        raise InputError("Name the column to predict with --outcome.")
    if not typed.keys().isdisjoint(FOLLOW_UP) and not typed.keys() >= {"time", "horizon"}:
        raise InputError("Time to an event needs both --time COLUMN and --horizon X, in the units of that column.")
    if "protocol" in typed and typed.keys() & {"algorithms", "validation"}:
        raise InputError("--protocol sets the algorithms and the validation. Leave out those options, or it.")
    return load_spec(spec) if spec else api.simple_spec(**typed)


def answered(cohort: Cohort, spec: StudySpec, answers: Sequence[tuple[str, str]]) -> StudySpec:
    for column, choice in answers:
        spec = api.answer(cohort, spec, column, choice)
    return spec
