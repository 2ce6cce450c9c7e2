"""R's .rds and .rda files. The library only parses them: functions and models inside are neither built nor run."""

import warnings
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.clocks import Clock, times
from dashboard_core.data.reading.encoding import text_of
from dashboard_core.data.reading.entries import cell_text
from dashboard_core.data.reading.source import File, not_a_table
from dashboard_core.data.reading.table import Declared, RawTable, check_sheet_name, damaged, slices, table_of
from dashboard_core.data.reading.typed import declared_by
from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted

VECTORS = ("LGL", "INT", "REAL", "STR")
# The library has no error class of its own.
DAMAGE = (
    ValueError,
    OverflowError,
    LookupError,
    EOFError,
    TypeError,
    AttributeError,
    AssertionError,
    RuntimeError,
    MemoryError,
)


def tables_of(file: File) -> tuple[str, ...]:
    return tuple(filter(None, _frames(file)))


def read_r(file: File, sheet: str | None) -> RawTable:
    frames = _frames(file)
    check_sheet_name(sheet, tuple(frames))
    chosen = sheet if sheet in frames else max(frames, key=lambda name: _size(frames[name]))
    notes = [f'Read the table "{chosen}", one of {len(frames)}.'] if len(frames) > 1 and sheet is None else []
    frame = frames[chosen]
    rows = _row_count(frame)
    limits.check_shape(rows, len(frame.value))
    named = list(zip(_texts(_attributes(frame).get("names")), frame.value, strict=False))
    if others := [name or "" for name, column in named if not _is_column(column, rows)]:
        notes.append(f"Columns that hold lists or matrices were left out: {quoted(others)}.")
    named = [(name or "", column) for name, column in named if _is_column(column, rows)]
    if (row_names := _attributes(frame).get("row.names")) and any(not each.isdigit() for each in _texts(row_names)):
        named.insert(0, ("row_name", row_names))
    columns = [_column(column) for _, column in named]
    cells = table_of([values for values, _ in columns])
    origin = Origin("R data", chosen, tuple(filter(None, frames)))
    return RawTable([name for name, _ in named], [each for _, each in columns], lambda: slices(cells), origin, notes)


def _frames(file: File) -> dict[str, Any]:
    """The data frames by name: the file's one object, or those in a workspace or a named list."""
    from rdata.parser import DEFAULT_ALTREP_MAP, parse_data

    content, expanded = file.content().getvalue(), 0

    def sequence(kind: bytes) -> Any:
        """R stores 1:n in a few bytes, however large n is."""

        def expand(state: Any) -> Any:
            nonlocal expanded
            expanded += int(state.value[0])
            limits.check_shape(int(state.value[0]), 1)
            limits.check_unpacked(8 * expanded)
            return DEFAULT_ALTREP_MAP[kind](state)

        return expand

    checked = {**DEFAULT_ALTREP_MAP, **{kind: sequence(kind) for kind in (b"compact_intseq", b"compact_realseq")}}
    try:
        with warnings.catch_warnings(action="ignore"):
            top = parse_data(content, altrep_constructor_dict=checked).object
        if top.info.type.name == "VEC" and not _is_frame(top):
            objects = dict(zip(_texts(_attributes(top).get("names")), top.value, strict=False))
        else:
            objects = dict(_pairs(top)) or {"": top}
        frames = {name: each for name, each in objects.items() if _is_frame(each)}
    except InputError:
        raise
    except DAMAGE:
        raise damaged("R data") from None
    if not frames:
        raise not_a_table("it is an R file that holds no data frame")
    return frames


def _pairs(node: Any) -> Iterator[tuple[str, Any]]:
    while node is not None and node.info.type.name == "LIST":
        if node.tag is not None:
            yield text_of((node.tag.referenced_object or node.tag).value.value), node.value[0]
        node = node.value[1]


def _attributes(node: Any) -> dict[str, Any]:
    return dict(_pairs(node.attributes))


def _texts(node: Any) -> list[str]:
    """A character vector, where NA is empty. Anything else has no texts."""
    return [text_of(each.value or b"") for each in node.value] if node and node.info.type.name == "STR" else []


def _is_frame(node: Any) -> bool:
    return node.info.type.name == "VEC" and "data.frame" in _texts(_attributes(node).get("class"))


def _row_count(frame: Any) -> int:
    return min((len(each.value) for each in frame.value if each.info.type.name in VECTORS), default=0)


def _size(frame: Any) -> int:
    return _row_count(frame) * len(frame.value)


def _is_column(node: Any, rows: int) -> bool:
    return node.info.type.name in VECTORS and len(node.value) == rows


def _vector(node: Any) -> pa.Array:
    if node.info.type.name == "STR":
        return pa.array(_texts(node), pa.string())
    values = np.ma.getdata(node.value)
    values = values.astype(values.dtype.newbyteorder("="))
    return pa.array(values, mask=np.ma.getmaskarray(node.value) | pd.isna(values))


def _column(node: Any) -> tuple[pa.Array, Declared]:
    about, cells = _attributes(node), _vector(node)
    classes, levels, note = _texts(about.get("class")), _texts(about.get("levels")), ""
    if "factor" in classes:
        cells = pa.array(map(dict(enumerate(levels, 1)).get, cells.to_pylist()), pa.string())
    elif "integer64" in classes:
        whole = np.asarray(node.value, np.float64).view(np.int64)
        cells = pa.array(whole, mask=whole == np.iinfo(np.int64).min)
    elif node.info.type.name != "STR":
        cells = _timed(_without_declared_missing(cells, about), classes, "".join(_texts(about.get("tzone"))[:1]))
        if "difftime" in classes and "hms" not in classes:
            note = f"A duration, read in {''.join(_texts(about.get('units')))}."
    return cells, replace(
        declared_by(pa.chunked_array([cells])),
        label="".join(_texts(about.get("label"))[:1]).strip(),
        value_labels=_value_labels(about.get("labels")),
        levels=tuple(filter(None, levels)),
        note=note,
    )


def _without_declared_missing(cells: pa.Array, about: dict[str, Any]) -> pa.Array:
    """haven keeps SPSS's user-defined missing values in place, and lists them."""
    if "na_values" not in about and "na_range" not in about:
        return cells
    values = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    low, high = about["na_range"].value if "na_range" in about else (np.inf, np.inf)
    listed = np.isin(values, about["na_values"].value if "na_values" in about else [])
    return pa.array(values, mask=listed | np.isnan(values) | ((values >= low) & (values <= high)))


def _timed(cells: pa.Array, classes: list[str], zone: str) -> pa.Array:
    if not {"Date", "POSIXct", "hms"} & set(classes):
        return cells
    counts = cells.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if "POSIXct" not in classes:
        return Clock("1970").dates(counts) if "Date" in classes else times(counts)
    from zoneinfo import available_timezones

    moments = pd.to_datetime(counts, unit="s", utc=True, errors="coerce").round("ms")
    return pa.array(moments.tz_convert(zone if zone in available_timezones() else "UTC").tz_localize(None))


def _value_labels(node: Any) -> dict[str, str]:
    if node is None or node.info.type.name not in VECTORS:
        return {}
    pairs = zip(_vector(node).to_pylist(), _texts(_attributes(node).get("names")), strict=False)
    return {cell_text(code): label.strip() for code, label in pairs if code is not None and label.strip()}
