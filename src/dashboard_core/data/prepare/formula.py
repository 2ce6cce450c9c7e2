"""Works out a formula for every row. Whatever depends on a missing value is missing, as is what has no answer."""

import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pandas as pd
from lark import Tree

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import as_levels, number_text
from dashboard_core.data.filters import ORDERINGS, holds_text
from dashboard_core.data.prepare.arithmetic import all_true, any_true, as_decimal, rounded
from dashboard_core.data.prepare.rows import Rows
from dashboard_core.data.prepare.syntax import SPELLINGS, content, fault, parse
from dashboard_core.data.reading.entries import fold
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import Filter

MANY = 1_000
SIGNS: dict[str, Callable[[Any, Any], Any]] = {
    **{"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow},
    **{"=": operator.eq, "!=": operator.ne, **ORDERINGS},
}
# The fewest and most values that each takes, and for those of numbers alone, what it does.
FUNCTIONS: dict[str, tuple[int, int, Callable[..., Floats] | None]] = {
    "if": (2, 3, None),
    "is_missing": (1, 1, None),
    "exp": (1, 1, np.exp),
    "ln": (1, 1, np.log),
    "log10": (1, 1, np.log10),
    "log2": (1, 1, np.log2),
    "sqrt": (1, 1, np.sqrt),
    "abs": (1, 1, np.abs),
    "min": (2, MANY, lambda *values: reduce(np.minimum, values)),
    "max": (2, MANY, lambda *values: reduce(np.maximum, values)),
    "round": (1, 2, rounded),
    "floor": (1, 1, lambda values: np.floor(as_decimal(values))),
    "logistic": (1, 1, lambda values: 1 / (1 + np.exp(-values))),
    "year": (1, 1, None),
    "month": (1, 1, None),
}


def evaluate(formula: str, rows: Rows) -> pd.Series:
    with np.errstate(all="ignore"):
        values = _Evaluation(formula, rows).value(parse(formula))
    return pd.Series(as_decimal(values.to_numpy())) if _kind(values) == "numbers" else values


def _kind(values: pd.Series) -> str:
    return "levels" if holds_text(values) else "numbers" if pd.api.types.is_numeric_dtype(values) else "dates"


def _computed(function: Callable[..., Any], *numbers: Floats) -> Floats:
    result = function(*numbers)
    return np.where(reduce(operator.or_, map(np.isnan, numbers), ~np.isfinite(result)), np.nan, result)


def _sign(token: object) -> str:
    return SPELLINGS.get(str(token), str(token))


@dataclass(frozen=True)
class _Evaluation:
    """A method for each rule of the grammar."""

    formula: str
    rows: Rows

    def value(self, node: Tree) -> pd.Series:
        return pd.Series(getattr(self, f"_{node.data}")(node, *node.children), copy=False)

    def fault(self, node: Tree, problem: str) -> InputError:
        return fault(self.formula, node.meta.start_pos, problem)

    def of_kind(self, node: Tree, kind: str, values: pd.Series | None = None) -> pd.Series:
        values = self.value(node) if values is None else values
        if kind == "dates" and node.data == "text":
            day = pd.to_datetime(content(node), format="%Y-%m-%d", errors="coerce")
            if pd.isna(day):
                raise self.fault(node, 'write a date as year, month and day, such as "2024-02-01".')
            return pd.Series(day, index=values.index)
        if (found := _kind(values)) != kind:
            advice = {
                "levels": ' Compare a column with one of its levels, as in (smoker = "Yes"), which gives 1 or 0.',
                "dates": " One date minus another gives days.",
            }.get(found, "")
            advice = " A column's name goes in square brackets, not quotation marks." if node.data == "text" else advice
            raise self.fault(node, f"this gives {found}, where {kind} are needed.{advice}")
        return values

    def numbers(self, node: Tree, values: pd.Series | None = None) -> Floats:
        return self.of_kind(node, "numbers", values).to_numpy(dtype=float)

    def truth(self, node: Tree) -> Floats:
        values = self.numbers(node)
        is_other = (values != 0) & (values != 1) & ~np.isnan(values)
        if self.rows.is_checked and is_other.any():
            raise self.fault(node, "this is not true or false (1 or 0). Compare it with something, as in age > 65.")
        return np.where(is_other, np.nan, values)

    def _number(self, node: Tree, token: str) -> Floats:
        if not np.isfinite(float(token)):
            raise self.fault(node, "this number is too large.")
        return np.full(len(self.rows), float(token))

    def _text(self, node: Tree, token: str) -> pd.Categorical:
        if not content(node).strip():
            raise self.fault(node, "a level cannot be empty. Use is_missing, or leave out the last part of if.")
        return pd.Categorical.from_codes(np.zeros(len(self.rows), dtype=int), [content(node)])

    def _column(self, node: Tree, token: str) -> pd.Series:
        try:
            return self.rows.values(content(node))
        except InputError as error:
            raise self.fault(node, str(error)) from None

    def _signed(self, node: Tree, sign: str, operand: Tree) -> Floats:
        return self.numbers(operand) * (-1 if _sign(sign) == "-" else 1)

    def _sum(self, node: Tree, first: Tree, *rest: Any) -> Floats:
        values = self.value(first)
        if _sign(rest[0]) == "-" and (_kind(values) == "dates" or first.data == "text"):
            elapsed = self.of_kind(first, "dates", values) - self.of_kind(rest[1], "dates")
            values, rest = elapsed / pd.Timedelta(days=1), rest[2:]
        total = self.numbers(first, values)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            total = _computed(SIGNS[_sign(sign)], total, self.numbers(operand))
        return total

    _product = _power = _sum

    def _either(self, node: Tree, *parts: Tree) -> Floats:
        return reduce(lambda *pair: any_true(pair), map(self.truth, parts))

    def _both(self, node: Tree, *parts: Tree) -> Floats:
        return reduce(lambda *pair: all_true(pair), map(self.truth, parts))

    def _opposite(self, node: Tree, part: Tree) -> Floats:
        return 1 - self.truth(part)

    def _among(self, node: Tree, left: Tree, *choices: Tree) -> Floats:
        values = self.value(left)
        each = (self.compared(left, values, "=", choice, self.value(choice)) for choice in choices)
        return reduce(lambda *pair: any_true(pair), each)

    def _comparison(self, node: Tree, left: Tree, sign: str, right: Tree) -> Floats:
        return self.compared(left, self.value(left), _sign(sign), right, self.value(right))

    def compared(self, left: Tree, first: pd.Series, sign: str, right: Tree, second: pd.Series) -> Floats:
        kinds = {_kind(first), _kind(second)}
        if "dates" in kinds:
            pair = [self.of_kind(left, "dates", first), self.of_kind(right, "dates", second)]
        elif "levels" not in kinds:
            pair = [as_decimal(first.to_numpy()), as_decimal(second.to_numpy())]
        elif sign in ORDERINGS:
            raise self.fault(left, f"levels cannot be compared by {sign}. Use =, != or in, or group them by ranges.")
        else:
            pair = [self.spelled(left, first, right, second), self.spelled(right, second, left, first)]
        return np.where(first.isna() | second.isna(), np.nan, SIGNS[sign](*pair))

    def spelled(self, node: Tree, values: pd.Series, other: Tree, others: pd.Series) -> pd.Series:
        """One side of a comparison of levels. A number typed beside levels is a code."""
        if node.data in ("text", "number"):
            level = content(node) if node.data == "text" else number_text(float(content(node)))
            if other.data == "column" and holds_text(others):
                try:
                    self.rows.truth(Filter(column=content(other), value=level))
                except InputError as error:
                    raise self.fault(node, str(error)) from None
            return pd.Series(fold(level), index=values.index, dtype="str")
        if not holds_text(values):
            raise self.fault(node, "this gives numbers, and is compared with levels. Numbers take no quotation marks.")
        levels = as_levels(values)
        return pd.Series(pd.array([*map(fold, levels.categories), ""], dtype="str").take(levels.codes))

    def _call(self, node: Tree, token: str, *arguments: Tree) -> Any:
        if (name := token.lower()) not in FUNCTIONS:
            advice = "Use ln or log10." if name == "log" else f"The functions are {', '.join(FUNCTIONS)}."
            raise self.fault(node, f'there is no function "{token}". {advice}')
        fewest, most, function = FUNCTIONS[name]
        if not fewest <= len(arguments) <= most:
            takes = f"{fewest} to {most:,} values" if most > fewest else counted(most, "value")
            raise self.fault(node, f"{name} takes {takes}, and has {len(arguments):,}.")
        if function:
            return _computed(function, *map(self.numbers, arguments))
        if name == "is_missing":
            return self.value(arguments[0]).isna().astype(float)
        if name == "if":
            return self.chosen(*arguments)
        return getattr(self.of_kind(arguments[0], "dates").dt, name).astype(float)

    def chosen(self, condition: Tree, then: Tree, otherwise: Tree | None = None) -> pd.Series:
        truth, values = self.truth(condition), self.value(then)
        if otherwise is None:
            return values.where(truth == 1)
        others = self.of_kind(otherwise, _kind(values))
        if holds_text(values):
            pair = as_levels(values), as_levels(others)
            levels = list(dict.fromkeys([*pair[0].categories, *pair[1].categories]))
            values, others = (pd.Series(each.set_categories(levels)) for each in pair)
        return values.where(truth == 1, others).mask(np.isnan(truth))
