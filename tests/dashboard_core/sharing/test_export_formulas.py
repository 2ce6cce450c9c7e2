"""Random formulas, as the expressions of an export and as training works them out."""

import random
from itertools import product

import numpy as np
import pandas as pd
import pytest

from dashboard_core.data.prepare import replay
from dashboard_core.data.prepare.formula import FUNCTIONS
from dashboard_core.sharing.exports.expressions import Expression, in_order
from dashboard_core.sharing.exports.formulas import ARITHMETIC, translate
from dashboard_core.sharing.exports.values import Numbers
from dashboard_core.spec import Step

VALUES = [-2.5, -1, 0, 0.3, 1, 2, np.nan]
PEOPLE = pd.DataFrame(product(VALUES, VALUES), columns=["a", "b"])
FORMS = [
    *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "/", "<", "<=", ">", ">=", "=", "!=", "and", "or")),
    *(f"{name}({{}})" for name in ("ln", "log10", "log2", "sqrt", "abs", "round", "floor", "is_missing")),
    *("({} ^ a)", "({} ^ 0.5)", "({} ^ 2)", "exp(min({}, 3))", "logistic(max(min({}, 9), -9))", "round({}, b)"),
    *("(-{})", "(not {})", "({} in (1, {}))", "if({}, {})", "if({} > 0, {}, {})"),
]
OPERATIONS = {
    **{name: getattr(np, name) for name in ("subtract", "multiply", "divide", "power", "exp", "abs", "floor", "less")},
    **{name: getattr(np, f"logical_{name}") for name in ("and", "or", "not")},
    **{"ln": np.log, "max": np.maximum, "min": np.minimum, "if": np.where, "sum": lambda *parts: sum(parts)},
}


def formula(chance, depth):
    if not depth:
        return chance.choice(["a", "b", "a", "b", "0", "1", "0.1"])
    return chance.choice(FORMS).format(*(formula(chance, chance.randrange(depth)) for _ in range(3)))


def column(name):
    values = PEOPLE[name].to_numpy()
    return Numbers(Expression("given", data=np.nan_to_num(values)), Expression("given", data=np.isnan(values)))


def test_an_export_agrees_with_training_and_never_meets_an_error():
    chance = random.Random(0)
    for text in (formula(chance, 3) for _ in range(300)):
        made, found = translate(text, column), {}
        with np.errstate(all="raise"):
            for each in in_order([made.value, made.gap]):
                found[each] = OPERATIONS[each.operation](*map(found.get, each.parts)) if each.parts else each.data
        values = np.where(found[made.gap], np.nan, found[made.value]) + np.zeros(len(PEOPLE))
        expected = replay([Step(name="made", formula=text)], PEOPLE)["made"].to_numpy()
        assert values == pytest.approx(expected, nan_ok=True), text


def test_every_function_but_those_of_dates_can_be_exported():
    assert FUNCTIONS.keys() - ARITHMETIC.keys() == {"if", "is_missing", "year", "month"}
