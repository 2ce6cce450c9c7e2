"""A column as its distinct entries. Each is cleaned and parsed once, however many rows hold it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from typing import Any, Self
from unicodedata import normalize

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags, Ints
from dashboard_core.data.reading.table import PADDING
from dashboard_core.errors import InputError

SPREADSHEET_ERRORS = ("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
# "None" is an answer and "Na" is sodium, so neither is here.
MISSING = frozenset(
    {"", ".", "?", "NA", "na", "N/A", "n/a", "N/a", "N.A.", "n.a.", "NULL", "null", "Null", "\\N", "<NA>", "NaT"}
    | {"NaN", "nan", "NAN", *SPREADSHEET_ERRORS}
)
MISSING_TEXTS = pa.array(sorted(MISSING))
LARGEST_WHOLE = 2.0**63


@dataclass(frozen=True, eq=False)
class Entries:
    """`codes` gives each row's position in `texts`, where a missing entry is null. Two texts may be equal."""

    texts: pa.Array
    codes: Ints

    @classmethod
    def of(cls, cells: pa.ChunkedArray, missing: pa.Array = MISSING_TEXTS) -> Self:
        if pa.types.is_dictionary(cells.type):
            cells = cells.cast(cells.type.value_type)
        if (
            pa.types.is_nested(cells.type)
            or pa.types.is_null(cells.type)
            or isinstance(cells.type, pa.BaseExtensionType)
        ):
            cells = pa.chunked_array([[cell_text(cell) for cell in cells.to_pylist()]], pa.string())
        encoded = pc.dictionary_encode(cells, null_encoding="encode")
        texts = pc.utf8_trim(as_text(encoded.chunks[-1].dictionary), PADDING)
        codes = np.concatenate([chunk.indices.to_numpy() for chunk in encoded.chunks])
        return cls(blanked(texts, pc.is_in(texts, missing)), codes)

    @cached_property
    def present(self) -> Flags:
        return flags(self.texts.is_valid())

    @cached_property
    def counts(self) -> Ints:
        """The rows that hold each entry, and 0 for the missing ones."""
        return np.bincount(self.codes, minlength=len(self.texts)) * self.present

    def rows(self, which: Flags | None = None) -> int:
        return int((self.counts if which is None else self.counts[which]).sum())

    def first_row(self, which: Flags) -> int:
        return int(np.argmax(which[self.codes])) + 1

    def matching(self, pattern: str) -> Flags:
        return flags(pc.match_substring_regex(self.texts, f"^(?:{pattern})$"))

    def listed(self, which: Flags) -> list[str]:
        return self.texts.filter(which).to_pylist()

    def without(self, which: Flags) -> Self:
        return replace(self, texts=blanked(self.texts, which)) if which.any() else self

    def renamed(self, names: Mapping[str, str]) -> Self:
        if not names:
            return self
        place = pc.index_in(self.texts, pa.array(list(names), pa.string()))
        return replace(self, texts=pc.coalesce(pa.array(list(names.values()), pa.string()).take(place), self.texts))


def flags(mask: pa.Array) -> Flags:
    return (mask.fill_null(False) if mask.null_count else mask).to_numpy(zero_copy_only=False)


def blanked(texts: pa.Array, which: Any) -> pa.Array:
    return pc.if_else(which, pa.scalar(None, texts.type), texts)


def fold(text: str) -> str:
    """What two spellings of one answer have in common. Case is kept in genotypes, where Aa is not AA."""
    plain = " ".join(normalize("NFKC", text).split())
    if len(plain) == 2 and plain[0].lower() == plain[1].lower():
        return plain
    return re.sub(r"(?<=[^\W\d])\.$", "", plain.casefold())


def cell_text(cell: Any) -> str:
    """One stored value as it would be typed."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() and abs(cell) < LARGEST_WHOLE else repr(float(cell))
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return ""
    return cell.isoformat(" ").removesuffix(" 00:00:00") if isinstance(cell, datetime) else str(cell)


def as_text(values: pa.Array) -> pa.Array:
    """Stored values as they would be typed. Floating-point numbers read back exactly."""
    if pa.types.is_boolean(values.type):
        return pc.if_else(values, "True", "False")
    if pa.types.is_timestamp(values.type):
        # Arrow finds no time zones on older Windows, whereas pandas brings its own.
        local = pa.array(values.to_pandas().dt.tz_localize(None)) if values.type.tz else values
        return pc.replace_substring_regex(local.cast(pa.string()), r"( 00:00:00)?(\.0+)?$", "", max_replacements=1)
    if pa.types.is_time(values.type) or pa.types.is_duration(values.type):
        return pa.array([cell_text(value) for value in values.to_pylist()], pa.string())
    try:
        texts = values.cast(pa.string())
    except pa.ArrowException:
        raise InputError("A column holds binary data, not numbers, dates or text. Save the file without it.") from None
    if pa.types.is_floating(values.type):
        numbers = values.cast(pa.float64())
        whole = pc.and_(pc.equal(pc.floor(numbers), numbers), pc.less(pc.abs(numbers), LARGEST_WHOLE))
        return pc.if_else(whole, numbers.cast(pa.int64(), safe=False).cast(pa.string()), texts)
    return texts
