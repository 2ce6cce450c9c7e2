"""Tells a column's kind from its content. Its name plays no part."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from dashboard_core.arrays import Floats, Ints
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.conventions import TwoWays
from dashboard_core.data.reading.dates import read_dates
from dashboard_core.data.reading.entries import Entries
from dashboard_core.data.reading.numbers import common_unit, read_numbers
from dashboard_core.spec import Kind

FEW = 10
OLDEST_AGE = 120
RECENT_DAYS = (32_874, 51_136)  # 1990 to 2040, as spreadsheets count days
EXPECTED_TIES = 12  # Chance alone gives no ties, where this many are expected, about once in 160,000 columns
IF_MEASURED = "Make it a number if it is measured."
PADDED_OR_LONG = r"0\d+|\d{16,}"
DIAGNOSIS_CODE = r"[A-Z]\d{2,}(\.\d+)?[A-Z]?|\d{3,}[A-Z]\d*"
GRADE_OR_BAND = r"\d+ ?(\+|or more|[-–] ?\d+)|\d[A-Da-d]\d?|(≥|>=) ?\d+"
SERIAL = r"[A-Za-z]+[-_/]?\d{3,}|\d+([-_/]\d+)+"


@dataclass(frozen=True, eq=False)
class Guess:
    """`parsed` holds the values of a number or a date."""

    kind: Kind
    parsed: TwoWays | None = None
    note: str = ""


def guess_kind(entries: Entries, stored_numbers: bool) -> Guess:
    if entries.rows() and not pc.any(pc.match_substring_regex(entries.texts, r"\pN")).as_py():
        return _among_words(entries)
    numbers = read_numbers(entries.texts, stored_numbers)
    if np.array_equal(numbers.readable, entries.present):
        return _among_numbers(entries, numbers)
    dates = read_dates(entries.texts)
    if _mostly(entries, dates) and (dates.readable & ~numbers.readable).any() and not _spans_of_years(entries):
        return Guess("date", dates)
    if _mostly(entries, numbers):
        return _numbers_and_words(entries, numbers)
    if (unit := common_unit(entries)) and entries.present.sum() > min(FEW, entries.rows() / 2):
        return Guess("number", read_numbers(entries.texts, stored_numbers, unit))
    return _among_words(entries)


def _mostly(entries: Entries, parsed: TwoWays) -> bool:
    """Half the cells, or most of the distinct entries: a test may be "not done" in most people."""
    distinct = parsed.readable.sum()
    return 2 * entries.rows(parsed.readable) >= entries.rows() or bool(
        distinct > max(FEW, entries.present.sum() / 2) or distinct >= 3 * (entries.present.sum() - distinct)
    )


def _spans_of_years(entries: Entries) -> bool:
    """2011-12 beside 2012-13 is a school year, not December."""
    spans = entries.matching(r"\d{4}[-/]\d\d")
    return bool(spans.any()) and all((int(text[:4]) + 1) % 100 == int(text[5:]) for text in entries.listed(spans))


def _among_numbers(entries: Entries, numbers: TwoWays) -> Guess:
    values, counts = numbers.values()[entries.present], entries.counts[entries.present]
    if not len(values) or (values < 0).any() or (values % 1).any():
        return Guess("number", numbers)
    if values.min() >= 19_000_101 and np.array_equal((dates := read_dates(entries.texts)).readable, entries.present):
        return Guess("date", dates)
    if entries.matching(PADDED_OR_LONG).any():
        if 2 * len(values) > counts.sum() or len(values) > limits.MAX_LEVELS or values.max() >= 1e15:
            return Guess("identifier", note=f"Whole numbers with leading zeros or many digits. {IF_MEASURED}")
        return Guess("category", note=f"Read as codes because of its leading zeros. {IF_MEASURED}")
    if _are_serial_numbers(values, counts) and not entries.matching(".*[^0-9.].*").any():
        return Guess("identifier", note=f"Whole numbers that seem to name rows. {IF_MEASURED}")
    if len(values) >= FEW / 2 and RECENT_DAYS[0] <= values.min() and values.max() <= RECENT_DAYS[1]:
        return Guess("number", numbers, "These could be a spreadsheet's day numbers. If so, make it a date.")
    return Guess("number", numbers)


def _are_serial_numbers(values: Floats, counts: Ints) -> bool:
    """Whether whole numbers tie far less than a measurement would, or have more digits than one."""
    rows, ties = int(counts.sum()), int(counts.sum()) - len(values)
    if len(values) < FEW or 4 * len(values) < rows or np.mean(values % 10 == 0) > 0.5:
        return False
    low, lower, middle, upper, high = np.quantile(values, [0, 0.25, 0.5, 0.75, 1])
    if low > 1 and high <= OLDEST_AGE:
        return False
    if not ties and high - low + 1 == rows:
        return True
    expected = rows**2 / (4 * max(upper - lower, 1))
    if expected >= EXPECTED_TIES and 20 * ties <= min(expected, rows):
        return True
    same_length = len(str(int(low))) == len(str(int(high)))
    return bool(middle >= 1e7 or (same_length and (low >= 1e6 or (low >= 1e5 and not ties and rows >= 50))))


def _numbers_and_words(entries: Entries, numbers: TwoWays) -> Guess:
    odd = entries.present & ~numbers.readable
    codes = entries.matching(DIAGNOSIS_CODE)
    if 2 * codes.sum() > odd.sum() or 2 * entries.matching(PADDED_OR_LONG).sum() > numbers.readable.sum():
        unique = entries.present.sum() > max(0.9 * entries.rows(), 3 * FEW)
        if unique or entries.present.sum() > limits.MAX_LEVELS:
            return Guess("identifier")
        return Guess("category", note="Read as codes, because some hold letters.")
    if numbers.readable.sum() <= FEW and np.array_equal(entries.matching(GRADE_OR_BAND), odd):
        return Guess("category", note="Read as levels, because some are grades or bands.")
    return Guess("number", numbers)


def _among_words(entries: Entries) -> Guess:
    distinct, rows = int(entries.present.sum()), entries.rows()
    if distinct <= limits.MAX_LEVELS and 2 * distinct <= rows:
        return Guess("category")
    serial = np.array_equal(entries.matching(SERIAL), entries.present)
    if distinct == rows > 2 and serial and not entries.matching(r"\d{1,3}[-/]\d{1,3}").any():
        return Guess("identifier")
    if distinct <= 2 * FEW:
        return Guess("category")
    if 2 * entries.matching(r"(?s).*\s.*").sum() > distinct:
        return Guess("text")
    if serial or distinct > min(0.9 * rows, limits.MAX_LEVELS):
        return Guess("identifier")
    return Guess("category")
