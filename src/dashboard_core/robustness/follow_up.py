"""The time and the status of a second file. A wrong unit or code would give results that look sound, so it asks."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.checks.finding import Finding
from dashboard_core.data.cohort import as_levels
from dashboard_core.errors import InputError
from dashboard_core.outcomes.task import Task
from dashboard_core.outcomes.times import DAYS_IN, NO, YES, too_few_reach, unit_named
from dashboard_core.phrases import listed
from dashboard_core.robustness.second_file import meanings_of, not_validated
from dashboard_core.scoring.matching.answers import Answer, Question, accepting, mapping, option, questions_among
from dashboard_core.scoring.matching.file import Matched, SecondFile
from dashboard_core.scoring.matching.likeness import plain_name
from dashboard_core.spec import Matching, Step
from dashboard_core.stats.follow_up import CENSORED, COMPETING, EVENT, FollowUp
from dashboard_core.study.study import Study
from dashboard_core.training.splitting import FEWEST_IN_A_CLASS

MEANINGS = {EVENT: "the event", COMPETING: "a competing event", CENSORED: "censored"}
# The nearest two units, weeks and months, differ by more than this, and two cohorts' follow-up seldom does.
OTHER_UNIT = 3
CLEARLY = 1.25
MOST_UNITS_OFFERED = 4
FEWEST_MISSED = 5
TOO_SHORT = f"Fewer than {FEWEST_IN_A_CLASS} people in the file were followed to the horizon with no event"
NONE_COMPETED = (
    "No one in this file had a competing event by the horizon, though some in the original did. If the file counts "
    "them as censored, its observed risk is too high."
)


def with_follow_up_questions(
    study: Study, tasks: Sequence[Task], file: SecondFile, matched: Matched, found: Sequence[Finding]
) -> list[Finding]:
    """`found` are the findings about the file's values, which know nothing of what a time or a status means."""
    for task in (each for each in tasks if each.target.follow_up):
        found = list(_Comparison(study, task, file, matched).revised(found))
    return list(found)


def followed_long_enough(tasks: Sequence[Task]) -> list[Task]:
    """Nothing can be said of the risk by a horizon that the file's follow-up stops short of."""
    reasons = [
        too_few_reach(task.target.observed(task.rows).sampling, FEWEST_IN_A_CLASS, " in this file") for task in tasks
    ]
    if all(reasons):
        raise InputError(
            f'"{tasks[0].key.outcome}" cannot be validated. {reasons[0]} That means training again, so first check '
            "that the file's times are in the study's unit."
        )
    notes = [not_validated(task, TOO_SHORT) for task, reason in zip(tasks, reasons, strict=True) if reason]
    kept = [task for task, reason in zip(tasks, reasons, strict=True) if not reason]
    return [replace(task, warnings=(*notes, *task.warnings)) for task in kept]


def competing_warnings(before: FollowUp | None, now: FollowUp | None) -> Iterator[str]:
    if before and now and before.competed.mean() * now.time.size >= FEWEST_MISSED and not now.competed.any():
        yield NONE_COMPETED


