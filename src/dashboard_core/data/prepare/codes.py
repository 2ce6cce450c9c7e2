"""Ranges of codes, such as ICD-9's 390-459 and ICD-10's I00-I99. A code takes in those beneath it: 250 has 250.83."""

import re
from collections.abc import Sequence
from decimal import Decimal

from dashboard_core.errors import InputError
from dashboard_core.spec import CodeRange

NUMERIC = re.compile(r"[0-9]{1,18}(\.[0-9]{1,9})?")
LETTERED = re.compile(r"[A-Z][A-Z0-9.]*")
UNDOTTED = re.compile(r"[0-9]{4,5}")


def levels_of(codes: Sequence[str], ranges: Sequence[CodeRange], undotted: bool) -> list[str | None]:
    """For each code, the level of the first range that holds it."""
    spans = [(each.level, *span) for each in ranges for span in _spans(each.codes)]
    tidy = [code.strip().upper() for code in codes]
    if undotted:
        tidy = [f"{code[:3]}.{code[3:]}" if UNDOTTED.fullmatch(code) else code for code in tidy]
    return [next((level for level, low, high in spans if _holds(low, high, code)), None) for code in tidy]


def lack_their_point(codes: Sequence[str], ranges: Sequence[CodeRange]) -> bool:
    """Whether ranges of three digits meet codes such as 4280, which stands for 428.0."""
    ends = [high.partition(".")[0] for each in ranges for _, high in _spans(each.codes) if NUMERIC.fullmatch(high)]
    return max(map(len, ends), default=0) == 3 and 2 * sum(bool(UNDOTTED.fullmatch(each)) for each in codes) > len(
        codes
    )


def _spans(text: str) -> list[tuple[str, str]]:
    spans = []
    for part in filter(None, map(str.strip, re.split("[,;]", text))):
        ends = re.split(r"\s*[-–]\s*|\s+TO\s+", part.upper())
        low, high = ends[0], ends[-1]
        if len(ends) > 2 or not any(all(map(form.fullmatch, ends)) for form in (NUMERIC, LETTERED)):
            raise InputError(f'"{part}" is not a code or a range. Write them as 390-459, 785, V01-V91 or I20-I25.')
        if not (_holds(low, high, low) and _holds(low, high, high)) and not low.startswith(high):
            raise InputError(f'The range "{part}" runs backwards. Put its lowest code first.')
        spans.append((low, high))
    return spans


def _holds(low: str, high: str, code: str) -> bool:
    if high[0].isdigit():
        beyond = Decimal(high) + Decimal(10) ** -len(high.partition(".")[2])
        return bool(NUMERIC.fullmatch(code)) and Decimal(low) <= Decimal(code) < beyond
    low, high, code = (each.replace(".", "") for each in (low, high, code))
    return low <= code and code[: len(high)] <= high
