"""Arithmetic and logic on whole columns. True is 1, false is 0, and NaN is missing."""

from collections.abc import Sequence

import numpy as np

from dashboard_core.arrays import Floats


def as_decimal(values: Floats) -> Floats:
    """To 15 digits, as a spreadsheet does, so that 64 / 1.6 ^ 2 is 25 and falls on the right side of a cut."""
    with np.errstate(all="ignore"):
        places = 14 - np.floor(np.log10(np.abs(values)))
        # Only these powers of ten are exact.
        return np.where((places >= 0) & (places <= 22), np.rint(values * 10.0**places) / 10.0**places, values)


def rounded(values: Floats, places: Floats | float = 0.0) -> Floats:
    """Halves go away from zero."""
    scale = 10.0 ** np.trunc(places)
    return np.sign(values) * np.floor(as_decimal(np.abs(values) * scale) + 0.5) / scale


def all_true(truths: Sequence[Floats]) -> Floats:
    """One false part settles it, whatever else is missing."""
    return np.where(np.any(np.equal(truths, 0), axis=0), 0.0, np.min(truths, axis=0))


def any_true(truths: Sequence[Floats]) -> Floats:
    return 1 - all_true([1 - each for each in truths])
