import numpy as np
import pytest

from dashboard_core.checks.missing_codes import suspect_codes

RANDOM = np.random.default_rng(0)
AGES = RANDOM.integers(18, 91, 300)
TRIGLYCERIDES = RANDOM.lognormal(5, 0.55, 3000).round().clip(max=700)


@pytest.mark.parametrize(
    ("values", "added", "codes"),
    [
        (AGES, [999], (999,)),
        (AGES, [-99, -98, -95, 999], (-99, -98, -95, 999)),
        (AGES, [-1] * 4, (-1,)),
        (AGES[AGES < 70], [99] * 25, (99,)),
        (TRIGLYCERIDES, [999] * 40, (999,)),
        (RANDOM.normal(0, 3, 200), [-999] * 2, (-999,)),
        (RANDOM.normal(27, 4, 200).round(1), [99.9] * 3, (99.9,)),
        ([0, 1] * 50, [9] * 3, (9,)),
        ([1, 2] * 50, [7, 9, 9], (7, 9)),
        ([1, 2, 3, 4, 5] * 20, [9] * 6, (9,)),
        (AGES, [99], ()),
        (RANDOM.integers(400, 1500, 500), [999] * 5, ()),
        ([-1, 0, 1] * 30, [], ()),
        (list(range(11)) * 9, [], ()),
        (RANDOM.normal(97, 1.5, 300).round().clip(max=99), [], ()),
        ([], [np.nan], ()),
        ([9] * 20, [], ()),
    ],
)
def test_codes_are_told_from_real_values(values, added, codes):
    assert suspect_codes(np.array([*values, *added], dtype=float)) == codes


def test_clean_measurements_and_counts_hardly_ever_raise_a_question():
    raised = 0
    for seed in range(150):
        random = np.random.default_rng(seed)
        size, scale = random.integers(30, 2000), 10 ** random.uniform(0, 3)
        for values in (
            random.normal(scale, scale / 3, size).round(),
            random.lognormal(np.log(scale), 1, size).round(),
            random.poisson(random.uniform(0.2, 6), size),
            random.negative_binomial(1, 0.4, size),
        ):
            raised += bool(suspect_codes(values.astype(float)))
    assert raised / 600 < 0.01
