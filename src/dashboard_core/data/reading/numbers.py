"""Numbers as people and programs write them."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.reading.conventions import TwoWays
from dashboard_core.data.reading.entries import Entries, blanked, flags

UNIT = (
    r"(?:%|[$€£¥]|°[CF]?|mm ?Hg|kPa|bpm|kcal|lbs?|oz|in|ft|[kcm]?m|m[2²]|s|ms|sec|min|h|hrs?|y|yrs?"
    r"|(?:second|minute|hour|day|week|month|year)s?|[kmµμunp]?(?:g|mol|l|L|Eq|I?U))(?:/[A-Za-z0-9.²µμ]+)*"
)
WITH_UNIT = (
    rf"^(?P<before>[$€£¥]?)\s?(?P<number>[-+−]?[\d.,][\d.,\s\x{{a0}}\x{{202f}}]*?)[\s\x{{a0}}]?(?P<after>{UNIT})?$"
)
GROUP_MARK = r"[ '’\x{a0}\x{2009}\x{202f}]"
EXPONENT = r"([eE][-+]?\d+)?"
POINT = rf"^[-+]?((\d+|[1-9]\d{{0,2}}(,\d{{2,3}})*,\d{{3}})(\.\d*)?|\.\d+){EXPONENT}$"
COMMA = rf"^[-+]?((\d+|[1-9]\d{{0,2}}(\.\d{{3}})+)(,\d+)?|,\d+){EXPONENT}$"
SPACED = rf"^[-+]?[1-9]\d{{0,2}}({GROUP_MARK}\d{{3}})+([.,]\d+)?$"
GLANCE = 50
SINGLE_DIGITS = 6  # Single precision tells apart all numbers of this many digits


def plain_numbers(texts: pa.Array | pa.ChunkedArray) -> Floats | None:
    """The quick case: None unless every text that is not null is a finite number with a decimal point or no mark."""
    try:
        texts[:GLANCE].cast(pa.float64())  # A cast is slow to fail on a long column of words
        numbers = texts.cast(pa.float64()).to_numpy(zero_copy_only=False)
    except pa.ArrowInvalid:
        return None
    return as_entered(numbers) if np.isfinite(numbers).sum() == len(texts) - texts.null_count else None


def as_entered(numbers: Floats) -> Floats:
    """5.7 where single precision was written out long, as 5.6999998 or 5.699999809265137."""
    size = np.abs(numbers)
    places = np.flatnonzero((size > 1e-9) & (size < 1e6))
    scale = 10.0 ** (SINGLE_DIGITS - 1 - np.floor(np.log10(size[places])))
    short = np.round(numbers[places] * scale) / scale
    long = short != numbers[places]
    if not long.any():
        return numbers
    places, scale, short = places[long], scale[long], short[long]
    found, single = numbers[places], short.astype(np.float32).astype(float)
    exact = (np.abs(found - single) <= 1e-14 * size[places]) & (single != short)
    rounded = np.any([np.round(single * scale * more) / (scale * more) == found for more in (1e2, 1e3, 1e4, 1e5)], 0)
    # To eight digits, one number in a hundred looks like this by chance, so most of the long ones must.
    mended = exact | (rounded & (2 * (exact | rounded).sum() > len(places)))
    numbers = numbers.copy()
    numbers[places[mended]] = short[mended]
    return numbers


def read_numbers(texts: pa.Array, stored: bool = False, unit: str = "") -> TwoWays:
    """`stored` numbers have a decimal point for certain. `unit` may stand beside a number."""
    if (numbers := plain_numbers(texts)) is not None:
        if stored:
            return TwoWays(numbers, numbers)
        pointed = flags(pc.match_substring(texts, "."))
        second = np.where(pointed, np.nan, numbers)
        if (
            grouped := pointed & flags(pc.equal(pc.find_substring(pc.binary_reverse(texts.cast("binary")), "."), 3))
        ).any():
            second[grouped] = _parse(texts.filter(grouped), COMMA, ".", ",")
        return TwoWays(numbers, second)
    if unit:
        number, units = _split_units(texts)
        texts = pc.if_else(flags(pc.equal(units, unit)), number, texts)
    texts = _ordinary_characters(texts)
    first = _parse(texts, POINT, ",", ".")
    second = first if stored else _parse(texts, COMMA, ".", ",")
    return TwoWays(first, second, f'Read without the unit "{unit}".' if unit else "", unit)


def percentages(entries: Entries) -> tuple[Flags, Flags]:
    """Which entries are numbers with a per cent sign, and which are numbers without. Zero is the same either way."""
    signed = flags(pc.ends_with(entries.texts, "%"))
    if not signed.any():
        return signed, np.zeros(len(signed), bool)
    values = read_numbers(entries.texts, unit="%").values()
    return signed & ~np.isnan(values), ~signed & ~np.isnan(values) & (values != 0)


def read_fractions(texts: pa.Array, stored: bool) -> TwoWays:
    """45% as 0.45. An exponent does it exactly, where dividing would not."""
    numbers = read_numbers(pc.replace_substring_regex(texts, r"[\s\x{a0}\x{202f}]?%$", "e-2"), stored)
    return replace(numbers, note="Percentages were read as fractions: 45% is 0.45.")


def common_unit(entries: Entries) -> str:
    """The unit or currency sign that most cells carry, if any."""
    units = _split_units(entries.texts)[1]
    found = pc.unique(units.drop_null()).to_pylist()[:GLANCE]
    return next((unit for unit in found if 2 * entries.rows(flags(pc.equal(units, unit))) > entries.rows()), "")


def _split_units(texts: pa.Array) -> tuple[pa.Array, pa.Array]:
    before, number, after = pc.extract_regex(texts, WITH_UNIT).flatten()
    return number, pc.binary_join_element_wise(before, after, "")


def _ordinary_characters(texts: pa.Array) -> pa.Array:
    if not pc.all(pc.string_is_ascii(texts), min_count=0).as_py():
        # Only full-width entries are normalised, because normalising turns 10² into 102.
        wide = pc.match_substring_regex(texts, r"^[\x{ff0b}-\x{ff19}\d.,+-]+$")
        texts = pc.replace_substring_regex(pc.if_else(wide, pc.utf8_normalize(texts, "NFKC"), texts), "^[−–]", "-")
    spaced = pc.match_substring_regex(texts, SPACED)
    return (
        pc.if_else(spaced, pc.replace_substring_regex(texts, GROUP_MARK, ""), texts)
        if pc.any(spaced).as_py()
        else texts
    )


def _parse(texts: pa.Array, pattern: str, thousands: str, decimal: str) -> Floats:
    fitting = blanked(texts, pc.invert(pc.match_substring_regex(texts, pattern)))
    plain = pc.replace_substring(pc.replace_substring(fitting, thousands, ""), decimal, ".")
    numbers = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    return as_entered(np.where(np.isfinite(numbers), numbers, np.nan))
