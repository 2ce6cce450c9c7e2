"""Sampling weights that the design does not name."""

import re
from collections.abc import Iterator

from dashboard_core.checks.finding import UNWEIGHTED, WEIGHTS, Choice, Finding
from dashboard_core.checks.subject import Subject, words_of
from dashboard_core.data.cohort import Column

NAMES_WEIGHTS = re.compile(
    r".*\b(survey|svy|sampl(e|ing)|design|case|probability|ipw|iptw|poststrat\w*|nonresponse) (weights?|wg?ts?)\b.*"
    r"|[fp]weight|fnlwgt|finalwt|perwt|sampwt|ipw|iptw|wt(mec|int|saf|dr)\w*( \w+)?"
)
NOT_WEIGHTS = Choice("not-weights", "They are not weights")


def check(subject: Subject) -> Iterator[Finding]:
    spec = subject.spec
    if spec.validation.weight_column:
        return
    for column in subject.cohort.columns:
        name = column.name
        if column.kind != "number" or not _holds_weights(subject, column) or subject.answered(name, NOT_WEIGHTS.key):
            continue
        if subject.answered(name, UNWEIGHTED.key) or not (name in subject.predictors or column.is_case_weight):
            unused = f'"{name}" seems to hold sampling weights. They are not used, so results describe this sample.'
            yield Finding("weights", name, "note", unused, (WEIGHTS,))
        else:
            yield Finding(
                "weights",
                name,
                "question",
                f'"{name}" seems to hold sampling weights, which are no predictor. With them, results describe the '
                "population that was sampled. Without them, they describe only the people in the file.",
                (WEIGHTS, UNWEIGHTED, NOT_WEIGHTS),
            )


def _holds_weights(subject: Subject, column: Column) -> bool:
    """A plain "weight" is a body's, unless it has been scaled to average exactly 1."""
    names = [" ".join(words_of(each)) for each in (column.name, column.label)]
    is_named = column.is_case_weight or any(map(NAMES_WEIGHTS.fullmatch, names))
    if not is_named and names[0] not in ("weight", "weights", "wt", "wgt", "w"):
        return False
    values = subject.cohort.frame[column.name]
    return bool(values.min() >= 0 and values.nunique() > 1 and (is_named or abs(values.mean() - 1) < 1e-3))
