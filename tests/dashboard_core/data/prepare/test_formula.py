"""Formulas, against values worked out by hand and against a row-by-row calculation."""

import math
import random

import numpy as np
import pandas as pd
import pytest

from dashboard_core import read_cohort
from dashboard_core.data.prepare import prepared, replay
from dashboard_core.errors import InputError
from dashboard_core.spec import Step

NAN = math.nan
COHORT = read_cohort(
    b"weight,height,Body temp,sex,seen,born\n"
    b"64,160,36.5,Male,2020-03-01,2020-02-01\n"
    b"81,180,38.5,Female,2021-01-15,2020-01-15\n"
    b",170,39.25,,,2019-05-20\n"
)


def values(formula, cohort=COHORT):
    return prepared(cohort, [Step(name="result", formula=formula)]).frame["result"]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("weight / (height / 100) ^ 2", [25, 25, NAN]),
        ("weight / (height / 100) ^ 2 >= 25", [1, 1, NAN]),
        ("-2 ^ 2 + 2 ^ 3 ^ 2 + 2 ^ -1", [508.5] * 3),
        ("10 - 4 - 3 + 12 / 3 / 2", [5] * 3),
        ("−1.5 × 2 + 1e1", [7] * 3),
        ("round([Body temp]) + round(-2.5) + round(1.005, 2)", [35.01, 37.01, 37.01]),
        ("min(weight, 70) + max(`Body temp`, 37, 0)", [101, 108.5, NAN]),
        ("weight ^ 0 + 1 ^ weight", [2, 2, NAN]),
        ("1 / (height - 160) + ln(height - 170) * 0", [NAN, 0.05, NAN]),
        ("logistic(0) + logistic(-1000) + log10(100) + sqrt(9) + abs(-1) + EXP(0)", [7.5] * 3),
        ('sex = "male" AND height < 175', [1, 0, NAN]),
        ('sex = "Male" and height > 175', [0, 0, 0]),
        ('sex != "Male" or height = 170', [0, 1, 1]),
        ("not height in (160, 180)", [0, 0, 1]),
        ("if(is_missing(weight), 0, weight)", [64, 81, 0]),
        ("if(weight > 70, 1, 2)", [2, 1, NAN]),
        ("if(height > 165, height)", [NAN, 180, 170]),
        ("seen - born", [29, 366, NAN]),
        ('(seen < "2020-06-01") + year(born) + month(born)', [2023, 2021, NAN]),
        (" + ".join(["height"] * 500), [80_000, 90_000, 85_000]),
    ],
    ids=lambda each: str(each)[:40],
)
def test_values(formula, expected):
    np.testing.assert_array_equal(values(formula), expected)


def test_a_formula_can_give_levels_in_the_order_written():
    result = values('if(height < 165, "Short", if(height < 175, "Middling", "Tall"))')
    assert (list(result), list(result.cat.categories)) == (["Short", "Tall", "Middling"], ["Short", "Middling", "Tall"])


@pytest.mark.parametrize(
    ("formula", "words"),
    [
        ("weight / hieght", 'character 10 .*Did you mean "height"'),
        ("weight / (height", "a bracket is not closed"),
        ("weight +", "a value must follow"),
        ("2 weight", "character 3 .*missing"),
        ("1 < weight < 5", "character 12 .*one comparison at a time"),
        ("log(weight)", "Use ln or log10"),
        ("sqrt(1, 2)", "sqrt takes 1 value, and has 2"),
        ("2 * sex", "character 5 .*gives levels"),
        ('sex = "M"', 'character 7 .*levels are "Female", "Male"'),
        ('weight = "64"', "no quotation marks"),
        ("weight and height", "not true or false"),
        ('if(weight > 1, 1, "a")', "character 19"),
        ('seen > "01/02/2020"', "year, month and day"),
        ('__import__("os")', "no function"),
        ("weight.__class__", "not in the file"),
        ("lambda: 1", "cannot be used here"),
        ("1e999", "too large"),
        ("-" * 5_000 + "1", "nested more than 60"),
        ("1+" * 6_000 + "1", "limit of 10,000 characters"),
    ],
    ids=lambda each: each[:30],
)
def test_a_bad_formula_is_refused_with_its_place(formula, words):
    with pytest.raises(InputError, match=f'Step 1 \\("result"\\).*{words}'):
        values(formula)


OPERATIONS = {
    "({} + {})": lambda a, b: a + b,
    "({} - {})": lambda a, b: a - b,
    "({} * {})": lambda a, b: a * b,
    "({} / {})": lambda a, b: a / b,
    "(abs({}) ^ min({}, 3))": lambda a, b: abs(a) ** min(b, 3),
    "max({}, -{})": lambda a, b: max(a, -b),
    "(ln({}) + sqrt({}))": lambda a, b: math.log(a) + math.sqrt(b),
    "({} < {} + 0.123)": lambda a, b: float(a < b + 0.123),
}


def random_formula(rng, depth):
    """Its text, and a function that works it out for one row."""
    if depth == 0:
        leaf = rng.choice(["a", "b", "c", 0.0, 2.5])
        return str(leaf), lambda row: row.get(leaf, leaf)
    pattern = rng.choice(list(OPERATIONS))
    texts, parts = zip(*(random_formula(rng, rng.randrange(depth)) for _ in range(2)), strict=True)

    def calculate(row):
        operands = [part(row) for part in parts]
        try:
            return NAN if any(map(math.isnan, operands)) else OPERATIONS[pattern](*operands)
        except (ArithmeticError, ValueError):
            return NAN

    return pattern.format(*texts), calculate


def test_random_formulas_agree_with_a_calculation_by_row_and_replay_on_one():
    rng, draws = random.Random(1), np.random.default_rng(1)
    frame = pd.DataFrame(draws.normal(1, 2, (30, 3)).round(3), columns=list("abc")).mask(draws.random((30, 3)) < 0.1)
    cohort = read_cohort(frame)
    for _ in range(150):
        formula, calculate = random_formula(rng, 4)
        found, row = values(formula, cohort), rng.randrange(30)
        np.testing.assert_allclose(found, list(map(calculate, frame.to_dict("records"))), 1e-9, 1e-12, err_msg=formula)
        alone = replay([Step(name="result", formula=formula)], cohort.frame.iloc[[row]])["result"]
        np.testing.assert_allclose(alone, found.iloc[[row]], 1e-14)


def test_any_jumble_gives_a_column_or_a_plain_refusal():
    rng, accepted = random.Random(2), 0
    leaves = ["weight", "sex", "seen", "born", '"Male"', '"2020-01-01"', "1", "0", '""', "[x", ")"]
    shapes = ["{} + {}", "{} - {}", "{} = {}", "{} < {}", "{} or {}", "not {}", "-{}", "({})", "{} in ({}, {})"]
    shapes += ["if({} = 1, {}, {})", "if(1, {})", "if(0, {}, {})", "year({})", "is_missing({})", "round({}, {})"]

    def jumble(depth):
        return (
            rng.choice(shapes).format(*(jumble(rng.randrange(depth)) for _ in "abc")) if depth else rng.choice(leaves)
        )

    for _ in range(1_500):
        try:
            accepted += len(values(jumble(3))) == 3
        except InputError as error:
            assert "character" in str(error)
    assert accepted > 50
