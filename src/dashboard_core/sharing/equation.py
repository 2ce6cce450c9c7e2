"""A regression model as an equation in the predictors' own units and levels."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.data.cohort import number_text
from dashboard_core.data.prepare import in_words, needed
from dashboard_core.errors import InputError
from dashboard_core.learners import model_label
from dashboard_core.learners.model import Model
from dashboard_core.recipes.coding import Coding, spline_weights
from dashboard_core.recipes.fitted import FittedRecipe
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.choosing import Models, choose_model, opened
from dashboard_core.sharing.baseline import risk_from_hazards
from dashboard_core.sharing.steps import masked
from dashboard_core.study.disclosure import identifying_columns, without_identifiers
from dashboard_core.study.model_file import NamedModel
from dashboard_core.study.study import Study

DIGITS = 8
NAMES_RARE_LEVELS = "This may name levels that very few people had. To share it, print it from a model file."
# What is multiplied, and its coefficient for each class or cause. The empty text is the constant.
Terms = Iterator[tuple[str, Floats]]


def has_equation(model: Model) -> bool:
    return model.learner.family == "regression"


def equation(models: Models, model: str, **task: str | None) -> str:
    """The equation of a regression model in a study or a model file, as plain text."""
    source = opened(models)
    return equation_of(choose_model(source, model, **task), source if isinstance(source, Study) else None)


def equation_of(named: NamedModel, study: Study | None = None) -> str:
    """With its `study`, the record numbers that a condition or a step quotes are withheld, as a model file's are."""
    if study and (named.population or named.steps):
        safe = without_identifiers(study, identifying_columns(study))
        population = NamedModel.of(safe, safe.task(**dict(named.task)), named.name).population
        named = replace(named, population=population, steps=masked(study, safe, named.steps))
    model = named.model
    if model.recipe is None or not has_equation(model):
        raise InputError(
            f'"{named.name}" is not a regression model, so it has no equation. Share it in a model file instead.'
        )
    # A column whose spread is small beside its centre loses that many digits when the two are multiplied out.
    lost = math.log10(max(np.abs(model.recipe.centre / model.recipe.spread).max(), 1))
    writer = _Writer(model.recipe, min(DIGITS + round(lost), 17))
    coefficients, intercept = _unscaled(model, model.recipe)
    terms = list(writer.terms(coefficients, intercept))
    risks = writer.hazards(terms, model) if model.has_hazards else writer.risks(terms, len(model.classes))
    return "\n".join(
        [*_heading(named), "", *_derived(named), *writer.transforms(coefficients), *risks, "", *_gaps(model.recipe), ""]
    )


def _unscaled(model: Model, recipe: FittedRecipe) -> tuple[Floats, Floats]:
    """Coefficients of every coded column before scaling, and the intercept, with any log odds adjusted."""
    coefficients = np.zeros((len(recipe.terms), model.parameters["coefficients"].shape[1]))
    coefficients[model.columns] = model.parameters["coefficients"]
    coefficients /= recipe.spread[:, None]
    intercept = -recipe.centre @ coefficients
    if model.has_hazards:
        return coefficients, intercept
    intercept += model.parameters["intercept"]
    for adjustment in model.adjustments:
        # The softmax's normalising term drops out just when every class takes the same amount of it.
        if np.ptp(adjustment.matrix.sum(axis=0)) > 1e-12:
            raise InputError(f"{adjustment.reason} leaves this model with no single equation. Use a model file.")
        coefficients, intercept = coefficients @ adjustment.matrix, intercept @ adjustment.matrix + adjustment.shift
    return coefficients, intercept


