"""Takes steps: on a whole cohort, and again on new rows."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from dashboard_core.data.cohort import Cohort, Column
from dashboard_core.data.filters import holds_text
from dashboard_core.data.prepare.columns import column_of
from dashboard_core.data.prepare.dropping import dropped_by
from dashboard_core.data.prepare.lineage import inputs
from dashboard_core.data.prepare.rows import Rows
from dashboard_core.data.prepare.words import column_effect, reason_dropped
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import Kind, Step

MAX_STEPS = 1_000


def prepared(cohort: Cohort, steps: Sequence[Step]) -> Cohort:
    """The cohort as it was read, after these steps and no others. Every row stays in place."""
    steps = tuple(steps)
    if steps == cohort.steps:
        return cohort
    if len(steps) > MAX_STEPS:
        raise InputError(f"There are {len(steps):,} preparation steps, and the limit is {MAX_STEPS:,}.")

    def take_the_rest() -> Cohort:
        result = cohort if steps[: len(cohort.steps)] == cohort.steps else cohort.as_read
        for step in steps[len(result.steps) :]:
            result = _after(result, step, is_checked=True)
        return result

    key = tuple(step.model_dump_json() for step in steps)
    return cohort.as_read.preparations.answer(key, take_the_rest) if steps else cohort.as_read


def replay(steps: Sequence[Step], frame: pd.DataFrame) -> pd.DataFrame:
    """New rows, with values as in a `Cohort`, and the columns that the steps make. No row is dropped."""
    columns = tuple(Column(name, _kind_of(values)) for name, values in frame.items())
    batch = Cohort(frame.reset_index(drop=True), columns)
    for step in (step for step in steps if step.name):
        batch = _after(batch, step, is_checked=False)
    return batch.frame.set_axis(frame.index)


def _after(cohort: Cohort, step: Step, is_checked: bool) -> Cohort:
    rows = Rows(cohort, is_checked)
    try:
        changed, effect = _with_column(step, rows) if step.name else _with_rows_dropped(step, rows)
    except InputError as error:
        which = f"Step {len(cohort.steps) + 1}" + (f' ("{step.name}")' if step.name else "")
        raise InputError(f"{which} cannot be taken. {error}") from None
    return replace(changed, steps=(*cohort.steps, step), effects=(*cohort.effects, effect), unprepared=cohort.as_read)


def _with_rows_dropped(step: Step, rows: Rows) -> tuple[Cohort, str]:
    flags = dropped_by(step, rows)
    cohort = replace(rows.cohort, dropped=(*rows.cohort.dropped, (reason_dropped(step), flags)))
    return cohort, f"{counted(int(flags.sum()), 'row')} dropped, and {cohort.kept.sum():,} kept."


def _with_column(step: Step, rows: Rows) -> tuple[Cohort, str]:
    cohort, values = rows.cohort, column_of(step, rows)
    column = Column(step.name, _kind_of(values), note="Made by a preparation step.")
    if step.missing or step.kind or step.levels:
        source = cohort.column(step.source)
        column = replace(source, name=step.name) if step.missing else replace(column, label=source.label)
    columns = {each.name: each for each in cohort.columns} | {step.name: column}
    frame = cohort.frame.copy(deep=False)
    frame[step.name] = values
    effect = (
        column_effect(values[cohort.kept], cohort.frame.loc[cohort.kept, list(inputs(step))]) if rows.is_checked else ""
    )
    return replace(cohort, frame=frame, columns=tuple(columns.values())), effect


def _kind_of(values: pd.Series) -> Kind:
    if holds_text(values):
        return "category" if isinstance(values.dtype, pd.CategoricalDtype) else "identifier"
    return "number" if pd.api.types.is_numeric_dtype(values) else "date"
