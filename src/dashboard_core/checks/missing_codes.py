"""Numbers such as -99 and 999, typed where a value was not known."""

from collections.abc import Collection, Iterator
from functools import partial

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.cache import remembered_for
from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.data.cohort import Cohort, number_text
from dashboard_core.data.prepare import sources
from dashboard_core.phrases import counted, listed
from dashboard_core.spec import Answer, Step

_LONG_CODES = [int(digit * length) for digit in "6789" for length in range(2, 9)]
_LONG_CODES += [10**length - less for length in range(2, 9) for less in range(2, 7)] + [
    99.9,
    999.9,
    99.99,
    999.99,
    9999.9,
]
CODES = np.array([*range(-9, 0), 7, 8, 9, *_LONG_CODES, *np.negative(_LONG_CODES)], dtype=float)
_CODE_SET = frozenset(CODES.tolist())
LONGEST_SCALE = 10
FEWEST_IN_A_HEAP = 3


def check(subject: Subject) -> Iterator[Finding]:
    return missing_codes(subject.cohort, subject.spec.answers, sources(subject.cohort.steps, subject.used))


def missing_codes(cohort: Cohort, answers: Collection[Answer], names: Collection[str]) -> Iterator[Finding]:
    """It looks at the file's own columns, since a formula or a change of units would disguise a code."""
    read, names = cohort.as_read, set(names)
    for name in (each.name for each in read.columns if each.kind == "number" and each.name in names):
        values = read.frame[name].to_numpy()
        gone = {code for step in cohort.steps if step.name == name for code in step.missing}
        found = remembered_for(read, ("codes", name), partial(suspect_codes, values))
        if not (codes := [code for code in map(number_text, found) if code not in gone]):
            continue
        rows = np.isin(values, list(map(float, codes))) & cohort.kept
        seen = f'"{name}" has {listed(codes)} in {counted(rows.sum(), "row")}, apart from its other values'
        if Answer(column=name, choice="real") in answers:
            yield Finding("missing_codes", name, "note", f"{seen}. These were confirmed as real values.")
        elif rows.any():
            step = Step(name=name, missing=tuple(codes), answers="missing_codes")
            yield Finding(
                "missing_codes",
                name,
                "question",
                f'{seen}. Is that a code for "not known"? Taken as a number, it would distort every result.',
                (Choice("missing", "It means missing", step), Choice("real", "These are real values")),
            )


def suspect_codes(values: Floats) -> tuple[float, ...]:
    """The usual codes for "not known" that stand apart from the column's other values."""
    known = values[np.isfinite(values)]
    if not known.size or _CODE_SET.isdisjoint((known.min(), known.max())):
        return ()
    counts = pd.Series(known).value_counts().sort_index()
    return (*_apart(counts.iloc[::-1]), *_apart(counts))


def _apart(counts: pd.Series) -> list[float]:
    """The codes at the far end of these counts. Several may lie together, as 97, 98 and 99 do."""
    ordinary = np.flatnonzero(~np.isin(counts.index[-LONGEST_SCALE:], CODES))
    run = min(len(counts), LONGEST_SCALE) - 1 - ordinary[-1] if ordinary.size else 0
    for length in range(run, 0, -1):
        if _stands_apart(counts.iloc[-length:], counts.iloc[:-length]):
            return sorted(counts.index[-length:])
    return []


def _stands_apart(codes: pd.Series, rest: pd.Series) -> bool:
    code, edge, rows = codes.index[0], rest.index[-1], codes.sum()
    gap, spread = abs(code - edge), abs(edge - rest.index[0])
    if len(rest) < 2:
        return False
    if abs(code) < 10 and rows < FEWEST_IN_A_HEAP:
        return False
    if len(rest) <= LONGEST_SCALE and not np.any(rest.index % 1):
        # Answers to a question are numbered in a row.
        return bool(gap >= max(spread, 2) and spread < 2 * len(rest))
    if gap >= 2 * spread or (code < 0 <= edge and (gap > 1 or rows >= 5 * FEWEST_IN_A_HEAP)):
        return True
    nearest_tenth = rest[rest.cumsum() > 0.9 * rest.sum()]
    return bool(gap > spread / 10 and rows >= max(FEWEST_IN_A_HEAP, 2 * nearest_tenth.max()))
