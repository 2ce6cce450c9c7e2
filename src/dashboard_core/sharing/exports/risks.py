"""From a model's predictors to its columns, and from its scores to risks, as expressions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.learners.hazard_forms.trees import LOWEST_HAZARD_RATIO
from dashboard_core.learners.model import Model
from dashboard_core.learners.probabilities import SMALLEST, SMALLEST_SHARE
from dashboard_core.recipes.coding import Coding, spline_weights
from dashboard_core.recipes.fitted import FittedRecipe
from dashboard_core.recipes.impute import commonest
from dashboard_core.recipes.inputs import Input
from dashboard_core.sharing.exports.expressions import (
    FALSE,
    Expression,
    apply,
    choose,
    clip,
    exp,
    less,
    logistic,
    number,
    pick,
    total,
    weighted,
)
from dashboard_core.sharing.exports.values import Numbers, Values, band

Expressions = list[Expression]


@dataclass(frozen=True)
class Predictor:
    """Its `value` is a number, or a place among the levels in training. A gap or an unseen level `is_filled` in."""

    summary: Input
    value: Expression
    is_filled: Expression

    @classmethod
    def of(cls, summary: Input, values: Values) -> "Predictor":
        if isinstance(values, Numbers):
            return cls(summary, choose(values.gap, summary.fill, values.value).called(summary.name), values.gap)
        places = {level: place for place, level in enumerate(summary.levels)}
        value = pick(values.place, (places.get(name or "", summary.fill) for name in values.names))
        return cls(summary, value, less(0, pick(values.place, (name not in places for name in values.names))))

    @property
    def is_outside(self) -> Expression:
        """Of the range in training."""
        if self.summary.is_category:
            return FALSE
        if self.summary.is_binary:
            return ~Numbers(self.value).among([self.summary.low, self.summary.high])
        return less(self.value, self.summary.low) | less(self.summary.high, self.value)


def imputed(recipe: FittedRecipe, predictors: Sequence[Predictor]) -> list[Predictor]:
    """With gaps filled from the other predictors, if the recipe does that. Only ONNX can work out an "imputer"."""

    def block(each: Predictor) -> Expressions:
        if each.summary.is_category:
            return [pick(each.value, np.arange(len(each.summary.levels)) == at) for at in commonest(each.summary)]
        return [(each.value - each.summary.mean) / (each.summary.sd or 1)]

    found = list(predictors)
    blocks = list(map(block, found)) if recipe.imputers else []
    for imputer in recipe.imputers:
        own, summary = found[imputer.target], found[imputer.target].summary
        others = [column for place, each in enumerate(blocks) if place != imputer.target for column in each]
        whole = Expression("imputer", (number(1), *others), imputer)
        guesses = [Expression("column", (whole,), place) for place in range(len(blocks[imputer.target]))]
        if summary.is_category:
            best, guess = guesses[0], number(commonest(summary)[0])
            for level, each in zip(commonest(summary)[1:], guesses[1:], strict=True):
                best, guess = apply("max", best, each), choose(apply("less", best, each), level, guess)
        else:
            guess = clip(guesses[0] * summary.sd + summary.mean, summary.low, summary.high)
            if summary.is_binary:
                guess = choose(less((summary.low + summary.high) / 2, guess), summary.high, summary.low)
        found[imputer.target] = replace(own, value=choose(own.is_filled, guess, own.value))
        blocks[imputer.target] = block(found[imputer.target])
    return found


def coded(recipe: FittedRecipe, predictors: Sequence[Predictor]) -> Expressions:
    """The recipe's columns, before scaling."""
    pairs = zip(recipe.codings, predictors, strict=True)
    columns = [column for coding, each in pairs if coding.terms for column in _coded(coding, each.value)]
    return columns + [
        (columns[each.first] - each.first_centre) * (columns[each.second] - each.second_centre)
        for each in recipe.products
    ]


def scaled(model: Model, columns: Expressions) -> Expressions:
    """What the learner sees."""
    recipe = model.recipe
    assert recipe is not None
    return [(columns[place] - recipe.centre[place]) / recipe.spread[place] for place in model.columns]


