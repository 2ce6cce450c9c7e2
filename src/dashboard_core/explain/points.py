"""A points score as it goes on paper: the points for each answer, and the risk of each total."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dashboard_core.arrays import Ints
from dashboard_core.data.cohort import number_text
from dashboard_core.data.groups import AS_HEADINGS, band_names
from dashboard_core.evaluation.results import Results
from dashboard_core.learners.model import Model
from dashboard_core.recipes.coding import Coding
from dashboard_core.recipes.inputs import Input
from dashboard_core.study.final import FINAL
from dashboard_core.tables.rows import Row, from_rows

MOST_LEVELS_LISTED = 12
ANY_OTHER, NOT_KNOWN = "Any other", "Not known"
UNSEEN_TOTAL = "No one who trained the score had so extreme a total."


@dataclass(frozen=True, eq=False)
class Card:
    """`points` has a `variable`, `level` and `points` on each line. `risks` has each `total` that can be reached."""

    points: pd.DataFrame
    risks: pd.DataFrame


def is_points_score(model: Model) -> bool:
    return "points" in model.parameters


def card_of(model: Model) -> Card:
    """Each predictor's lowest answer gets 0. One that rounds to no points at all is left off."""
    recipe, per_unit = model.recipe, model.parameters["points"]
    assert recipe is not None
    sources, lowest = np.array([term.source for term in model.terms]), np.zeros(per_unit.size)
    lines: list[Row] = []
    totals = np.zeros(1, dtype=int)
    for source, (each, coding) in enumerate(zip(recipe.inputs, recipe.codings, strict=True)):
        if (own := sources == source).any():
            coded = coding.apply(np.array([each.low, each.high])) if coding.table is None else coding.table
            answers = (coded - recipe.centre[model.columns][own]) / recipe.spread[model.columns][own]
            scores = answers @ per_unit[own]
            lowest[own], points = answers[scores.argmin()], np.rint(scores - scores.min()).astype(int)
            totals = np.unique(np.add.outer(totals, points))
            if points.any():
                lines += [{"variable": each.name, "level": a, "points": b} for a, b in _answers(each, coding, points)]
    risks = model.predict_from(lowest + np.outer(totals, per_unit / (per_unit @ per_unit or 1)))[:, 1]
    first, last = np.rint(model.parameters["extent"] - lowest @ per_unit)
    notes = np.where((totals < first) | (totals > last), UNSEEN_TOTAL, "")
    return Card(
        from_rows(lines, "variable level points"), pd.DataFrame({"total": totals, "risk": risks, "note": notes})
    )


def _answers(each: Input, coding: Coding, points: Ints) -> Iterator[tuple[str, int]]:
    """Neighbouring bands with the same points are one. A gap scores as the median or the commonest level does."""
    if each.is_category:
        usual, is_long = points[int(each.fill)], len(each.levels) > MOST_LEVELS_LISTED
        yield from (pair for pair in zip(each.levels, points, strict=True) if not (is_long and pair[1] == usual))
        yield from [(ANY_OTHER, usual)] * is_long
    elif coding.cuts:
        usual, changes = points[np.searchsorted(coding.cuts, each.fill, side="right")], np.flatnonzero(np.diff(points))
        names = band_names(np.array(coding.cuts)[changes], AS_HEADINGS)
        yield from zip(names, points[np.append(0, changes + 1)], strict=True)
    else:
        usual = points[int(each.fill == each.high)]
        yield from zip(map(number_text, (each.low, each.high)), points, strict=True)
    yield NOT_KNOWN, usual


def cards(results: Results) -> dict[str, Card]:
    """Of these models, and of the final model if it was made from one of them."""
    study, task = results.study, results.task
    names = [fit.name for fit in results.fits if fit.developments]
    names += [FINAL] * bool((final := study.final(task)) and final.source in names)
    return {name: card_of(model) for name in names if is_points_score(model := study.model(task, name))}


def points(results: Results) -> pd.DataFrame:
    lines = [
        {"model": name, **line} for name, card in cards(results).items() for line in card.points.to_dict("records")
    ]
    return from_rows(lines, "model variable level points")


def points_risk(results: Results) -> pd.DataFrame:
    lines = [{"model": name, **line} for name, card in cards(results).items() for line in card.risks.to_dict("records")]
    return from_rows(lines, "model total risk note")
