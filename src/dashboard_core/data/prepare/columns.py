"""The column that each kind of step makes."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.data.filters import holds_text, level_index, meets
from dashboard_core.data.groups import AS_HEADINGS, CUT_BELOW_AS_HEADINGS, band_names
from dashboard_core.data.prepare.arithmetic import all_true, as_decimal
from dashboard_core.data.prepare.codes import lack_their_point, levels_of
from dashboard_core.data.prepare.formula import evaluate
from dashboard_core.data.prepare.rows import ASKER, Rows
from dashboard_core.data.reading.entries import fold
from dashboard_core.data.reading.limits import MAX_LEVELS
from dashboard_core.errors import InputError
from dashboard_core.spec import Filter, Rule, Step

DAYS_IN = {"hours": 1 / 24, "days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}


def column_of(step: Step, rows: Rows) -> pd.Series:
    values = pd.Series(MAKERS[step.action](step, rows), copy=False)
    if pd.api.types.is_numeric_dtype(values):
        return values.where(np.isfinite(values)) + 0.0
    if isinstance(values.dtype, pd.CategoricalDtype):
        if rows.is_checked and len(values.cat.categories) > MAX_LEVELS:
            raise InputError(f"It would make more than the limit of {MAX_LEVELS:,} levels. Use bands or ranges.")
        return values.cat.rename_categories(values.cat.categories.astype("str"))
    return values


def band_labels(step: Step) -> list[str]:
    wording = AS_HEADINGS if step.cut_belongs == "above" else CUT_BELOW_AS_HEADINGS
    return list(step.labels) or band_names(step.cuts, wording)


def as_text(value: float | str) -> str:
    return value if isinstance(value, str) else number_text(value)


def _without_codes(step: Step, rows: Rows) -> pd.Series:
    values = rows.values(step.source)
    is_code = meets(values, Filter(column=step.source, operator="in", value=step.missing), ASKER)
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.remove_categories(values[is_code].unique().tolist())
    return values.mask(is_code)


def _merged(step: Step, rows: Rows) -> pd.Categorical:
    """New levels stand where the first of their old ones stood."""
    old = as_levels(rows.values(step.source))
    levels = list(old.categories)
    spellings = set(map(fold, levels))
    if rows.is_checked:
        for level in (level for level in step.levels if fold(level) not in spellings):
            level_index(levels, level, step.source, ASKER)
    renamed = {fold(level): new for level, new in step.levels.items()}
    other = None if step.otherwise is None else as_text(step.otherwise)
    new = [renamed.get(fold(level), other or level) for level in levels]
    return _relabelled(old, new, [*new, *step.levels.values(), other])


def _by_ranges(step: Step, rows: Rows) -> pd.Categorical:
    old = as_levels(rows.values(step.source))
    codes = list(old.categories)
    if rows.is_checked and not step.undotted and lack_their_point(codes, step.ranges):
        raise InputError(
            f'Most codes of "{step.source}" have four or five digits, and would fall in no range. If 4280 stands for '
            "428.0, say that the codes lack their point (undotted = true)."
        )
    other = None if step.otherwise is None else as_text(step.otherwise)
    new = [level or other for level in levels_of(codes, step.ranges, step.undotted)]
    return _relabelled(old, new, [*(each.level for each in step.ranges), other])


def _relabelled(old: pd.Categorical, new: Sequence[str | None], order: Sequence[str | None]) -> pd.Categorical:
    levels = pd.Index(dict.fromkeys(filter(None, order)), dtype="str")
    return pd.Categorical.from_codes(np.append(levels.get_indexer(list(new)), -1)[old.codes], levels)


def _banded(step: Step, rows: Rows) -> pd.Categorical:
    values = rows.values(step.source, "number")
    bands = np.searchsorted(step.cuts, values, "right" if step.cut_belongs == "above" else "left")
    return pd.Categorical.from_codes(np.where(values.isna(), -1, bands), band_labels(step))


def _converted(step: Step, rows: Rows) -> Floats:
    return as_decimal((rows.values(step.source, "number") * step.factor + step.offset).to_numpy())


def _holds(rule: Rule, rows: Rows) -> Floats:
    return all_true([rows.truth(condition) for condition in rule.when])


def _points(step: Step, rows: Rows) -> Floats:
    return as_decimal(sum((float(rule.then) * _holds(rule, rows) for rule in step.points), np.zeros(len(rows))))


def _by_rules(step: Step, rows: Rows) -> Floats | pd.Categorical:
    """The first rule that holds decides. If an earlier one might have, the answer is missing."""
    results = [*(rule.then for rule in step.rules), *([] if step.otherwise is None else [step.otherwise])]
    chosen = np.full(len(rows), -1 if step.otherwise is None else len(step.rules))
    for index, rule in reversed(list(enumerate(step.rules))):
        truth = _holds(rule, rows)
        chosen = np.where(truth == 0, chosen, np.where(truth == 1, index, -1))
    if not any(isinstance(result, str) for result in results):
        return np.array([*results, np.nan])[chosen]
    levels = list(map(as_text, results))
    return _relabelled(pd.Categorical.from_codes(chosen, range(len(levels))), levels, levels)


def _time_between(step: Step, rows: Rows) -> Floats:
    start, end = rows.values(step.start, "date").dt, rows.values(step.end, "date").dt
    if step.unit == "completed years":
        is_early = end.month * 100 + end.day < start.month * 100 + start.day
        return (end.year - start.year - is_early).to_numpy(dtype=float)
    days = (rows.values(step.end) - rows.values(step.start)) / pd.Timedelta(days=1)
    return as_decimal(days.to_numpy() / DAYS_IN[step.unit])


def _as_category(step: Step, rows: Rows) -> pd.Categorical:
    values = rows.values(step.source)
    if not holds_text(values):
        rows.values(step.source, "number")
    return as_levels(values)


MAKERS: dict[str, Callable[[Step, Rows], Floats | pd.Series | pd.Categorical]] = {
    "formula": lambda step, rows: evaluate(step.formula, rows),
    "missing": _without_codes,
    "kind": _as_category,
    "levels": _merged,
    "ranges": _by_ranges,
    "cuts": _banded,
    "factor": _converted,
    "points": _points,
    "rules": _by_rules,
    "start": _time_between,
}
