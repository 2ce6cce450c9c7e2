"""Splits a typed list of missing codes, where a comma may be a decimal mark."""

import csv
import re
from collections.abc import Callable

import pyarrow as pa

from dashboard_core.data.reading.entries import Entries
from dashboard_core.data.reading.table import RawTable
from dashboard_core.errors import InputError

WHOLE = re.compile(r"\s*-?\d+")
DECIMAL_COMMA = r"-?\d+,(\d\d?|\d{4,})|-?0,\d+"


def split_codes(typed: str, open_table: Callable[[], RawTable], decimal: str | None) -> tuple[str, ...]:
    codes: list[str] = []
    for part in next(csv.reader([re.sub(r',\s+"', ',"', " ".join(typed.split()).replace(";", ", "))]), []):
        if codes and WHOLE.fullmatch(codes[-1]) and part.strip().isdigit() and part[0] != " ":
            number = f"{codes[-1].strip()},{part.strip()}"
            if _is_one_number(number, open_table(), decimal):
                codes[-1] = number
                continue
        codes.append(part)
    return tuple(code.strip() for code in codes if code.strip())


def _is_one_number(number: str, table: RawTable, decimal: str | None) -> bool:
    whole, _, fraction = number.partition(",")
    commas, points = decimal == ",", decimal == "."
    for block in table.blocks():
        for entries in (Entries.of(cells) for cells in block.cells.columns if pa.types.is_string(cells.type)):
            if entries.matching(number).any():
                return not points
            commas = commas or bool(entries.matching(DECIMAL_COMMA).any())
    if int(fraction) or points or table.origin.delimiter == ",":
        return False
    if not commas and not table.origin.delimiter:
        raise InputError(
            f'"{number}" could be one missing code or two. Type "{whole}" for one, or "{whole}, 0" for two.'
        )
    return commas