@dataclass(frozen=True, eq=False)
class _Writer:
    recipe: FittedRecipe
    digits: int

    def number(self, value: float) -> str:
        return f"{value:.{self.digits}g}"

    def less(self, symbol: str, value: float) -> str:
        return f"{symbol} {'+' if value < 0 else '-'} {self.number(abs(value))}"

    def used(self, coefficients: Floats) -> Iterator[tuple[str, Input, Coding, Floats]]:
        """Each predictor with an effect: its symbol, and its own rows of the coefficients."""
        sources = np.array([-1 if term.partner else term.source for term in self.recipe.terms])
        multiplied = {name for term in self.recipe.terms if term.partner for name in term.predictors}
        for source, (predictor, coding) in enumerate(zip(self.recipe.inputs, self.recipe.codings, strict=True)):
            if (own := coefficients[sources == source]).any() or predictor.name in multiplied:
                yield _symbol(predictor) if coding.power is None else f"z{source + 1}", predictor, coding, own

    def transforms(self, coefficients: Floats) -> list[str]:
        def box_cox(base: str, power: float) -> str:
            return f"(({base})^({self.number(power)}) - 1) / ({self.number(power)})" if power else f"ln({base})"

        lines = []
        for symbol, predictor, coding, _ in self.used(coefficients):
            if coding.power is not None:
                value = _symbol(predictor)
                above, below = box_cox(f"1 + {value}", coding.power), box_cox(f"1 - {value}", 2 - coding.power)
                lines.append(f"{symbol} = {above} if {value} >= 0 else -{below}")
        return ["# Yeo-Johnson transforms", *lines, ""] if lines else []

    def terms(self, coefficients: Floats, intercept: Floats) -> Terms:
        yield "", intercept
        columns: dict[int, list[tuple[str, Floats]]] = {}
        for symbol, predictor, coding, own in self.used(coefficients):
            yield from self.effect(symbol, predictor, coding, own)
            for term, unit in zip(coding.terms, np.eye(len(own)), strict=True):
                columns[self.recipe.terms.index(term)] = list(self.effect(symbol, predictor, coding, unit[:, None]))
        for each, own in zip(self.recipe.products[::-1], coefficients[::-1], strict=False):
            first = self.factor(columns[each.first], each.first_centre)
            yield f"{first} * {self.factor(columns[each.second], each.second_centre)}", own

    def factor(self, parts: list[tuple[str, Floats]], centre: float) -> str:
        constant = sum(value.item() for text, value in parts if not text) - centre
        rest = [f"{self.number(value.item())} * {text}" for text, value in parts if text and value.item()]
        return f"({' + '.join([*rest, self.number(constant)])})"

    def effect(self, symbol: str, predictor: Input, coding: Coding, own: Floats) -> Terms:
        if coding.table is not None:
            effects = coding.table @ own
            usual = int(np.searchsorted(coding.cuts, predictor.fill, "right") if coding.cuts else predictor.fill)
            yield "", effects[usual]
            yield from zip(_conditions(symbol, predictor, coding), effects - effects[usual], strict=True)
            return
        yield symbol, own[0] - coding.tilts @ own[1:]
        if len(coding.knots) == 1:
            yield f"({self.less(symbol, coding.knots[0])})^2", own[1]
        elif coding.knots:
            for knot, weights in zip(coding.knots, spline_weights(coding.knots).T, strict=True):
                yield f"max({self.less(symbol, knot)}, 0)^3", weights @ own[1:]

    def total(self, name: str, terms: list[tuple[str, Floats]], weights: Floats) -> list[str]:
        """One linear predictor, which is the classes' or causes' coefficients times these `weights`."""
        weighted = [(text, float(values @ weights)) for text, values in terms]
        constant = sum(value for text, value in weighted if not text)
        return [f"{name} = {self.number(constant)}"] + [
            f"    {'-' if value < 0 else '+'} {self.number(abs(value))} * {text}"
            for text, value in weighted
            if text and value
        ]

    def hazards(self, terms: list[tuple[str, Floats]], model: Model) -> list[str]:
        causes = zip(("log_hazard", "log_competing"), np.eye(model.parameters["baseline"].shape[1]), strict=False)
        lines = [line for name, weights in causes for line in (*self.total(name, terms, weights), "")]
        return [*lines, *risk_from_hazards(model)]

    def risks(self, terms: list[tuple[str, Floats]], classes: int) -> list[str]:
        """Each class's log odds against the first, then the risks."""

        def log_odds(name: str, index: int) -> list[str]:
            return self.total(name, terms, np.eye(classes)[index] - np.eye(classes)[0])

        if classes == 2:
            return [*log_odds("log_odds", 1), "", "risk = 1 / (1 + exp(-log_odds))"]
        lines = [line for index in range(1, classes) for line in (*log_odds(f"log_odds{index + 1}", index), "")]
        odds = ["1", *(f"exp(log_odds{index + 1})" for index in range(1, classes))]
        return [*lines, f"total = {' + '.join(odds)}", *(f"risk{k} = {each} / total" for k, each in enumerate(odds, 1))]


def _one_line(text: str) -> str:
    return " ".join(text.splitlines())


def _quoted(level: object) -> str:
    return json.dumps(level, ensure_ascii=False)


def _symbol(predictor: Input) -> str:
    return f"[{_one_line(predictor.name).replace(']', ']]')}]"


def _conditions(symbol: str, predictor: Input, coding: Coding) -> list[str]:
    if predictor.is_category:
        return [f"({symbol} is {_quoted(level)})" for level in predictor.levels]
    cuts = [number_text(cut) for cut in coding.cuts]
    between = [f"({low} <= {symbol} < {high})" for low, high in pairwise(cuts)]
    return [f"({symbol} < {cuts[0]})", *between, f"({symbol} >= {cuts[-1]})"]


def _heading(named: NamedModel) -> list[str]:
    classes = named.model.classes
    risks = {"risk": classes[1]} if len(classes) == 2 else {f"risk{k}": name for k, name in enumerate(classes, 1)}
    lines = [
        f"{model_label(named.name)} for {named.task.outcome}, {named.origin}.",
        *(f"Included: {each.reason}." for each in named.model.adjustments),
        *([f"It applies where: {'; '.join(named.population)}."] if named.population else []),
        *(f"{symbol} is the probability of {_quoted(name)}." for symbol, name in risks.items()),
        "[name] is a predictor in its own units. A condition in brackets is 1 if true and 0 if not.",
        *([NAMES_RARE_LEVELS] if named.names_rare_levels else []),
    ]
    return [f"# {_one_line(line)}" for line in lines]


def _derived(named: NamedModel) -> list[str]:
    steps = needed(named.steps, [each.name for each in named.model.inputs])
    lines = [f"#   {_one_line(in_words(step))}" for step in steps]
    return ["# First prepare the predictors as in training, in this order:", *lines, ""] if lines else []


def _gaps(recipe: FittedRecipe) -> list[str]:
    if recipe.imputers:
        return ["# This is for complete records. The model fills a gap from the other predictors; use the model file."]
    used = [each for each, coding in zip(recipe.inputs, recipe.codings, strict=True) if coding.terms]
    values = [_quoted(each.typical) if each.is_category else number_text(each.fill) for each in used]
    lines = [f"#   {_symbol(each)} = {value}" for each, value in zip(used, values, strict=True)]
    return ["# In place of a missing value, or a level that training never saw, use:", *lines]
