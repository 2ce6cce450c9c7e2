"""The command that hands models on: export."""

from pathlib import Path
from typing import Any

import click

from dashboard_core import api
from dashboard_core.errors import InputError, one_of
from dashboard_ui.cli.output import prints, show, table_file
from dashboard_ui.cli.shared import FILE, check_output, note, task_options

ONE_MODEL = (".html", ".xlsx", ".sql", ".onnx")
NOMOGRAM = (".pdf", ".svg", ".png")


@click.command()
@click.argument("study", type=FILE)
@prints((".csv",), also_saves="The file to write. Its ending says what it is.", required=True)
@click.option("--model", help="The one model to export. The final model by default.")
@click.option("--title", default="", help="The calculator's heading.")
@click.option("--risk-of", "event", default="", help="The outcome in your own words, with any horizon.")
@click.option("--for", "whom", default="", help="A sentence that says whom the model is for.")
@click.option("--label", nargs=2, multiple=True, metavar="COLUMN WORDS", help="How to ask for a column.")
@click.option("--unit", nargs=2, multiple=True, metavar="COLUMN UNIT", help="The unit that a column is in.")
@click.option("--8-bit", "eight_bit", is_flag=True, help="Keep a network's weights in 8 bits, and print the loss.")
@click.option("--with-patient-data", is_flag=True, help="Include models that hold training rows, and rare levels.")
@task_options
def export(study: Path, out: Path, with_patient_data: bool, **typed: Any) -> None:
    """Hand on the models of STUDY, with no rows of patients.

    NAME.models has every model and its results, for cohortbench at another site. One model can be a calculator (.html),
    a workbook (.xlsx), SQL (.sql), ONNX (.onnx) or a nomogram (.pdf, .svg or .png).
    """
    check_output(out, study)
    if table_file() and not typed["eight_bit"]:
        raise InputError("Only --8-bit prints a table for a .csv file to take.")
    if out.suffix.lower() in (*ONE_MODEL, *NOMOGRAM):
        notes, holds_patient_data = _one_model(study, out, with_patient_data, **typed)
    elif any(typed.values()):
        endings = ", ".join((*ONE_MODEL, *NOMOGRAM))
        raise InputError(f"A model file holds every model as it is. To export one, end --out in one of {endings}.")
    else:
        models = api.save_models(api.open_study(study), out, with_patient_data)
        notes, holds_patient_data = models.notes, models.holds_patient_data
    for each in notes:
        note(each)
    note(f"Saved {out}. It holds {'patient data' if holds_patient_data else 'no rows of patients'}.")


def _one_model(
    path: Path,
    out: Path,
    patient_data: bool,
    model: str | None,
    title: str,
    event: str,
    whom: str,
    label: tuple[tuple[str, str], ...],
    unit: tuple[tuple[str, str], ...],
    eight_bit: bool,
    **task: Any,
) -> tuple[tuple[str, ...], bool]:
    """Its notes, and whether it names levels that very few people had."""
    source, model = api.open_study_or_models(path), model or "final"
    named = api.choose_model(source, model, **task)
    for column, _ in (*label, *unit):
        one_of("column", column, [each.name for each in named.expected or named.model.inputs])
    labels = api.Labels.checked(title=title, event=event, whom=whom, labels=dict(label), units=dict(unit))
    if out.suffix.lower() in NOMOGRAM and not eight_bit:
        made = api.describe(source, model, labels, patient_data, **task)
        api.write_figure(
            api.draw_nomogram(api.nomogram(made)), out, caption=made.title, private=made.named.names_rare_levels
        )
    else:
        made = api.export(source, model, out, labels=labels, eight_bit=eight_bit, patient_data=patient_data, **task)
    if eight_bit and isinstance(source, api.Study):
        show(api.eight_bit_loss(source, model, **task))
    elif eight_bit:
        note("The loss was not measured, since a model file has no held-out people. Export from the study to see it.")
    return (*made.notes, *made.beforehand), made.named.names_rare_levels
