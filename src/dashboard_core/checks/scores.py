"""Existing scores that are not risks, and so can only be ranked."""

from collections.abc import Iterator

import numpy as np

from dashboard_core.checks.finding import Choice, Finding
from dashboard_core.checks.subject import Subject
from dashboard_core.outcomes.given import given_risks
from dashboard_core.spec import Step

POINTS = Choice("points", "Turn these points into risks")


def check(subject: Subject) -> Iterator[Finding]:
    classes = subject.task.target.classes
    for name in subject.spec.risk_columns:
        risks, is_risk = given_risks(subject.cohort, name, classes)
        if is_risk:
            continue
        step = Step(name=name, factor=0.01, units=("%", "a share"), answers="score")
        could_be_per_cent = not np.any((risks[:, 1] < 0) | (risks[:, 1] > 100))
        yield Finding(
            "score",
            name,
            "note",
            f'"{name}" has values outside 0 to 1, so it is judged only as a ranking, with no calibration.',
            (*[Choice("per-cent", "They are percentages", step)] * could_be_per_cent, POINTS),
        )
