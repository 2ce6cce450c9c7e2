"""A derived column's formula as expressions. It was checked in training, so only its meaning matters here."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, reduce
from operator import or_
from typing import Any

from lark import Tree

from dashboard_core.data.cohort import number_text
from dashboard_core.data.prepare.syntax import SPELLINGS, content, parse
from dashboard_core.data.reading.entries import fold
from dashboard_core.sharing.exports.expressions import (
    CLOSE,
    FALSE,
    Expression,
    apply,
    choose,
    clip,
    equal,
    less,
    logistic,
    number,
    pick,
)
from dashboard_core.sharing.exports.values import Levels, Numbers, Values, all_true, any_true, known, opposite

LARGEST_EXPONENT = 700


def _divided(above: Expression, below: Expression) -> Numbers:
    is_zero = FALSE if below.operation == "number" and below.data else equal(below, 0)
    return Numbers(above / choose(is_zero, 1, below), is_zero)


def _power(base: Expression, exponent: Expression) -> Numbers:
    if exponent.operation == "number" and exponent.data > 0 and exponent.data.is_integer():
        return Numbers(apply("power", base, exponent))
    is_zero = equal(base, 0)
    fails = (less(base, 0) & apply("less", apply("floor", exponent), exponent)) | (is_zero & less(exponent, 0))
    return Numbers(apply("power", choose(fails | (is_zero & equal(exponent, 0)), 1, base), exponent), fails)


def _logarithm(value: Expression, base: float = math.e) -> Numbers:
    fails = ~less(0, value)
    return Numbers(apply("ln", choose(fails, 1, value)) * (1 / math.log(base)), fails)


def _floor(value: Expression) -> Expression:
    return apply("floor", value + apply("abs", value) * CLOSE)


def _rounded(value: Expression, places: Expression | None = None) -> Numbers:
    """Halves go away from zero."""
    places = places or number(0)
    scale = apply("power", 10, choose(less(places, 0), -1, 1) * apply("floor", apply("abs", places)))
    return Numbers(choose(less(value, 0), -1, 1) * _floor(apply("abs", value) * scale + 0.5) / scale)


ARITHMETIC: dict[str, Callable[..., Numbers]] = {
    "+": lambda one, other: Numbers(one + other),
    "-": lambda one, other: Numbers(one - other),
    "*": lambda one, other: Numbers(other * one),
    "/": _divided,
    "^": _power,
    "exp": lambda value: Numbers(
        apply("exp", clip(value, -LARGEST_EXPONENT, LARGEST_EXPONENT)), less(LARGEST_EXPONENT, value)
    ),
    "ln": _logarithm,
    "log10": partial(_logarithm, base=10),
    "log2": partial(_logarithm, base=2),
    "sqrt": lambda value: Numbers(apply("power", apply("max", value, 0), 0.5), less(value, 0)),
    "abs": lambda value: Numbers(apply("abs", value)),
    "min": lambda *values: Numbers(reduce(partial(apply, "min"), values)),
    "max": lambda *values: Numbers(reduce(partial(apply, "max"), values)),
    "round": _rounded,
    "floor": lambda value: Numbers(_floor(value)),
    "logistic": lambda value: Numbers(logistic(value)),
}


def translate(formula: str, column: Callable[[str], Values]) -> Values:
    return _Translation(column).value(parse(formula))


def _computed(name: str, *operands: Numbers) -> Numbers:
    result = ARITHMETIC[SPELLINGS.get(name, name)](*(each.value for each in operands))
    return Numbers(result.value, reduce(or_, (each.gap for each in operands), result.gap))


@dataclass(frozen=True)
class _Translation:
    """A method for each rule of the grammar."""

    column: Callable[[str], Values]

    def value(self, node: Tree) -> Any:
        return getattr(self, f"_{node.data}")(node, *node.children)

    def truth(self, node: Tree) -> Numbers:
        found = self.value(node)
        is_sure = node.data in ("comparison", "among", "either", "both", "opposite")
        return found if is_sure else Numbers(found.value, found.gap | ~found.among([0, 1]))

    def _number(self, node: Tree, token: str) -> Numbers:
        return known(float(token))

    def _text(self, node: Tree, token: str) -> Levels:
        return Levels((content(node),), number(0))

    def _column(self, node: Tree, token: str) -> Values:
        return self.column(content(node))

    def _signed(self, node: Tree, sign: str, operand: Tree) -> Numbers:
        return _computed(str(sign), known(0), self.value(operand))

    def _sum(self, node: Tree, first: Tree, *rest: Any) -> Numbers:
        result = self.value(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            result = _computed(str(sign), result, self.value(operand))
        return result

    _product = _power = _sum

    def _either(self, node: Tree, *parts: Tree) -> Numbers:
        return any_true([self.truth(part) for part in parts])

    def _both(self, node: Tree, *parts: Tree) -> Numbers:
        return all_true([self.truth(part) for part in parts])

    def _opposite(self, node: Tree, part: Tree) -> Numbers:
        return opposite(self.truth(part))

    def _among(self, node: Tree, left: Tree, *choices: Tree) -> Numbers:
        return any_true([self._comparison(node, left, "=", choice) for choice in choices])

    def _comparison(self, node: Tree, left: Tree, sign: str, right: Tree) -> Numbers:
        pair, sign = [self.value(left), self.value(right)], SPELLINGS.get(str(sign), str(sign))
        if any(isinstance(each, Levels) for each in pair):
            # A number typed beside levels is a code.
            pair = [
                each if isinstance(each, Levels) else Levels((number_text(each.value.data),), number(0))
                for each in pair
            ]
            shared = list(dict.fromkeys(fold(level) for each in pair for level in each.levels))
            pair = [
                Numbers(pick(each.place, [*(shared.index(fold(name)) for name in each.levels), odd, odd]), each.gap)
                for each, odd in zip(pair, (-1, -2), strict=True)
            ]
        return pair[0].compared(sign, pair[1])

    def _call(self, node: Tree, token: str, *arguments: Tree) -> Values:
        if (name := token.lower()) == "is_missing":
            return Numbers.truth(self.value(arguments[0]).gap)
        return self.chosen(*arguments) if name == "if" else _computed(name, *map(self.value, arguments))

    def chosen(self, condition: Tree, then: Tree, otherwise: Tree | None = None) -> Values:
        truth, one = self.truth(condition), self.value(then)
        holds = less(0, truth.value)
        if isinstance(one, Numbers):
            other = self.value(otherwise) if otherwise else Numbers(number(0), ~FALSE)
            gap = truth.gap | (holds & one.gap) | (~holds & other.gap)
            return Numbers(choose(holds, one.value, other.value), gap)
        other = self.value(otherwise) if otherwise else Levels((), number(1))
        place = choose(holds, one.place, other.place + len(one.names))
        return Levels.of(choose(truth.gap, len(one.names) - 1, place), [*one.names, *other.names])
