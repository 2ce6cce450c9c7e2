"""The `.study` file."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import pandas as pd
from pydantic import JsonValue

from dashboard_core.data.cohort import Cohort, Column
from dashboard_core.data.prepare import prepared
from dashboard_core.errors import InputError
from dashboard_core.files import write_atomically
from dashboard_core.outcomes.task import Task
from dashboard_core.spec import Step, StudySpec
from dashboard_core.study.archive import read_archive, write_archive
from dashboard_core.study.final import Final
from dashboard_core.study.migrations import from_format_1
from dashboard_core.study.record import Record
from dashboard_core.study.robustness import Provenance
from dashboard_core.study.study import Failure, Fit, Study

NOTICE = "This file holds patient data: every row of the cohort. Keep it as safe as the cohort itself."
TABLE = ".parquet"


@dataclass(frozen=True, eq=False)
class _Saved:
    """A study without its cohort's table, which is attached as Parquet, as it was before `cohort_steps`."""

    cohort_name: str
    columns: tuple[Column, ...]
    cohort_notes: tuple[str, ...]
    spec: StudySpec
    tasks: tuple[Task, ...]
    fits: tuple[Fit, ...]
    failures: tuple[Failure, ...]
    versions: dict[str, str]
    provenance: Provenance | None = None
    cohort_steps: tuple[Step, ...] = ()
    record: Record = field(default_factory=Record)
    choices: dict[str, JsonValue] = field(default_factory=dict)
    finals: tuple[Final, ...] = ()


def save_study(study: Study, path: str | Path) -> None:
    with write_atomically(path) as file:
        _write(study, file)


def study_bytes(study: Study, compress: bool = True) -> bytes:
    buffer = io.BytesIO()
    _write(study, buffer, compress)
    return buffer.getvalue()


def open_study(source: str | Path | bytes) -> Study:
    saved, attachments, version = read_archive(source, "study", _Saved)
    try:
        frame = pd.read_parquet(io.BytesIO(attachments[TABLE]))
    except (KeyError, ValueError, OSError) as error:
        raise InputError("The study file is damaged: its cohort cannot be read. Use another copy of it.") from error
    # Parquet does not record that a column with no values was a category.
    frame = frame.astype({column.name: "category" for column in saved.columns if column.kind == "category"})
    cohort = Cohort(frame, saved.columns, saved.cohort_name, saved.spec.reading, saved.cohort_notes)
    cohort = prepared(cohort, saved.cohort_steps)
    study = Study(
        cohort,
        saved.spec,
        saved.tasks,
        saved.fits,
        saved.failures,
        saved.versions,
        saved.provenance,
        saved.record,
        saved.choices,
        saved.finals,
    )
    return from_format_1(study) if version == 1 else study


def _write(study: Study, file: IO[bytes], compress: bool = True) -> None:
    cohort = study.cohort.as_read
    saved = _Saved(
        cohort.name,
        cohort.columns,
        cohort.notes,
        study.spec,
        study.tasks,
        study.fits,
        study.failures,
        study.versions,
        study.provenance,
        study.cohort.steps,
        study.record,
        study.choices,
        study.finals,
    )
    write_archive(file, "study", saved, {TABLE: cohort.frame.to_parquet(index=False)}, NOTICE, compress)
