"""Measurements in other units, and codes that stand for missing ones."""

import math
from collections.abc import Iterator

import numpy as np

from dashboard_core.arrays import Floats
from dashboard_core.checks.missing_codes import CODES, suspect_codes
from dashboard_core.data.cohort import number_text
from dashboard_core.data.prepare import CONVERSIONS, Conversion
from dashboard_core.phrases import listed
from dashboard_core.recipes.inputs import Input
from dashboard_core.scoring.flaws import far_outside
from dashboard_core.scoring.matching.answers import Answer, Question, accepting, mapping, option
from dashboard_core.scoring.matching.likeness import MISSING, plain_name
from dashboard_core.scoring.matching.survey import FEW_ROWS, FEWEST_COMPARED, Survey
from dashboard_core.spec import Matching, Step

FAR_SHARE = 0.05
# Two cohorts seldom differ by this factor, and two units seldom by less.
OTHER_SCALE = 1.6
FEWEST_IN_A_HEAP = 5
LEAST_CODE_IN_A_TAIL = 99
MOST_SORTED = 5_000
MOST_CONVERSIONS = 3
POWERS_OF_TEN = tuple(Conversion("", "", "", 10.0**power) for power in (1, 2, 3, -1, -2, -3))
QUANTITIES = {"height": "length", "waist": "length", "age": "time", "crp": "c-reactive", "hemoglobin": "haemoglobin"}
RIGHT = "They are right as they are"


def number_questions(survey: Survey, name: str) -> Iterator[Question]:
    """Codes come first, since they would be converted with the rest."""
    if question := _codes(survey, name) or _units(survey, name):
        yield question


def _codes(survey: Survey, name: str) -> Question | None:
    summary, found = survey.summary(name), survey.matched.found
    if survey.file.kinds.get(name) != "number":
        return None
    if not (values := found[name].dropna().to_numpy()).size:
        return None
    is_remade = any(step.name == name for step in survey.file.own_steps)
    codes = set(suspect_codes(values)) if is_remade else _unlike_codes(summary, values)
    answered = survey.file.matching.column(name).levels
    codes = {code for code in codes if number_text(code) not in answered and not _is_handled(survey, name, code)}
    rows = sum(int(np.count_nonzero(values == code)) for code in codes)
    if not rows or (survey.use.notes_each_line and rows <= FEW_ROWS):
        return None
    texts = [number_text(code) for code in sorted(codes)]
    answers = (
        mapping(name, dict.fromkeys(texts, MISSING), "Treat as missing"),
        mapping(name, dict(zip(texts, texts, strict=True)), RIGHT),
    )
    message = (
        f'"{name}" is {listed(texts)} in {survey.rows_in_words(rows)}, well apart from its other values. Such a code '
        "often means that the value is not known."
    )
    is_elsewhere = found.drop(columns=name).select_dtypes("number").isin(codes).any(axis=None)
    everywhere = "" if is_elsewhere else f"{option('--missing', ','.join(texts))} (missing in every column)"
    return Question("missing_codes", name, "question", message, answers, everywhere)


def _is_handled(survey: Survey, name: str, code: float) -> bool:
    return any(step.source == name and number_text(code) in step.missing for step in survey.file.steps)


def _unlike_codes(summary: Input, values: Floats) -> set[float]:
    """A heap may be of any value beyond the study's range, as 0 is for an unmeasured BMI, or of a usual code in a long
    tail. Codes at the ends of that range were in the study too.
    """
    far = values[far_outside(summary, values)]
    lower, upper = summary.quartiles
    tail = values[values > upper + 3 * (upper - lower)] if upper > lower else far
    suspects = suspect_codes(values) if np.isin([values.min(), values.max()], CODES).any() else ()
    codes = {code for code in suspects if code in far or np.sum(values == code) >= FEWEST_IN_A_HEAP}
    codes |= {*_heap(far[far < summary.low], 0.9), *_heap(far[far > summary.high], 0.9)}
    codes |= {code for code in _heap(tail, 0.3) if code in CODES and code >= LEAST_CODE_IN_A_TAIL}
    return codes - {summary.low, summary.high}


def _heap(values: Floats, share: float) -> list[float]:
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[counts >= max(FEWEST_IN_A_HEAP, share * values.size)].tolist()


