"""Commands that put a model to use: score, invite and equation."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dashboard_core import api
from dashboard_core.files import write_atomically
from dashboard_ui.cli.matching import matched_file, matching_options, repeats_option
from dashboard_ui.cli.shared import FILE, Listed, check_output, note, options, show, task_options

if TYPE_CHECKING:
    import pandas as pd

model_option = click.option("--model", default="final", help="The model's name, such as logistic. By default, final.")
voter_options = options(
    click.option("--voters", type=Listed(), help="The models of the consensus. All of them by default."),
    click.option("--at-least", type=int, help="How many voters must flag a person. All of them by default."),
    click.option("--class", "class_name", help="Which class the trial is looking for, where there are several."),
)
keep_option = click.option("--keep", type=Listed(), help="Columns to carry through as they are, such as identifiers.")
out_option = click.option("--out", type=FILE, help="Write the CSV to this file, which appears only once it is whole.")
Pairs = tuple[tuple[str, str], ...]


@click.command("case-mix")
@click.argument("models", type=FILE, metavar="STUDY")
@click.argument("file", type=FILE)
@model_option
@task_options
@matching_options
def case_mix(models: Path, file: Path, model: str, **typed: Any) -> None:
    """Print how the people of FILE differ from those who trained a model. STUDY is a .study or a .models file."""
    typed["matching"] = typed["matching"] or "none"
    named = api.choose_model(models, model, **_task(typed))
    matched = matched_file(partial(api.file_to_score, [named], file), typed, models, file)
    show(api.case_mix_of(named, matched))


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@model_option
@click.option("--value", nargs=2, multiple=True, metavar="PREDICTOR VALUE", help="One answer. The rest are not known.")
@click.option("--class", "class_name", help="Which class, where there are several. The last by default.")
@click.option("--over-time", is_flag=True, help="Print the risk at times up to the horizon, if the model has it.")
@task_options
def person(models: Path, model: str, value: Pairs, **task: Any) -> None:
    """Print one person's risk, and what drives it. STUDY is a .study or a .models file."""
    show(api.score_person(models, model, dict(value), **task))


def _task(typed: dict[str, Any]) -> dict[str, Any]:
    return {name: typed.pop(name) for name in ("outcome", "predictor_set", "cohort")}


@contextmanager
def _output(out: Path | None) -> Iterator[Callable[[pd.DataFrame, bool], object]]:
    """Takes a table, or each part of one, and whether it is the first."""
    if out:
        with write_atomically(out) as file:
            yield lambda table, is_first: file.write(api.csv_lines(table, is_first))
        note(f"Saved {out}.")
    elif sys.stdout.isatty():
        yield lambda table, _: show(table)
    else:
        yield lambda table, is_first: click.echo(api.csv_lines(table, is_first), nl=False)


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@click.argument("file", type=FILE)
@model_option
@task_options
@keep_option
@matching_options
@out_option
def score(models: Path, file: Path, model: str, keep: tuple[str, ...] | None, out: Path | None, **typed: Any) -> None:
    """Print a risk for each line of FILE, in its order. STUDY is a .study or a .models file."""
    if out:
        check_output(out, models, file)
    named, notes, flaws = api.choose_model(models, model, **_task(typed)), Counter[str](), []
    matched = matched_file(partial(api.file_to_score, [named], file), typed, models, file)
    if named.time_unit is not None:
        note(f'Each risk is that of "{named.model.classes[1]}".')
    if named.population:
        note(f"This model applies where: {'; '.join(named.population)}. Every line is scored, so check that yours do.")
    with _output(out) as write:
        for part in api.score_batches([named], matched, keep or ()):
            write(part.risks(), not notes)
            notes.update(part.notes.value_counts().to_dict())
            flaws.append(part.flaws)
    if warning := api.column_warning(named.model.inputs, sum(flaws[1:], flaws[0]), notes.total()):
        note(warning)
    if noted := notes.total() - notes.pop("", 0):
        note(f"Lines with a note: {noted:,}. The commonest: {notes.most_common(1)[0][0]}")


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@click.argument("file", type=FILE)
@click.option("--model", required=True, help="The model's name, or consensus.")
@voter_options
@click.option("--threshold", type=float, help="Invite at this risk or more, such as 0.2. A saved plan's by default.")
@task_options
@keep_option
@matching_options
@repeats_option
@out_option
def invite(
    models: Path, file: Path, model: str, voters: tuple[str, ...] | None, out: Path | None, **typed: Any
) -> None:
    """Print the people of FILE to invite, highest risk first. STUDY is a .study or a .models file."""
    if out:
        check_output(out, models, file)
    chosen = api.choose_voters(models, model, voters or (), **_task(typed))
    matched = matched_file(partial(api.file_to_score, chosen, file), typed, models, file)
    listed, notes = api.invitation_list(chosen, matched, **typed)
    for each in notes:
        note(each)
    with _output(out) as write:
        write(listed, True)


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@model_option
@task_options
def equation(models: Path, model: str, **task: str | None) -> None:
    """Print a regression model as an equation in its predictors' own units. STUDY is a .study or a .models file."""
    click.echo(api.equation(models, model, **task).encode(), nl=False)
