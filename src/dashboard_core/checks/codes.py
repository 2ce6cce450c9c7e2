"""Numbers that only name things. A model would take type 6 as twice type 3."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.checks.finding import LEAVE_OUT, Choice, Finding
from dashboard_core.checks.subject import Subject, words_of
from dashboard_core.spec import Step

NAMING_WORDS = set(
    words_of(
        "id code cd type category cat site centre center hospital clinic ward practice region country state county zip "
        "zipcode postcode race ethnicity ethnic ethnicgroup marital occupation religion diagnosis icd arm source"
    )
)
MEASURING_WORDS = set(
    words_of(
        "n no num number count total time hours days weeks months years age score per in at to of size volume beds"
    )
)


def check(subject: Subject) -> Iterator[Finding]:
    for name in subject.predictors:
        column = subject.cohort.column(name)
        if column.kind != "number" or not (_names_things(name) or _names_things(column.label)):
            continue
        distinct = subject.values(name).dropna().unique()
        if len(distinct) < 3 or np.any(distinct % 1) or len(distinct) > len(subject.task.rows) / 2:
            continue
        seen = f'"{name}" has {len(distinct):,} different whole numbers'
        if subject.answered(name, "amounts"):
            yield Finding("codes", name, "note", f"{seen}, which were confirmed as amounts and not codes.")
        else:
            step = Step(name=name, kind="category", answers="codes")
            yield Finding(
                "codes",
                name,
                "question",
                f"{seen}. Are they codes for groups? Taken as amounts, each would count as more than the one before.",
                (Choice("codes", "They are codes", step), Choice("amounts", "They are amounts"), LEAVE_OUT),
            )


def _names_things(name: str) -> bool:
    words = [word for word in words_of(name) if word not in ("status", "group")]
    return bool(words) and words[-1] in NAMING_WORDS and not MEASURING_WORDS.intersection(words)
