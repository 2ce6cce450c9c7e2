"""Which rows are one person's, and what each row weighs."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.cache import remembered_for
from dashboard_core.data.cohort import Cohort, Column
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import StudySpec, Validation

# A short list of values is a set of answers. A long one may be places, codes or people.
MOST_LEVELS_NAMED = 12
LARGEST_SHARE_OF_ONE_PERSON = 0.15
# A level with fewer rows than this could be one person's visits.
MOST_VISITS = 50
MOST_COLUMNS_COMPARED, MOST_PAIRS_COMPARED = 100, 1_000
FEWEST_TIES_MISSED = 10
_ID = r"(id|identifier|no|nr|nbr|num|number|code|key)"
NAMES_A_PERSON = re.compile(rf"mrn|u?subjid|(patient|pat|person|subject|participant)[\W_]*{_ID}", re.IGNORECASE)
MAY_NAME_A_PERSON = re.compile(
    rf".*(id|nr|mrn|urn|nhs|seqn|chart|case|patient|person|subject|participant|record|[\W_]{_ID})\.?", re.IGNORECASE
)


def identifier_of(cohort: Cohort, validation: Validation) -> str | None:
    """The one named, or else the one that the cohort plainly has."""
    return validation.id_column or (None if validation.independent_rows else find_identifier(cohort))


def with_identifier(cohort: Cohort, spec: StudySpec) -> StudySpec:
    found = identifier_of(cohort, spec.validation)
    return (
        spec
        if found == spec.validation.id_column
        else spec.changed(validation=spec.validation.changed(id_column=found))
    )


def find_identifier(cohort: Cohort) -> str | None:
    """The column whose repeated values go with fixed traits, as sex and height do. Of several, the finest."""
    found = [each for each in _repeating(cohort) if each.fixed_traits >= each.traits_needed]
    return max(found, key=lambda each: (each.values, -each.traits_needed)).name if found else None


def suspected_identifiers(cohort: Cohort) -> set[str]:
    """Columns whose repeated values may well be people, though that is not sure enough to group rows by."""
    return {each.name for each in _repeating(cohort) if each.is_suspect or each.fixed_traits >= each.traits_needed}


def people_of(cohort: Cohort, id_column: str | None) -> Ints | None:
    """A number for each row's person. A row with no identifier is a person of its own."""
    if id_column is None:
        return None
    codes, _ = pd.factorize(cohort.values(id_column, "The person identifier"))
    return np.where(codes < 0, len(cohort) + np.arange(len(cohort)), codes)


def taken_as_identifier(column: str) -> str:
    return (
        f'"{column}" names people who have several rows, so it was taken as the person identifier. '
        "If it does not, say so under People and weights, or with --independent-rows."
    )


def is_record_number(cohort: Cohort, name: str) -> bool:
    """Whole numbers that never repeat, and either lie so close that measurements would or are named as one."""
    values = cohort.frame[name]
    if cohort.column(name).kind != "number" or np.any(values.to_numpy()[:MOST_PAIRS_COMPARED] % 1 > 0):
        return False
    if not values.head(MOST_PAIRS_COMPARED).dropna().is_unique:
        return False
    numbers = np.sort(values.dropna().to_numpy())
    if numbers.size <= MOST_LEVELS_NAMED or np.any(numbers % 1) or not (gaps := np.diff(numbers)).all():
        return False
    # Each gap of g would have been a tie about one time in 2g + 1.
    ties_expected = np.sum(1 / (2 * gaps + 1))
    return bool(ties_expected > FEWEST_TIES_MISSED or MAY_NAME_A_PERSON.fullmatch(name.replace(" ", "_")))


def weights_of(cohort: Cohort, column: str | None) -> Floats:
    """Each row's sampling weight, which is 0 where it has none."""
    if column is None:
        return np.ones(len(cohort))
    values = cohort.values(column, "The choice of sampling weights")
    if cohort.column(column).kind != "number":
        raise InputError(f'The weights in "{column}" were not read as numbers. Correct its kind, or choose another.')
    weights = values.fillna(0).to_numpy(dtype=float)
    if wrong := int(np.sum(~((weights >= 0) & (weights < np.inf)))):
        raise InputError(
            f'"{column}" has {counted(wrong, "negative or infinite weight")}. A sampling weight is the number of '
            "people whom a row stands for. If a code means missing, add it to the missing values."
        )
    if not weights.any():
        raise InputError(f'No row has a weight above 0 in "{column}". Choose another column.')
    return weights


