"""Dates in their common spellings. A time of day is kept as written, and its time zone is ignored."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Floats
from dashboard_core.data.reading.conventions import TwoWays
from dashboard_core.data.reading.entries import blanked, flags

MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(MONTHS.split(), 1) for spelling in (name, name[:3], name[:4])
}
LAST_SHORT_YEAR = 39  # 39 is 2039, and 40 is 1940
YEARS = (1500, 2200)
SERIAL_DAYS = (10_000, 80_000)
SERIAL_ORIGIN = np.datetime64("1899-12-30", "us")

_DAY, _MONTH, _NAME = r"(?P<day>\d\d?)(?:st|nd|rd|th)?", r"(?P<month>\d\d?)", r"(?P<month>[a-z]{3,9})\.?"
_YEAR, _ANY_YEAR = r"(?P<year>\d{4})", r"(?P<year>\d{4}|\d\d)"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:[t:]|,? +)(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt|[-+]\d\d(?::?\d\d)?)?)?"
)
EITHER_ORDER = rf"{_DAY}(?:[-/]|\. ?){_MONTH}(?:[-/]|\. ?){_ANY_YEAR}"
SPELLINGS = (
    rf"{_YEAR}[-/.]{_MONTH}[-/.]{_DAY}",
    EITHER_ORDER,
    rf"{_YEAR}[-/](?P<month>\d\d)",
    rf"{_MONTH}/{_YEAR}",
    rf"{_WEEKDAY}{_DAY}\.?[-/ ]?{_NAME},?[-/ ]?{_ANY_YEAR}",
    rf"{_WEEKDAY}{_NAME}[-/ ]{_DAY},?[-/ ]{_ANY_YEAR}",
    rf"{_YEAR}[-/ ]{_NAME}[-/ ]{_DAY}",
    rf"{_NAME}[-/ ]{_YEAR}",
    r"(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)",
)
ANY_SPELLING = "(?i)^(?:" + "|".join(SPELLINGS) + f"){_TIME}$"


def read_dates(texts: pa.Array, serials: bool = False) -> TwoWays:
    """With `serials`, a number counts days as spreadsheets do."""
    first = np.full(len(texts), np.datetime64("NaT", "us"))
    second, notes = first.copy(), []
    left = flags(pc.match_substring_regex(texts, ANY_SPELLING))
    for spelling in SPELLINGS:
        if not left.any():
            break
        found = pc.extract_regex(pc.utf8_lower(texts.filter(left)), f"^{spelling}{_TIME}$")
        places = np.flatnonzero(left)[flags(found.is_valid())]
        left[places] = False
        parts = dict(zip(found.type.names, found.drop_null().flatten(), strict=True))
        year, month = _numbers(parts["year"]), _months(parts["month"])
        day = _numbers(parts["day"]) if "day" in parts else np.ones(len(places))
        if (short := flags(pc.equal(pc.utf8_length(parts["year"]), 2))).any():
            year = year + short * np.where(year <= LAST_SHORT_YEAR, 2000, 1900)
            notes = [f"Two-digit years were read as {1901 + LAST_SHORT_YEAR} to {2000 + LAST_SHORT_YEAR}."]
        seconds = _seconds(parts)
        first[places] = _assemble(year, month, day, seconds)
        second[places] = _assemble(year, day, month, seconds) if spelling == EITHER_ORDER else first[places]
    if serials:
        days = _numbers(blanked(texts, pc.invert(pc.match_substring_regex(texts, r"^\d{5}(\.\d+)?$"))))
        if (counted := (days >= SERIAL_DAYS[0]) & (days <= SERIAL_DAYS[1])).any():
            first[counted] = second[counted] = SERIAL_ORIGIN + np.round(days[counted] * 86_400).astype("m8[s]")
            notes.append("Numbers were read as a spreadsheet's day numbers.")
    return TwoWays(first, second, " ".join(notes))


def _numbers(digits: pa.Array) -> Floats:
    return blanked(digits, pc.equal(digits, "")).cast(pa.float64()).to_numpy(zero_copy_only=False)


def _months(texts: pa.Array) -> Floats:
    if not pc.any(pc.utf8_is_alpha(texts)).as_py():
        return _numbers(texts)
    named = pa.array(list(MONTH_NUMBERS.values()), pa.float64()).take(pc.index_in(texts, pa.array(list(MONTH_NUMBERS))))
    return named.to_numpy(zero_copy_only=False)


def _seconds(parts: dict[str, pa.Array]) -> Floats:
    hour, minute, second = (np.nan_to_num(_numbers(parts[part])) for part in ("hour", "minute", "second"))
    valid = (hour <= 24) & (minute < 60) & (second < 61)
    hour = np.where(flags(pc.equal(parts["half"], "")), hour, hour % 12 + 12 * flags(pc.equal(parts["half"], "pm")))
    return np.where(valid, 3600 * hour + 60 * minute + second, np.nan)


def _assemble(year: Floats, month: Floats, day: Floats, seconds: Floats) -> np.ndarray:
    valid = (year >= YEARS[0]) & (year <= YEARS[1]) & (month >= 1) & (month <= 12) & np.isfinite(seconds)
    months = np.where(valid, 12 * (year - 1970) + month - 1, 0).astype(np.int64).astype("M8[M]")
    days = months.astype("M8[D]") + (day - 1).astype(np.int64)
    moments = days + np.round(np.nan_to_num(seconds) * 1e6).astype("m8[us]")
    return np.where(valid & (days.astype("M8[M]") == months), moments, np.datetime64("NaT", "us"))
