"""A step and its effect, in words."""

import pandas as pd

from dashboard_core.data.cohort import number_text
from dashboard_core.data.filters import describe, holds_text
from dashboard_core.data.prepare.columns import as_text, band_labels
from dashboard_core.phrases import counted, listed, quoted
from dashboard_core.spec import Filter, Step


def in_words(step: Step) -> str:
    """A sentence for the methods. It counts the rows that are dropped by number, and does not list them."""
    if step.keep:
        order = f"in order of {step.order_by}" if step.order_by else "in the file's order"
        return f"Only the {step.keep} row of each {step.person} was kept, {order}."
    why = f" ({step.reason})" if step.reason else ""
    if step.drop:
        return f"Rows were dropped where {_all(step.drop)}{why}."
    if step.drop_rows:
        return f"{counted(len(set(step.drop_rows)), 'row was', 'rows were')} dropped{why or ' by row number'}."
    if step.formula:
        return f"{step.name} was calculated as {' '.join(step.formula.split())}."
    if step.start:
        return f"{step.name} was the time from {step.start} to {step.end}, in {step.unit}."
    if step.points:
        points = "; ".join(f"{as_text(rule.then)} if {_all(rule.when)}" for rule in step.points)
        return f"{step.name} was the sum of these points: {points}."
    if step.rules:
        rules = "; or else ".join(f"{_shown(rule.then)} if {_all(rule.when)}" for rule in step.rules)
        return f"{step.name} was {rules}; and otherwise {_shown(step.otherwise)}."
    return (
        f"{step.source} {_change(step)}."
        if step.source == step.name
        else f"To make {step.name}, {step.source} {_change(step)}."
    )


def reason_dropped(step: Step) -> str:
    """For the participant flow."""
    if step.keep:
        return f"Not the {step.keep} row of its {step.person}"
    return step.reason or (f"Dropped: {_all(step.drop)}" if step.drop else "Dropped by row number")


def column_effect(values: pd.Series, inputs: pd.DataFrame) -> str:
    """What the kept rows now hold. Values that the step itself lost are counted apart."""
    missing = values.isna()
    if missing.all():
        return "Every value is missing."
    if holds_text(values):
        spread = counted(values.nunique(), "level")
    elif pd.api.types.is_numeric_dtype(values):
        spread = f"From {values.min():,.6g} to {values.max():,.6g}"
    else:
        spread = "Dates"
    lost = int((missing & inputs.notna().all(axis=1)).sum())
    return f"{spread}; {missing.sum():,} missing" + (f", of which this step made {lost:,}." if lost else ".")


def merged_levels(step: Step) -> dict[str, list[str]]:
    """Each new level, with the old ones that it takes in."""
    merged: dict[str, list[str]] = {}
    for old, new in step.levels.items():
        merged.setdefault(new, []).append(old)
    return merged


def _change(step: Step) -> str:
    if step.missing:
        return f"was taken as missing where it was {quoted(step.missing)}"
    if step.kind:
        return "was treated as a category"
    if step.cuts:
        return (
            f"was cut at {listed(map(number_text, step.cuts))} into the bands {quoted(band_labels(step))}, with a "
            f"value equal to a cut in the band {step.cut_belongs} it"
        )
    if step.factor is not None:
        added = f", then {'adding' if step.offset > 0 else 'subtracting'} {abs(step.offset):.6g}" if step.offset else ""
        units = f" from {step.units[0]} to {step.units[1]}" if step.units else ""
        return f"was converted{units} by multiplying by {step.factor:.6g}{added}"
    if step.ranges:
        groups = "; ".join(f'"{each.level}" ({each.codes})' for each in step.ranges)
        return f"was grouped by the first range to hold its code: {groups}; any other code was {_shown(step.otherwise)}"
    changes = "; ".join(f'{quoted(old)} became "{new}"' for new, old in merged_levels(step).items())
    return f"was recoded: {changes}" + ("" if step.otherwise is None else f"; the rest became {_shown(step.otherwise)}")


def _all(conditions: tuple[Filter, ...]) -> str:
    return " and ".join(map(describe, conditions))


def _shown(value: float | str | None) -> str:
    return "missing" if value is None else f'"{value}"' if isinstance(value, str) else number_text(value)