class _Repeating(NamedTuple):
    name: str
    values: int
    fixed_traits: int
    traits_needed: float
    is_suspect: bool


def _repeating(cohort: Cohort) -> list[_Repeating]:
    def examine() -> list[_Repeating]:
        named = [each for each in cohort.columns if NAMES_A_PERSON.fullmatch(each.name)]
        columns = dict.fromkeys([*cohort.columns[:MOST_COLUMNS_COMPARED], *named])
        found = [each for column in columns if (each := _examine(cohort, column))]
        # Where every row has a patient number of its own, lesser suspects are sites or codes.
        is_settled = any(cohort.frame[each.name].is_unique for each in named)
        return [each for each in found if each.traits_needed == 1 or not is_settled]

    return remembered_for(cohort, "repeating", examine)


def _examine(cohort: Cohort, column: Column) -> _Repeating | None:
    """A name or a look lowers the bar, but only fixed traits clear it."""
    values = cohort.frame[column.name]
    if column.kind == "date" or column.question:
        return None
    # A measurement taken once for each person repeats just as their number does.
    if column.kind == "number" and not (MAY_NAME_A_PERSON.fullmatch(column.name) or _looks_issued(values)):
        return None
    codes, distinct = pd.factorize(values, sort=True)
    sizes = np.bincount(codes + 1)[1:]
    if sizes.size <= MOST_LEVELS_NAMED or not 1 < sizes.max() <= LARGEST_SHARE_OF_ONE_PERSON * codes.size:
        return None
    if column.kind == "number" and (np.asarray(distinct) % 1).any():
        return None
    fixed, telling = _fixed_traits(cohort, codes)
    labels = pd.Series(distinct).astype("str")
    is_long = column.kind != "number" and labels.str.contains(r"\d{6}").mean() > 0.9
    is_likely = is_long or column.kind == "identifier" or bool(NAMES_A_PERSON.fullmatch(column.name))
    is_small = sizes[sizes < MOST_VISITS].sum() > sizes.sum() / 2
    is_coded = column.kind != "number" and labels.str.contains(r"\d{3}").mean() > 0.9
    is_suspect = is_likely or (is_small and (is_coded or fixed > 0))
    return _Repeating(column.name, sizes.size, fixed, 1 if is_likely else max(2, telling / 5), bool(is_suspect))


def _looks_issued(numbers: pd.Series) -> bool:
    """Numbered in a row, or long and not round."""
    low, high = numbers.min(), numbers.max()
    if low >= 10_000:
        return bool((numbers % 10 > 0).mean() > 0.5)
    return bool((low in (0, 1) or low >= 100) and high - low + 1 == numbers.nunique())


def _fixed_traits(cohort: Cohort, codes: Ints) -> tuple[int, int]:
    """How many columns agree between rows of one value, out of those that differ from one value to the next.

    So bands of a column, or the countries of hospitals numbered in order, are no evidence. Nor is a mere recoding.
    """
    order = np.argsort(codes, kind="stable")[np.count_nonzero(codes < 0) :]
    pairs, is_same = np.array([order[:-1], order[1:]]), np.diff(codes[order]) == 0
    within, between = (
        each[:, :: 1 + each.shape[1] // MOST_PAIRS_COMPARED] for each in (pairs[:, is_same], pairs[:, ~is_same])
    )
    fixed = telling = 0
    for column in cohort.columns[:MOST_COLUMNS_COMPARED]:
        values = cohort.frame[column.name]
        (agreement, compared), (chance, _) = _agreement(values, within), _agreement(values, between)
        if chance <= 0.8:
            telling += 1
            is_fixed = agreement - chance >= 0.95 * (1 - chance) and max(chance, 0.1) ** compared < 1e-4
            fixed += is_fixed and values.nunique() != codes.max() + 1
    return fixed, telling


def _agreement(values: pd.Series, pairs: Ints) -> tuple[float, int]:
    first, second = pd.factorize(values.array.take(pairs.ravel()))[0].reshape(2, -1)
    known = (first >= 0) & (second >= 0)
    return (float(np.mean(first[known] == second[known])), int(known.sum())) if known.any() else (1.0, 0)