def _units(survey: Survey, name: str) -> Question | None:
    summary = survey.summary(name)
    if summary.is_category or summary.missing_share == 1 or survey.file.matching.column(name).accepted:
        return None
    values = survey.matched.frame[name].to_numpy()
    answered = [float(new) for old, new in survey.file.matching.column(name).levels.items() if old == new != MISSING]
    values = values[np.isfinite(values) & ~np.isin(values, answered)]
    trained = survey.file.needs.trained.get(name, summary)
    if not (values.size and _is_unlike(summary, values) and _is_unlike(trained, values)):
        return None
    far = int(far_outside(summary, values).sum())
    low, middle, high = np.quantile(values, [0.25, 0.5, 0.75])
    message = f'"{name}" is mostly {_span(low, high)} here, and was {_span(*summary.quartiles)} in the study.'
    if summary.quartiles[0] <= middle <= summary.quartiles[1] or values.size < FEWEST_IN_A_HEAP:
        message = f'"{name}" is far outside the study\'s range in {survey.rows_in_words(far)}.'
    is_remade = any(step.name == name for step in survey.file.own_steps)
    answers = (*([] if is_remade else _conversions(summary, values)), accepting(name, RIGHT))
    otherwise = f"{option('--convert', name)} FACTOR"
    return Question("units", name, "question", f"{message} Is it in other units?", answers, otherwise)


def _is_unlike(summary: Input, values: Floats) -> bool:
    """Many values are out of range. Or, as a skewed measurement allows, all are in range but on another scale."""
    far = np.count_nonzero(far_outside(summary, values))
    if far > values.size / 2 or far > max(FEW_ROWS, FAR_SHARE * values.size):
        return True
    if values.size < FEWEST_COMPARED:
        return False
    low, middle, high = np.quantile(values[:: 1 + values.size // MOST_SORTED], [0.25, 0.5, 0.75])
    is_apart = high < summary.quartiles[0] or low > summary.quartiles[1]
    return bool(is_apart and middle * summary.fill > 0 and not 1 / OTHER_SCALE < middle / summary.fill < OTHER_SCALE)


def _conversions(summary: Input, values: Floats) -> list[Answer]:
    """Those that the column's name points to and that bring it into line, or else the power of ten that does."""

    def distance(conversion: Conversion) -> float:
        spread = (summary.quartiles[1] - summary.quartiles[0]) or summary.sd or 1
        converted = values * conversion.factor + conversion.offset
        return math.inf if _is_unlike(summary, converted) else abs(np.median(converted) - summary.fill) / spread

    words = {QUANTITIES.get(word, word) for word in plain_name(summary.name).split()}
    fitting = sorted((each for each in (*CONVERSIONS, *POWERS_OF_TEN) if distance(each) < 1), key=distance)
    named = [each for each in fitting if words & {*plain_name(each.quantity).replace(",", "").split()} - {"or", "d"}]
    best = (named or [each for each in fitting if not each.quantity][:1] or fitting)[:MOST_CONVERSIONS]
    return [_converting(summary.name, each, bool(named), len(named) == 1) for each in best]


def _converting(name: str, conversion: Conversion, is_named: bool, is_suggested: bool) -> Answer:
    # An exact division keeps its digits, or 720 months would fall short of 60 years.
    digits = 15 if math.isclose(1 / conversion.factor, float(f"{1 / conversion.factor:.5g}"), rel_tol=1e-12) else 6
    factor, offset = (float(f"{each:.{digits}g}") for each in (conversion.factor, conversion.offset))
    units = (conversion.old, conversion.new) if conversion.quantity else None
    step = Step(name=name, factor=factor, offset=offset, units=units)
    label = f"Convert {conversion.old} to {conversion.new}" if is_named else conversion.label
    label = label if conversion.quantity else f"Multiply by {number_text(factor)}"
    key = option("--convert", name, ",".join(map(number_text, (factor, offset) if offset else (factor,))))
    return Answer(key, label, None, Matching(prepare=(step,)), is_suggested)


def _span(low: float, high: float) -> str:
    return " to ".join(dict.fromkeys(number_text(float(f"{each:.3g}")) for each in (low, high)))
