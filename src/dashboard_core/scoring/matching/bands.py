"""Cutting a measurement into the bands that a study's levels name, such as <=20, 20-50 and >50."""

import re
from collections.abc import Sequence
from itertools import pairwise

from dashboard_core.data.reading.levels import natural_order
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import Filter, Step
from dashboard_core.spec.prepare import Rule

BOUND = re.compile(r"(?:(?<![\w.)\]\s])-|^-)?(?<![a-z/^])\d+(?:\.\d+)?", re.IGNORECASE)
HOLDS_ITS_TOP = re.compile(r"<=|≤|up to|or (less|under|below|younger)|and (under|below)|\]", re.IGNORECASE)
LACKS_ITS_TOP = re.compile(r"<|under|below|less than|\d\)", re.IGNORECASE)
LACKS_ITS_BOTTOM = re.compile(r">(?!=)|(over|above|more than) \d|^\(", re.IGNORECASE)


def cuts_named_by(levels: Sequence[str]) -> tuple[float, ...]:
    """Nothing, unless the levels are bands that follow on from one another."""
    bands = natural_order(levels)
    bounds = [[float(each) for each in BOUND.findall(band)] for band in bands]
    is_bare = all(BOUND.fullmatch(band) for band in bands)
    if is_bare or any(len(each) not in (1, 2) for each in bounds) or any(len(each) != 2 for each in bounds[1:-1]):
        return ()
    if any(not 0 <= upper[0] - lower[-1] <= 1 for lower, upper in pairwise(bounds)):
        return ()
    cuts = tuple(each[0] for each in bounds[1:])
    return cuts if all(low < high for low, high in pairwise(cuts)) else ()


def into_levels(step: Step, levels: Sequence[str]) -> Step:
    """The step with the study's levels as its bands. Their names say on which side each cut falls."""
    bands = natural_order(levels)
    if len(bands) != len(step.cuts) + 1:
        raise InputError(f'"{step.name}" has {len(bands)} levels, so it needs {counted(len(bands) - 1, "cut")}.')
    said = [_falls_below(cut, *pair) for cut, pair in zip(step.cuts, pairwise(bands), strict=True)]
    usual = next((each for each in said if each is not None), step.cut_belongs == "below")
    below = [usual if each is None else each for each in said]
    if len(set(below)) == 1:
        return step.changed(labels=bands, cut_belongs="below" if usual else "above")
    rules = [
        Rule(when=(Filter(column=step.source, operator="<=" if is_below else "<", value=cut),), then=band)
        for cut, is_below, band in zip(step.cuts, below, bands, strict=False)
    ]
    return Step(name=step.name, rules=tuple(rules), otherwise=bands[-1])


def _falls_below(cut: float, lower: str, upper: str) -> bool | None:
    in_lower, in_upper = (cut in map(float, BOUND.findall(band)) for band in (lower, upper))
    if in_lower and (HOLDS_ITS_TOP.search(lower) or LACKS_ITS_TOP.search(lower)):
        return bool(HOLDS_ITS_TOP.search(lower))
    if in_upper and LACKS_ITS_BOTTOM.search(upper):
        return True
    if in_lower != in_upper:
        return in_lower
    return False if in_upper and len(BOUND.findall(upper)) == 1 else None
