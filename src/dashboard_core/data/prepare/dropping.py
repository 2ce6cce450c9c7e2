"""The rows that a step drops."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags, Ints
from dashboard_core.data.people import people_of
from dashboard_core.data.prepare.arithmetic import all_true
from dashboard_core.data.prepare.rows import Rows
from dashboard_core.data.reading.levels import natural_order
from dashboard_core.errors import InputError
from dashboard_core.spec import Step


def dropped_by(step: Step, rows: Rows) -> Flags:
    """Of the rows kept so far. One that might or might not meet the conditions stays."""
    if step.drop:
        flags = all_true([rows.truth(condition) for condition in step.drop]) == 1
    elif step.drop_rows:
        if max(step.drop_rows) > len(rows):
            raise InputError(f"There is no row {max(step.drop_rows):,}: the file has {len(rows):,}.")
        flags = np.isin(np.arange(1, len(rows) + 1), step.drop_rows)
    else:
        flags = _other_rows_of_each_person(step, rows)
    flags &= rows.cohort.kept
    if np.array_equal(flags, rows.cohort.kept):
        raise InputError("It would drop every row.")
    return flags


def _other_rows_of_each_person(step: Step, rows: Rows) -> Flags:
    """Ties go by the file's order. A row with no place in the order is kept only if its person has no other."""
    rows.values(step.person)
    order = np.flatnonzero(rows.cohort.kept)[:: 1 if step.keep == "first" else -1]
    if step.order_by:
        if rows.cohort.column(step.order_by).kind == "text":
            raise InputError(f'"{step.order_by}" is free text, which has no order. Choose a date or a number.')
        rank = _ranks(rows.values(step.order_by))[order]
        order = order[np.lexsort((rank if step.keep == "first" else -rank, rank < 0))]
    flags = np.zeros(len(rows), dtype=bool)
    flags[order] = pd.Series(people_of(rows.cohort, step.person)).take(order).duplicated()
    return flags


def _ranks(values: pd.Series) -> Ints:
    """Identifiers are text, but visit 9 comes before visit 10."""
    if isinstance(values.dtype, pd.StringDtype):
        if values.dropna().str.isdecimal().all():
            values = values.str.rjust(int(values.str.len().fillna(0).max()), "0")
        else:
            values = values.astype(pd.CategoricalDtype(natural_order(values.dropna().unique())))
    return pd.factorize(values, sort=True)[0]
