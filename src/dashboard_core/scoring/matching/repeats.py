"""Whose each row of a second file is, and rows that repeat an earlier one."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Flags
from dashboard_core.data.cohort import Cohort
from dashboard_core.data.copies import copies_in
from dashboard_core.data.people import MAY_NAME_A_PERSON, MOST_COLUMNS_COMPARED, NAMES_A_PERSON
from dashboard_core.data.read import read_cohort
from dashboard_core.phrases import counted
from dashboard_core.scoring.matching.answers import Answer, Question
from dashboard_core.scoring.matching.file import Matched, SecondFile
from dashboard_core.spec import Matching

ROWS_LOOKED_AT = 5_000
DECIMAL_OR_DATE = r"-?\d*[.,]\d+|\d{1,4}[-/.]\d\d?[-/.]\d{1,4}( .*)?"


def identifier_in(file: SecondFile) -> str | None:
    """The column that tells people apart. The less its name says so, the fewer of its values may repeat."""
    if not (spare := file.spare[:MOST_COLUMNS_COMPARED]):
        return None
    found = []
    for header, values in file.first_rows(spare).head(ROWS_LOOKED_AT).items():
        doubt, distinct = _doubt(file, header), values.nunique() / len(values)
        if distinct >= (0.02, 0.5, 0.9)[doubt] and not values.str.fullmatch(DECIMAL_OR_DATE).any():
            found.append((doubt, header))
    return min(found, key=lambda each: each[0])[1] if found else None


def _doubt(file: SecondFile, header: str) -> int:
    if header == file.needs.person or NAMES_A_PERSON.fullmatch(header):
        return 0
    return 1 if MAY_NAME_A_PERSON.fullmatch(header) else 2


def repeated_people(file: SecondFile, matched: Matched, person: str | None) -> Flags:
    """Rows of someone who has an earlier row."""
    if person is None:
        is_alike = matched.frame.duplicated().any() and not matched.ragged.any()
        return copied_rows(read_cohort(file.source, file.layout), None) if is_alike else np.zeros(len(matched), bool)
    numbers = file.as_typed([person])[person]
    again = numbers.duplicated() & numbers.notna()
    if again.any() and _doubt(file, person) == 2:
        again &= pd.concat([matched.frame, numbers], axis=1, ignore_index=True).duplicated()
    return again.to_numpy()


def copied_rows(cohort: Cohort, person: str | None) -> Flags:
    """Rows that are the same as an earlier one in every column, where that is not by nature."""
    if person in cohort.frame:
        return (cohort.frame.duplicated() & cohort.frame[person].notna()).to_numpy()
    copies = copies_in(cohort)
    return np.zeros(len(cohort), bool) if copies is None else pd.Series(copies).duplicated().to_numpy()


def repeat_questions(file: SecondFile, repeated: Flags, person: str | None, harm: str) -> list[Question]:
    if file.matching.repeats or not repeated.any():
        return []
    what = f'the "{person}" of an earlier row' if person else "an earlier row"
    answers = (
        Answer("--repeats drop", "Keep the first of each", change=Matching(repeats="drop")),
        Answer("--repeats keep", "They are right as they are", change=Matching(repeats="keep")),
    )
    message = f"{counted(int(repeated.sum()), 'row repeats', 'rows repeat')} {what}, so {harm}."
    return [Question("repeats", person or "", "question", message, answers)]
