"""Commands that put a model to use: score, invite and equation."""

from __future__ import annotations

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_ui.cli.matching import matched_file, matching_options, repeats_option
from dashboard_ui.cli.output import prints, show, show_text, showing_people
from dashboard_ui.cli.shared import FILE, Listed, note, options, task_options

model_option = click.option("--model", default="final", help="The model's name, such as logistic. By default, final.")
voter_options = options(
    click.option("--voters", type=Listed(), help="The models of the consensus. All of them by default."),
    click.option("--at-least", type=int, help="How many voters must flag a person. All of them by default."),
    click.option("--class", "class_name", help="Which class the trial is looking for, where there are several."),
)
keep_option = click.option("--keep", type=Listed(), help="Columns to carry through as they are, such as identifiers.")
Pairs = tuple[tuple[str, str], ...]


@click.command("case-mix")
@click.argument("models", type=FILE, metavar="STUDY")
@click.argument("file", type=FILE)
@model_option
@task_options
@prints()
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
@prints()
def person(models: Path, model: str, value: Pairs, **task: Any) -> None:
    """Print one person's risk, and what drives it. STUDY is a .study or a .models file."""
    show(api.score_person(models, model, dict(value), **task), private=True)


def _task(typed: dict[str, Any]) -> dict[str, Any]:
    return {name: typed.pop(name) for name in ("outcome", "predictor_set", "cohort")}


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@click.argument("file", type=FILE)
@model_option
@task_options
@keep_option
@prints()
@matching_options
def score(models: Path, file: Path, model: str, keep: tuple[str, ...] | None, **typed: Any) -> None:
    """Print a risk for each line of FILE, in its order. STUDY is a .study or a .models file."""
    named, notes, flaws = api.choose_model(models, model, **_task(typed)), Counter[str](), []
    matched = matched_file(partial(api.file_to_score, [named], file), typed, models, file)
    if named.time_unit is not None:
        note(f'Each risk is that of "{named.model.classes[1]}".')
    if named.population:
        note(f"This model applies where: {'; '.join(named.population)}. Every line is scored, so check that yours do.")
    with showing_people() as write:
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
@prints()
@matching_options
@repeats_option
def invite(models: Path, file: Path, model: str, voters: tuple[str, ...] | None, **typed: Any) -> None:
    """Print the people of FILE to invite, highest risk first. STUDY is a .study or a .models file."""
    chosen = api.choose_voters(models, model, voters or (), **_task(typed))
    matched = matched_file(partial(api.file_to_score, chosen, file), typed, models, file)
    listed, notes = api.invitation_list(chosen, matched, **typed)
    for each in notes:
        note(each)
    with showing_people() as write:
        write(listed, True)


@click.command()
@click.argument("models", type=FILE, metavar="STUDY")
@model_option
@task_options
@prints((".txt",))
def equation(models: Path, model: str, **task: str | None) -> None:
    """Print a regression model as an equation in its predictors' own units. STUDY is a .study or a .models file."""
    from dashboard_core.sharing.equation import NAMES_RARE_LEVELS

    text = api.equation(models, model, **task)
    show_text(text, private=NAMES_RARE_LEVELS in text)
