"""Arithmetic as a tree, small enough for JavaScript, Excel, SQL and ONNX all to work it out alike.

The four disagree about missing values and errors, so no expression may have either. A gap is a condition of its own.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

# Within Excel's 8,192 characters a formula, and the nesting that SQLite's parser allows.
DEEPEST_LINE, LARGEST_LINE, LONGEST_SUM = 7, 30, 20
# PostgreSQL stops at an underflow, even that of a product of three such numbers.
LARGEST_EXPONENT = 200
# A spreadsheet keeps 15 digits, so that 64 / 1.6 ^ 2 is 25. Numbers this close are equal here too.
CLOSE = 1e-13


@dataclass(frozen=True, eq=False)
class Expression:
    """`data` is a number's value, a pick's table or an answer's column. One with a `label` gets a line of its own."""

    operation: str
    parts: tuple[Expression, ...] = ()
    data: Any = None
    label: str = ""

    def called(self, label: str) -> Expression:
        return self if self.label or self.operation == "number" else replace(self, label=label)

    def __add__(self, other: Operand) -> Expression:
        return total([self, other])

    def __sub__(self, other: Operand) -> Expression:
        return apply("subtract", self, other) if isinstance(other, Expression) or other else self

    def __rsub__(self, other: float) -> Expression:
        return apply("subtract", other, self)

    def __mul__(self, other: Operand) -> Expression:
        return apply("multiply", other, self) if isinstance(other, Expression) or other != 1 else self

    def __truediv__(self, other: Operand) -> Expression:
        return apply("divide", self, other)

    def __or__(self, other: Expression) -> Expression:
        return self if other is FALSE or other is self else other if self is FALSE else apply("or", self, other)

    def __and__(self, other: Expression) -> Expression:
        return FALSE if FALSE in (self, other) else apply("and", self, other)

    def __invert__(self) -> Expression:
        return apply("not", self)


Operand = Expression | float


def number(value: Operand) -> Expression:
    return value if isinstance(value, Expression) else Expression("number", data=float(value))


def apply(operation: str, *parts: Operand) -> Expression:
    return Expression(operation, tuple(map(number, parts)))


FALSE = apply("less", 1, 0)


def choose(condition: Expression, then: Operand, otherwise: Operand) -> Expression:
    return number(otherwise) if condition is FALSE else apply("if", condition, then, otherwise)


def total(parts: Iterable[Operand]) -> Expression:
    every = list(map(number, parts))
    constant = sum(each.data for each in every if each.operation == "number")
    every = [*[number(constant)] * bool(constant), *(each for each in every if each.operation != "number")]
    if len(every) > LONGEST_SUM:
        return total(total(every[start : start + LONGEST_SUM]) for start in range(0, len(every), LONGEST_SUM))
    return Expression("sum", tuple(every)) if len(every) > 1 else every[0] if every else number(0)


def pick(place: Expression, table: Iterable[float]) -> Expression:
    """The entry of `table` at a `place`, counted from 0."""
    values = np.array(list(table), float)
    if place.operation == "number":
        return number(values[int(place.data)])
    if place.operation == "pick":
        return pick(place.parts[0], values[place.data.astype(int)])
    return Expression("pick", (place,), values) if np.ptp(values) else number(values[0])


def weighted(columns: Sequence[Expression], weights: Iterable[float]) -> list[Expression]:
    """The parts of a weighted sum. All the indicators of one category come to a single pick."""
    tables: dict[Expression, Any] = {}
    parts = []
    for column, weight in zip(columns, weights, strict=True):
        if weight and column.operation == "pick":
            tables[column.parts[0]] = tables.get(column.parts[0], 0) + weight * column.data
        elif weight:
            parts.append(column * weight)
    return [*parts, *(pick(place, table) for place, table in tables.items())]


def clip(value: Expression, low: float, high: float) -> Expression:
    return apply("min", apply("max", value, low), high)


def exp(value: Expression) -> Expression:
    return apply("exp", clip(value, -LARGEST_EXPONENT, LARGEST_EXPONENT))


def logistic(value: Expression) -> Expression:
    return number(1) / (exp(0 - value) + 1)


def less(one: Operand, other: Operand) -> Expression:
    """By more than rounding."""
    one, other = number(one), number(other)
    if other.operation == "number":
        return apply("less", one, other.data - CLOSE * abs(other.data))
    if one.operation == "number":
        return apply("less", one.data + CLOSE * abs(one.data), other)
    return apply("less", one, other - apply("abs", other) * CLOSE)


def equal(one: Operand, other: Operand) -> Expression:
    return ~(less(one, other) | less(other, one))


def count(conditions: Iterable[Expression]) -> Expression:
    return total(choose(each, 1, 0) for each in conditions)


def in_order(results: Iterable[Expression], without: Container[Expression] = ()) -> list[Expression]:
    """Everything behind the results, each after its parts."""
    done: dict[Expression, None] = {}
    waiting = [each for each in results if each not in without][::-1]
    while waiting:
        if lacking := [part for part in waiting[-1].parts if part not in done and part not in without]:
            waiting += lacking[::-1]
        else:
            done[waiting.pop()] = None
    return list(done)


def lines_of(results: Sequence[Expression]) -> list[Expression]:
    """What gets a name or a cell: the results, and whatever is labelled, used twice or too long to write in place."""
    every = in_order(results)
    uses = Counter(part for each in every for part in each.parts)
    lines, depth, size = [], dict[Expression, int](), dict[Expression, int]()
    for each in every:
        depth[each] = 1 + max((depth[part] for part in each.parts), default=0)
        size[each] = 1 + sum(size[part] for part in each.parts)
        is_long = depth[each] >= DEEPEST_LINE or size[each] >= LARGEST_LINE
        if each in results or each.label or (each.parts and (uses[each] > 1 or is_long)):
            lines.append(each)
            depth[each] = size[each] = 1
    return lines


@dataclass(frozen=True)
class Language:
    """`forms` has a template for each operation, and `special` writes those that have `data`, given their parts."""

    forms: Mapping[str, str]
    special: Callable[[Expression, list[str]], str]

    def write(self, line: Expression, names: Mapping[Expression, str]) -> str:
        parts = [names.get(part) or self.write(part, names) for part in line.parts]
        if line.operation == "number":
            return f"({line.data!r})" if np.signbit(line.data) else repr(line.data)
        if line.operation == "sum":
            return f"({' + '.join(parts)})"
        form = self.forms.get(line.operation)
        return form.format(*parts) if form else self.special(line, parts)


ARITHMETIC = {"subtract": "({} - {})", "multiply": "({} * {})", "divide": "({} / {})", "less": "({} < {})"}
