"""A regression as a nomogram's scales: points for each predictor, and the risk at each total."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.data.groups import band_names
from dashboard_core.errors import InputError
from dashboard_core.explain.points import card_of, is_points_score
from dashboard_core.learners.hazards import cause_names
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.calculator import choices, in_words
from dashboard_core.scoring.uncertainty import risks_at, scores_of
from dashboard_core.sharing.exports.description import Description

WIDEST, MOST_SCALES, MOST_TICKS, GRID = 100, 60, 16, 400
# Of a scale's length, between two marks.
LONGEST_GAP = 0.2
RISKS = (0.001, 0.005, 0.01, 0.02, 0.03, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
COLUMNS = ["cause", "kind", "scale", "line", "value", "points"]
Row = tuple[str, str, str, int, str, float]


@dataclass(frozen=True, eq=False)
class _Scale:
    """`scores` are values by causes, less a typical person's. A value with no name only shapes the curve."""

    title: str
    names: list[str]
    scores: Floats
    is_curve: bool


def nomogram(description: Description) -> pd.DataFrame:
    """A row for each mark. A scale that turns back has a `line` for each direction, whose ends may have no `value`.

    With competing risks each cause has points of its own, and the risk has a scale for several competing totals.
    """
    description.require_equation("a nomogram")
    if not description.used:
        raise InputError(f'"{description.named.name}" gives everyone the same risk, so it has no nomogram.')
    groups = [list(_scales(description, group)) for group in _interacting(description)]
    lowest, highest = (
        np.array([extreme(np.vstack([each.scores for each in group]), axis=0) for group in groups])
        for extreme in (np.min, np.max)
    )
    widest = (highest - lowest).max(axis=0)
    # A points score keeps the points of its card.
    most = card_of(model).points["points"].max() if is_points_score(model := description.model) else WIDEST
    per_score = most / np.where(widest > 0, widest, 1)
    totals, causes = (highest - lowest).sum(axis=0) * per_score, cause_names(widest.size)
    rows: list[Row] = []
    for cause, name in enumerate(causes):
        rows += [
            (name, "points", "Points", 0, f"{mark:g}", mark) for mark in round_marks(0, most, min(most + 1, MOST_TICKS))
        ]
        for group, low in zip(groups, lowest[:, cause], strict=True):
            if any(each.scores[:, cause].any() for each in group):
                for each in group:
                    rows += _marks(name, each, (each.scores[:, cause] - low) * per_score[cause])
    start = _scores(description, {})[0] + lowest.sum(axis=0)
    rows += _risk_scales(description, start, per_score, totals)
    table = pd.DataFrame(rows, columns=COLUMNS)
    if len(table.groupby(["cause", "scale", "line"])) > MOST_SCALES * len(causes):
        raise _too_long(description)
    return table


def _too_long(description: Description) -> InputError:
    return InputError(
        f'The nomogram of "{description.named.name}" would have more than {MOST_SCALES} scales, too many to add up. '
        "Use the calculator, or fewer predictors."
    )


def _interacting(description: Description) -> list[list[Input]]:
    group_of = {each.summary.name: {each.summary.name} for each in description.used}
    for term in description.model.terms:
        if all(name in group_of for name in term.predictors):
            joined = set().union(*(group_of[name] for name in term.predictors))
            group_of |= dict.fromkeys(joined, joined)
    groups = dict.fromkeys(map(frozenset, group_of.values()))
    return [[each for each in description.model.inputs if each.name in group] for group in groups]


def _scores(description: Description, values: dict[str, Any]) -> Floats:
    """Of people who are typical in all else."""
    model = description.model
    rows = max((np.size(each) for each in values.values()), default=1)
    people = pd.DataFrame({each.name: each.typical for each in model.inputs} | values, range(rows))
    return scores_of(model, model.matrix(people))


def _steps(description: Description, predictor: Input) -> dict[str, float | str]:
    """The levels or bands of one that has them, each with a value that lies in it."""
    recipe = description.model.recipe
    assert recipe is not None
    if cuts := recipe.codings[recipe.inputs.index(predictor)].cuts:
        return dict(zip(band_names(list(cuts)), (cuts[0] - 1, *cuts), strict=True))
    return {in_words(each): each for each in choices(predictor)}