@dataclass(frozen=True, eq=False)
class _Comparison:
    study: Study
    task: Task
    file: SecondFile
    matched: Matched

    @property
    def before(self) -> FollowUp:
        assert self.task.target.follow_up is not None
        return self.task.target.follow_up.take(self.task.rows)

    def revised(self, found: Sequence[Finding]) -> Iterator[Finding]:
        outcome = self.study.spec.outcome(self.task.key.outcome)
        remade = {step.name for step in self.file.steps if not (step.missing or step.kind)}
        # Where the study's own steps make them, the columns behind them are checked like any others.
        time, status = (
            name if name in self.matched.frame and name not in remade else None
            for name in (outcome.time, outcome.column)
        )
        found = [each for each in found if (each.check, each.column) != ("units", time)]
        asked = {each.column for each in questions_among(found)}
        meanings = meanings_of(self.study, self.task) if status else {}
        for each in found:
            is_unsaid = each.column == status and "In the study, " not in each.message
            yield replace(each, message=f"{each.message} In the study, {_said(meanings)}.") if is_unsaid else each
        if time and time not in asked:
            yield from self._unit_question(time)
        if status and status not in asked:
            yield from self._code_question(status, meanings, time)

    def _is_answered(self, name: str) -> bool:
        return self.file.matching.column(name).accepted or any(step.name == name for step in self.file.own_steps)

    def _is_renamed(self, name: str) -> bool:
        return plain_name(self.file.header_of(name) or name) != plain_name(name)

    def _unit_question(self, name: str) -> Iterator[Question]:
        if self.file.matching.column(name).accepted:
            return
        header, unit, times = self.file.header_of(name) or name, self.before.unit, self.matched.frame[name]
        here, there = (float(each[each > 0].median()) for each in (times, pd.Series(self.before.time)))
        named = unit_named(header) if self._is_renamed(name) else ""
        is_unlike = max(here / there, there / here) > OTHER_UNIT
        is_vouched_for = self._is_answered(name) or not self._is_renamed(name) or (named and named == unit)
        if math.isnan(here) or (is_vouched_for and not is_unlike):
            return

        def gap(units: tuple[str, str]) -> float:
            return abs(math.log(here * _factor(*units) / there))

        pairs = [pair for pair in permutations(DAYS_IN, 2) if unit in ("", pair[1]) and named in ("", pair[0])]
        pairs = [] if self._is_answered(name) else sorted(pairs, key=gap)[:MOST_UNITS_OFFERED]
        conversions = [
            _converting(name, *pair, is_suggested=bool(named and unit))
            for pair in pairs
            if unit or gap(pair) < math.log(OTHER_UNIT)
        ]
        same = accepting(name, f"It is in {unit}" if unit else "It is in the study's unit")
        message = (
            f'In what unit is the time "{header}"? Its median is {here:,.4g} here, and was '
            f"{self.before.words(float(f'{there:.4g}')).removeprefix('time ')} in the study."
        )
        answers = (*conversions, same) if is_unlike else (same, *conversions)
        yield Question("time_unit", name, "question", message, answers, f"{option('--convert', name)} FACTOR")

    def _code_question(self, name: str, meanings: dict[str, int], time: str | None) -> Iterator[Question]:
        """Words speak for themselves. A 1 may be the event in one file and censoring in the next."""
        are_codes = all(level.lstrip("-").isdecimal() or level.casefold() in (*YES, *NO) for level in meanings)
        if not are_codes or self._is_answered(name) or self.file.matching.column(name).levels:
            return
        levels = pd.Series(as_levels(self.matched.frame[name])).astype("str")
        if not levels.dropna().isin(meanings).all():
            return
        times = self.matched.frame[time].to_numpy() if time else np.ones(len(levels))
        if not (self._is_renamed(name) or _is_unlike(self.before, times, levels.map(meanings).to_numpy(float))):
            return
        shares = levels.value_counts(normalize=True).sort_index()
        answers = [accepting(name, _said({level: meanings[level] for level in shares.index}))]
        for order in _other_readings(list(shares.index), meanings):
            pairs = dict(zip(shares.index, order, strict=True))
            answers.append(mapping(name, pairs, _said({old: meanings[new] for old, new in pairs.items()})))
        spread = listed(f'"{level}" ({share:.0%})' for level, share in shares.items())
        message = (
            f'What do the codes of the status "{self.file.header_of(name)}" mean? It has {spread}. In the study, '
            f"{_said(meanings)}."
        )
        yield Question("status", name, "question", message, tuple(answers), f"{option('--map', name)} FROM TO")


def _is_unlike(before: FollowUp, time: Floats, cause: Floats) -> bool:
    """A cause has vanished, two have changed places, or events now come later than censorings and not sooner."""
    then, now = (np.array([np.mean(each == one) for one in sorted(MEANINGS)]) for each in (before.cause, cause))
    if ((now == 0) & (then * cause.size >= FEWEST_MISSED)).any():
        return True
    pairs = ((before.time, before.cause), (time, cause))
    was, is_now = (
        pd.Series(times).groupby(causes).median().reindex(sorted(MEANINGS)).to_numpy() for times, causes in pairs
    )
    return _is_reversed(then, now, COMPETING) or _is_reversed(was, is_now, CENSORED)


def _is_reversed(then: Floats, now: Floats, other: int) -> bool:
    """Whether the event's value is clearly above the other cause's in one file, and clearly below it in the other."""
    return any(a[EVENT] > CLEARLY * a[other] and b[other] > CLEARLY * b[EVENT] for a, b in ((then, now), (now, then)))


def _other_readings(found: Sequence[str], meanings: dict[str, int]) -> list[tuple[str, ...]]:
    """The study's levels that the file's may stand for, if not for themselves."""
    level_of = {cause: level for level, cause in meanings.items()}
    needed = {EVENT, CENSORED} & set(level_of)
    orders = [order for order in permutations(level_of, len(found)) if needed <= set(order)]
    others = [order for order in orders if order != tuple(meanings[level] for level in found)]
    return [tuple(level_of[cause] for cause in order) for order in others]


def _said(meanings: dict[str, int]) -> str:
    return listed(f'"{level}" is {MEANINGS[cause]}' for level, cause in meanings.items())


def _factor(old: str, new: str) -> float:
    return DAYS_IN[old] / DAYS_IN[new]


def _converting(name: str, old: str, new: str, is_suggested: bool) -> Answer:
    # With fewer digits, 60 months would fall short of a horizon of 5 years.
    step = Step(name=name, factor=_factor(old, new), units=(old, new))
    key = option("--convert", name, repr(step.factor))
    return Answer(key, f"Convert {old} to {new}", None, Matching(prepare=(step,)), is_suggested)
