"""A model as a file that needs no cohortbench. `description` has it as expressions, and each format prints those."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from dashboard_core.errors import InputError
from dashboard_core.files import write_file
from dashboard_core.scoring.choosing import Models
from dashboard_core.scoring.labels import Labels
from dashboard_core.sharing.exports.calculator import to_calculator
from dashboard_core.sharing.exports.description import Description, describe
from dashboard_core.sharing.exports.eight_bit import require_network
from dashboard_core.sharing.exports.onnx_graph import require_onnx_form, to_onnx
from dashboard_core.sharing.exports.sql import to_sql
from dashboard_core.sharing.exports.workbook import to_workbook


class Format(NamedTuple):
    """`require` refuses, by name, a model that it cannot hold."""

    require: Callable[[Description], None]
    write: Callable[[Description], bytes]


def _require_formulas(what: str, description: Description) -> None:
    description.require_equation(what)
    description.require_simple_filling(what)


def _require_sql_form(description: Description) -> None:
    _require_formulas("SQL", description)
    description.require_own_columns("SQL")


FORMATS = {
    ".html": Format(partial(_require_formulas, "a calculator"), to_calculator),
    ".xlsx": Format(partial(_require_formulas, "a workbook"), to_workbook),
    ".sql": Format(_require_sql_form, to_sql),
    ".onnx": Format(require_onnx_form, to_onnx),
}


def check_export(description: Description, ending: str) -> None:
    if ending not in FORMATS:
        raise InputError(f"One model is exported to a file whose name ends in one of {', '.join(FORMATS)}.")
    FORMATS[ending].require(description)


def export_bytes(description: Description, ending: str, eight_bit: bool = False) -> bytes:
    if eight_bit and ending != ".onnx":
        raise InputError("Only an .onnx file has an 8-bit form.")
    check_export(description, ending)
    if eight_bit:
        require_network(description.model, description.named.name)
        return to_onnx(description, eight_bit)
    return FORMATS[ending].write(description)


def export(
    models: Models,
    model: str,
    path: str | Path,
    *,
    labels: Labels | None = None,
    eight_bit: bool = False,
    patient_data: bool = False,
    **task: str | None,
) -> Description:
    """Writes a model of a study or a model file as a calculator (.html), a workbook (.xlsx), SQL or ONNX.

    With `patient_data`, rare levels keep their names.
    """
    description = describe(models, model, labels, patient_data, **task)
    content = export_bytes(description, Path(path).suffix.lower(), eight_bit)
    write_file(path, content, private=description.named.names_rare_levels)
    return description