def _scales(description: Description, group: list[Input]) -> Iterator[_Scale]:
    """One predictor runs along the scale. It is drawn again at each level, or at round values, of its partners."""
    along, *partners = sorted(group, key=lambda each: -(len(_steps(description, each)) or math.inf))
    held = [
        _steps(description, each) or {in_words(mark): mark for mark in round_marks(each.low, each.high, 5)}
        for each in partners
    ]
    if math.prod(map(len, held)) > MOST_SCALES:
        raise _too_long(description)
    values: list[float | str]
    steps, labels, typical = _steps(description, along), description.labels, _scores(description, {})
    for chosen in product(*(each.items() for each in held)):
        pairs = list(zip(partners, chosen, strict=True))
        others = {each.name: value for each, (_, value) in pairs}
        if steps:
            names, values = list(steps), list(steps.values())
        else:
            grid = np.linspace(along.low, along.high, GRID).round(9)
            marks = _marks_along(grid, _scores(description, {along.name: grid, **others}))
            values = [*np.union1d(marks, grid).tolist()]
            names = [in_words(value) if value in marks else "" for value in values]
        scores = _scores(description, {along.name: values, **others})
        where = " and ".join(f"{labels.label(each.name)} is {name}" for each, (name, _) in pairs)
        title = labels.asking(along.name) + f", if {where}" * bool(where)
        yield _Scale(title, names if steps else _with_ends(names, values, scores), scores - typical, not steps)


def _marks_along(grid: Floats, scores: Floats) -> list[float]:
    """Round values, closer together where the curve is steep. Whole ones stay whole, since they may be counts."""
    travelled = np.append(0, np.abs(np.diff(scores, axis=0)).sum(axis=1).cumsum())
    marks = round_marks(grid[0], grid[-1], MOST_TICKS)
    are_whole = all(float(each).is_integer() for each in marks)
    for _ in range(2):
        for low, high in pairwise(sorted({grid[0], *marks, grid[-1]})):
            if np.ptp(np.interp([low, high], grid, travelled)) > LONGEST_GAP * travelled[-1]:
                marks += [each for each in round_marks(low, high, 6) if each.is_integer() or not are_whole]
    return marks


def _with_ends(names: list[str], values: list[float | str], scores: Floats) -> list[str]:
    """Each turn and each end is named too, to three digits."""
    ends = {place for own in scores.T for place in _turns(own)}
    return [
        name or (in_words(float(f"{value:.3g}")) if place in ends else "")
        for place, (name, value) in enumerate(zip(names, values, strict=True))
    ]


def _turns(points: Floats) -> list[int]:
    steps = np.diff(points)
    moving = np.flatnonzero(np.abs(steps) > 1e-9)
    return [0, *moving[1:][np.diff(np.sign(steps[moving])) != 0].tolist(), points.size - 1]


def _marks(cause: str, scale: _Scale, points: Floats) -> Iterator[Row]:
    turns = _turns(points) if scale.is_curve else [0, points.size - 1]
    for line, (first, last) in enumerate(pairwise(turns)):
        for place in (place for place in range(first, last + 1) if scale.names[place]):
            yield cause, "number" if scale.is_curve else "level", scale.title, line, scale.names[place], points[place]


def _risk_scales(description: Description, start: Floats, per_score: Floats, totals: Floats) -> Iterator[Row]:
    """Totals end where the risk passes its last mark, since few people have the worst of everything."""
    grid, has_competing = np.linspace(0, totals[0], 10 * GRID), totals.size > 1
    competing = round_marks(0, totals[1], 7) if has_competing and totals[1] else [0.0]
    curves = [
        risks_at(
            description.model, start + np.column_stack([grid, np.full_like(grid, other)])[:, : totals.size] / per_score
        )
        for other in competing
    ]
    top = min(1.05 * np.interp(RISKS[-1], np.min(curves, axis=0), grid), totals[0]) or totals[0]
    section = f"Risk of {description.event}" * has_competing
    title = "Total points" + " for the event" * has_competing
    yield from ((section, "total", title, 0, in_words(mark), mark) for mark in round_marks(0, top, MOST_TICKS))
    yield section, "total", title, 0, "", top
    for other, risks in zip(competing, curves, strict=True):
        title = f"At {other:g} competing points" if has_competing else f"Risk of {description.event}"
        marks = [each for each in RISKS if risks[0] <= each <= risks[-1]]
        for mark in marks if len(marks) > 4 else round_marks(risks[0], risks[-1], 8):
            yield section, "risk", title, 0, f"{100 * mark:.6g}%", float(np.interp(mark, risks, grid))


def round_marks(low: float, high: float, most: int) -> list[float]:
    """At most so many round numbers, all within the range."""
    if not high > low:
        return [low]
    power = 10.0 ** math.floor(math.log10((high - low) / most))
    step = next(each * power for each in (1, 2, 5, 10) if (high - low) / (each * power) < most)
    return [float(f"{count * step:.12g}") for count in range(math.ceil(low / step), math.floor(high / step) + 1)]