def _coded(coding: Coding, value: Expression) -> Expressions:
    if coding.table is not None:
        place = band(value, coding.cuts) if coding.cuts else value
        return [pick(place, column) for column in coding.table.T]
    line = value if coding.power is None else _yeo_johnson(value, coding.power)
    if not coding.knots:
        return [line]
    if len(coding.knots) == 1:
        return [line, apply("power", line - coding.knots[0], 2) - line * coding.tilt]
    cubes = [apply("power", apply("max", line - knot, 0), 3) for knot in coding.knots]
    bends = zip(spline_weights(coding.knots), coding.tilts, strict=True)
    return [line, *(total(weighted([line, *cubes], [-tilt, *weights])) for weights, tilt in bends)]


def _yeo_johnson(value: Expression, power: float) -> Expression:
    size = apply("abs", value) + 1

    def box_cox(power: float) -> Expression:
        return (apply("power", size, power) - 1) / power if abs(power) > 1e-8 else apply("ln", size)

    return choose(less(value, 0), 0 - box_cox(2 - power), box_cox(power))


def linear_scores(model: Model, columns: Expressions) -> Expressions:
    """A regression's log odds of each class against the first, or its log hazard of each cause."""
    recipe = model.recipe
    assert recipe is not None
    slopes = model.parameters["coefficients"] / recipe.spread[model.columns, None]
    table = np.vstack([model.parameters.get("intercept", 0) - recipe.centre[model.columns] @ slopes, slopes])
    table = table if model.has_hazards else table[:, 1:] - table[:, :1]
    used = [columns[place] for place in model.columns]
    names = ["log hazard", "log hazard of the competing event"] if model.has_hazards else ["log odds"] * len(table.T)
    return [total([own[0], *weighted(used, own[1:])]).called(name) for own, name in zip(table.T, names, strict=False)]


def risks_from(model: Model, scores: Expressions) -> Expressions:
    """The event's risk, or each class's. The first class may be left out of the `scores`."""
    probabilities = LINKS[model.learner.contribution_scale](model, scores)
    for adjustment in model.adjustments:
        logs = [apply("ln", apply("max", each, SMALLEST)) for each in probabilities]
        pairs = zip(adjustment.matrix.T, adjustment.shift, strict=True)
        probabilities = _softmax(model, [total([shift, *weighted(logs, weights)]) for weights, shift in pairs])
    return probabilities[1:] if len(probabilities) == 2 else probabilities


def _of_both(risk: Expression) -> Expressions:
    return [1 - risk, risk]


def _shares(parts: Expressions) -> Expressions:
    whole = total(parts)
    return [each / whole for each in parts]


def _softmax(model: Model, scores: Expressions) -> Expressions:
    if len(model.classes) == 2:
        return _of_both(logistic(scores[1] - scores[0] if len(scores) == 2 else scores[0]))
    scores = [number(0)] * (len(model.classes) - len(scores)) + scores
    highest = reduce(partial(apply, "max"), scores)
    return _shares([exp(each - highest) for each in scores])


def _from_shares(model: Model, shares: Expressions) -> Expressions:
    held = [clip(each, SMALLEST_SHARE, 1 - SMALLEST_SHARE) for each in shares]
    return _of_both(held[0]) if len(held) == 1 else _shares(held)


def _from_ratios(model: Model, ratios: Expressions) -> Expressions:
    """Each step of time adds the chance of being free of every event, times that of any, times the event's share."""
    baseline = model.parameters["baseline"]
    if len(ratios) == 1:
        return _of_both(1 - exp(ratios[0] * -baseline[-1, 0]))

    def step(before: Floats, during: Floats) -> Expression:
        of_any = total(weighted(ratios, during))
        return exp(total(weighted(ratios, -before))) * (1 - exp(0 - of_any)) * (ratios[0] * during[0] / of_any)

    steps = zip(baseline[:-1], np.diff(baseline, axis=0), strict=True)
    return _of_both(total(step(before, during) for before, during in steps if during[0] > 0))


LINKS: dict[str, Callable[[Model, Expressions], Expressions]] = {
    "log odds": _softmax,
    "risk": _from_shares,
    "log hazard": lambda model, scores: _from_ratios(model, [exp(each) for each in scores]),
    "hazard ratio": lambda model, ratios: _from_ratios(
        model, [apply("max", each, LOWEST_HAZARD_RATIO) for each in ratios]
    ),
}
