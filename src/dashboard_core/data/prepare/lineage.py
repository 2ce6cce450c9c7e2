"""Which columns and steps lie behind a prepared column."""

from collections.abc import Iterable, Sequence

from dashboard_core.data.prepare.syntax import columns_carried, columns_in, parse
from dashboard_core.errors import InputError
from dashboard_core.spec import Step
from dashboard_core.spec.prepare import ACTIONS


def inputs(step: Step) -> tuple[str, ...]:
    """The columns that one step reads."""
    if step.formula:
        return columns_in(step.formula)
    if "column" in ACTIONS[step.action][1]:
        return (step.source,)
    named = (step.start, step.end, step.person, step.order_by, *(each.column for each in step.conditions))
    return tuple(dict.fromkeys(filter(None, named)))


def carried(step: Step) -> set[str]:
    """The inputs whose own values can show in the result. Other steps give only values that the user typed."""
    if step.formula:
        return columns_carried(parse(step.formula))
    is_copied = step.action in ("missing", "kind", "factor", "levels") and step.otherwise is None
    return {step.source} if is_copied else set()


def sources(steps: Sequence[Step], names: Iterable[str]) -> tuple[str, ...]:
    """The file's columns behind these prepared ones. A column that no step made is its own source."""
    return _trace(steps, names)[0]


def needed(steps: Sequence[Step], names: Iterable[str]) -> tuple[Step, ...]:
    """The steps that make these columns, in order."""
    return _trace(steps, names)[1]


def without_step(steps: Sequence[Step], index: int) -> tuple[Step, ...]:
    """Refused if a later step reads the column that it makes."""
    name = steps[index].name
    for number, later in enumerate(steps[index + 1 :], index + 2):
        if name in inputs(later):
            raise InputError(f'Step {number} uses "{name}" as step {index + 1} makes it. Remove step {number} first.')
        if later.name == name:
            break
    return (*steps[:index], *steps[index + 1 :])


def _trace(steps: Sequence[Step], names: Iterable[str]) -> tuple[tuple[str, ...], tuple[Step, ...]]:
    wanted, used = list(dict.fromkeys(names)), []
    for step in reversed(steps):
        if step.name and step.name in wanted:
            place = wanted.index(step.name)
            wanted = list(dict.fromkeys([*wanted[:place], *inputs(step), *wanted[place + 1 :]]))
            used.append(step)
    return tuple(wanted), tuple(reversed(used))
