"""Files from SPSS, Stata and SAS. The library turns declared and tagged missing values into missing ones."""

import re
import struct
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import pyarrow as pa

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.clocks import DAY, IN_HOURS, Clock, times
from dashboard_core.data.reading.encoding import text_of
from dashboard_core.data.reading.entries import cell_text
from dashboard_core.data.reading.source import File
from dashboard_core.data.reading.table import Declared, RawTable, damaged, slices, table_of
from dashboard_core.data.reading.typed import declared_by, to_arrow

READERS = {
    "SPSS": "read_sav",
    "SPSS portable": "read_por",
    "Stata": "read_dta",
    "SAS": "read_sas7bdat",
    "SAS transport": "read_xport",
}
TRANSPORT_RECORD = 80
SPSS_HEADER = 176
CUT_CHARACTER = re.compile(rb"([\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})\Z")
# What each package's display formats say about a number. The first that matches counts.
FORMATS: dict[str, dict[str, Callable[[Any], pa.Array]]] = {
    "SPSS": {
        r"[AEJS]?DATE|QYR|MOYR|WKYR|YMDHMS": Clock("1582-10-14", 1).dates,
        r"DTIME": lambda seconds: pa.array(seconds / 3600, from_pandas=True),
        r"M?TIME": times,
    },
    "Stata": {
        r"%-?t[cC][Hh][^DdNnYy]*$": lambda milliseconds: times(milliseconds / 1000 % DAY),
        r"%-?t[cC]": Clock("1960-01-01", 0.001).dates,
        r"%-?t?d": Clock("1960-01-01").dates,
        r"%-?tm": Clock("1960-01", months=1).dates,
        r"%-?tq": Clock("1960-01", months=3).dates,
        r"%-?th": Clock("1960-01", months=6).dates,
    },
    "SAS": {
        r"DATETIME|DATEAMPM|MDYAMPM|DT[A-Z]|NLDATM|([BE]|IS)8601D[NTXZ]": Clock("1960-01-01", 1).dates,
        r"DATE|DDMMYY|MMDDYY|YYM|MMYY|MONYY|YYQ|WEEKDAT|WORDDAT|NLDATE|JULIAN|([BE]|IS)8601DA": Clock("1960").dates,
        r"TIME|HHMM|TOD|([BE]|IS)8601T": times,
    },
}


def read_package(file: File) -> RawTable:
    import pyreadstat

    read, content = getattr(pyreadstat, READERS[file.format]), file.content()
    if _ends_early(content.getvalue()):
        raise damaged(file.format)

    def attempt(**options: Any) -> Any:
        content.seek(0)
        try:
            return read(content, disable_datetime_conversion=True, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, LookupError):
            raise damaged(file.format) from None

    # Files misstate their encoding or state none. Latin-1 hands over each byte as it is, to be decoded here.
    as_bytes = {} if file.format == "SPSS portable" else {"encoding": "latin1"}
    _, stated = attempt(metadataonly=True, **({} if file.format in ("SPSS", "SAS") else as_bytes))
    limits.check_shape(stated.number_rows or 0, stated.number_columns or 0)
    frame, about = attempt(**as_bytes)
    text = _decoder(stated.file_encoding or "") if as_bytes else str
    numeric = [name for name in frame.columns if about.readstat_variable_types.get(name) != "string"]
    weight = _case_weight(content.getvalue(), numeric) if file.format == "SPSS" else None
    columns, declared = [], []
    for name in frame.columns:
        shown_as = about.original_variable_types.get(name) or ""
        if name in numeric:
            cells = _numbers(frame[name], about.readstat_variable_types.get(name), file.format, shown_as)
        else:
            cells = to_arrow(frame[name].map(text, na_action="ignore"))
        described = replace(declared_by(pa.chunked_array([cells])), is_case_weight=name == weight)
        columns.append(cells)
        declared.append(_labelled(described, name, about, text, IN_HOURS if shown_as.startswith("DTIME") else ""))
    table = table_of(columns)
    return RawTable([text(name or "") for name in frame.columns], declared, lambda: slices(table), Origin(file.format))


def _ends_early(content: bytes) -> bool:
    """The library cannot tell: a transport file states no row count, and Stata's value labels come last."""
    if content.startswith(b"<stata_dta>"):
        return b"</stata_dta>" not in content[-TRANSPORT_RECORD:]
    return content.startswith(b"HEADER RECORD") and len(content) % TRANSPORT_RECORD > 0


def _decoder(declared: str) -> Callable[[str], str]:
    @cache
    def text(raw: str) -> str:
        content = raw.encode("latin-1")
        # A package cuts text to its column's width in bytes, even in the middle of a character.
        return text_of(CUT_CHARACTER.sub(b"", content) if declared == "UTF-8" else content, declared)

    return text


def _numbers(values: Any, storage: str | None, file_format: str, shown_as: str) -> pa.Array:
    for pattern, convert in FORMATS[file_format.split()[0]].items():
        if re.match(pattern, shown_as):
            return convert(values.to_numpy(float))
    cells = to_arrow(values)
    # Stata's default storage is single precision, where 1.1 would otherwise come out as 1.100000023841858.
    return cells.cast(pa.float32()) if storage == "float" and pa.types.is_floating(cells.type) else cells


def _labelled(declared: Declared, name: str, about: Any, text: Callable[[str], str], note: str) -> Declared:
    labels = {
        text(cell_text(code)).strip(): text(label).strip()
        for code, label in about.variable_value_labels.get(name, {}).items()
    }
    return replace(
        declared,
        label=text(about.column_names_to_labels.get(name) or "").strip(),
        value_labels={code: label for code, label in labels.items() if label},
        note=note,
    )


def _case_weight(content: bytes, numeric: list[str]) -> str | None:
    """The column of WEIGHT BY, which the library does not report. The header gives the place of its record."""
    order = "<" if content[64] else ">"
    (place,) = struct.unpack_from(f"{order}i", content, 76)
    at, numbers, width = SPSS_HEADER, 0, -1
    for _ in range(place):
        record, width, has_label, missing_codes = struct.unpack_from(f"{order}4i", content, at)
        if record != 2:
            return None
        at, numbers = at + 32, numbers + (width == 0)
        if has_label:
            at += 4 + (struct.unpack_from(f"{order}I", content, at)[0] + 3) // 4 * 4
        at += 8 * abs(missing_codes)
    return numeric[numbers - 1] if width == 0 and numbers <= len(numeric) else None
