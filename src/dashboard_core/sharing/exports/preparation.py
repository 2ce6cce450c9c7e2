"""From a file's columns to a model's predictors, as expressions."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from operator import or_

from dashboard_core.data.prepare import inputs, needed
from dashboard_core.data.prepare.columns import as_text, band_labels
from dashboard_core.data.reading.entries import fold
from dashboard_core.errors import InputError
from dashboard_core.scoring.risks import needs_of
from dashboard_core.sharing.exports.expressions import FALSE, choose, number, pick, total
from dashboard_core.sharing.exports.formulas import translate
from dashboard_core.sharing.exports.questions import Question, as_number
from dashboard_core.sharing.exports.values import Levels, Numbers, Values, all_true, band, known
from dashboard_core.spec import Filter, Rule, Step
from dashboard_core.spec.reading import ColumnReading
from dashboard_core.study.model_file import NamedModel

READABLE = ("number", "category")


class Preparation:
    """Takes a model's steps in order.

    Dates, free text and ranges of codes are beyond the four languages. What is made from them is asked for instead,
    and those steps are listed as taken `beforehand`.
    """

    def __init__(self, named: NamedModel) -> None:
        needs = needs_of([named])
        self.expected, self.steps, self.reading = needs.expected, needs.steps, named.reading
        self.predictors = {each.name: each for each in named.model.inputs}
        self.questions: dict[str, Question] = {}
        self.beforehand: list[Step] = []
        self.made: dict[str, Values] = {}
        for step in self.steps:
            if step.action in MAKERS and all(map(self._is_readable, inputs(step))):
                self.made[step.name] = MAKERS[step.action](self, step)
            else:
                self._ask_instead(step)
        for name in self.predictors:
            self.column(name)

    def column(self, name: str) -> Values:
        if name not in self.made:
            summary, own = self.expected[name].summary, needed(self.steps, [name])
            # The training rows describe it better than the whole file, which has missing codes and excluded people.
            is_plain = not own or (not summary.is_category and all(step.missing and not step.column for step in own))
            summary = self.predictors.get(name, summary) if is_plain else summary
            given = self.reading.columns.get(name, ColumnReading())
            corrections = {**given.replace, **dict.fromkeys((*self.reading.missing, *given.missing))}
            self._ask(Question(summary, corrections))
        return self.made[name]

    def _ask(self, question: Question) -> None:
        self.questions[question.name], self.made[question.name] = question, question.values

    def _is_readable(self, name: str) -> bool:
        return name in self.made or self.expected[name].kind in READABLE

    def _ask_instead(self, step: Step) -> None:
        self.beforehand.append(step)
        is_last = all(later.name != step.name for later in self.steps[self.steps.index(step) + 1 :])
        if is_last and step.name not in self.questions:
            if step.name in self.predictors:
                return self._ask(Question(self.predictors[step.name]))
            if (made := self.expected[step.name]).is_derived:
                return self._ask(Question(made.summary)) if made.kind in READABLE else None
        raise InputError(
            f'The step that makes "{step.name}" uses dates, text or ranges of codes, which an export cannot work out, '
            "and another step uses the same name. Give its result a name of its own, or share a model file."
        )

    def numbers(self, name: str) -> Numbers:
        values = self.column(name)
        assert isinstance(values, Numbers)
        return values

    def as_levels(self, step: Step) -> Levels:
        """A number has a level for each code that the study had, or that a step names."""
        if isinstance(values := self.column(step.source), Levels):
            return values
        summaries = [*self.predictors.values(), *(each.summary for each in self.expected.values())]
        related = {step.source, step.name, *(each.name for each in self.steps if step.name in inputs(each))}
        texts = [level for each in summaries if each.name in related for level in each.levels]
        for each in (each for each in self.steps if each.name in related):
            texts += [*each.levels, *each.missing, *re.findall(r"-?[\d.]+", each.formula)]
            texts += [text for condition in each.conditions for text in condition.texts]
        return values.as_levels(sorted({code for code in map(as_number, texts) if code is not None}))

    def truth(self, condition: Filter) -> Numbers:
        values, sign = self.column(condition.column), condition.operator
        if condition.value is None:
            return Numbers.truth(values.gap if sign == "missing" else ~values.gap)
        if isinstance(values, Levels):
            found = values.among(condition.texts)
        elif sign in ("in", "not in"):
            found = values.among(list(map(float, condition.texts)))
        else:
            return values.compared(sign, known(float(condition.texts[0])))
        return Numbers.truth(found if sign in ("=", "in") else ~found, values.gap)

    def holds(self, rule: Rule) -> Numbers:
        return all_true([self.truth(condition) for condition in rule.when])


def _without_codes(columns: Preparation, step: Step) -> Values:
    if isinstance(values := columns.column(step.source), Numbers):
        return replace(values, gap=values.gap | values.among(list(map(float, step.missing))))
    codes = set(map(fold, step.missing))
    return Levels.of(values.place, [None if name and fold(name) in codes else name for name in values.names])


def _merged(columns: Preparation, step: Step) -> Levels:
    old, renamed = columns.as_levels(step), {fold(level): new for level, new in step.levels.items()}
    other = None if step.otherwise is None else as_text(step.otherwise)
    return Levels.of(
        old.place, [None if name is None else renamed.get(fold(name), other or name) for name in old.names]
    )


def _banded(columns: Preparation, step: Step) -> Levels:
    values, labels = columns.numbers(step.source), band_labels(step)
    return Levels(tuple(labels), choose(values.gap, len(labels) + 1, band(values.value, step.cuts, step.cut_belongs)))


def _converted(columns: Preparation, step: Step) -> Numbers:
    values = columns.numbers(step.source)
    return replace(values, value=values.value * (step.factor or 1) + step.offset)


def _points(columns: Preparation, step: Step) -> Numbers:
    truths = [columns.holds(rule) for rule in step.points]
    points = total(truth.value * float(rule.then) for truth, rule in zip(truths, step.points, strict=True))
    return Numbers(points, reduce(or_, (truth.gap for truth in truths), FALSE))


def _by_rules(columns: Preparation, step: Step) -> Values:
    """The first rule that holds decides. If an earlier one might have, the answer is missing."""
    results = [*(rule.then for rule in step.rules), step.otherwise, None]
    place = number(len(step.rules))
    for index, rule in reversed(list(enumerate(step.rules))):
        truth = columns.holds(rule)
        place = choose(truth.gap, len(results) - 1, choose(truth.among([1]), index, place))
    levels = Levels.of(place, [None if each is None else as_text(each) for each in results])
    if any(isinstance(each, str) for each in results):
        return levels
    return Numbers(pick(place, (float(each or 0) for each in results)), levels.gap)


MAKERS: dict[str, Callable[[Preparation, Step], Values]] = {
    "formula": lambda columns, step: translate(step.formula, columns.column),
    "missing": _without_codes,
    "kind": Preparation.as_levels,
    "levels": _merged,
    "cuts": _banded,
    "factor": _converted,
    "points": _points,
    "rules": _by_rules,
}
