"""Files from SPSS, Stata and SAS. The library turns declared and tagged missing values into missing ones."""

from dataclasses import replace
from typing import Any

import pyarrow as pa

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.entries import cell_text
from dashboard_core.data.reading.source import File
from dashboard_core.data.reading.table import Declared, RawTable, damaged, slices, table_of
from dashboard_core.data.reading.typed import declared_by, to_arrow

READERS = {"SPSS": "read_sav", "Stata": "read_dta", "SAS": "read_sas7bdat", "SAS transport": "read_xport"}
TRANSPORT_RECORD = 80


def read_package(file: File) -> RawTable:
    import pyreadstat

    read, content = getattr(pyreadstat, READERS[file.format]), file.content()
    if _ends_early(content.getvalue()):
        raise damaged(file.format)

    def attempt(**options: Any) -> Any:
        content.seek(0)
        try:
            return read(content, **options)
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError, OverflowError, LookupError):
            raise damaged(file.format) from None

    _, stated = attempt(metadataonly=True)
    limits.check_shape(stated.number_rows or 0, stated.number_columns or 0)
    frame, about = attempt()
    names = list(frame.columns)
    cells = table_of([_cells(frame[name], about.readstat_variable_types.get(name)) for name in names])
    declared = [_declared(column, name, about) for column, name in zip(cells.columns, names, strict=True)]
    return RawTable([name or "" for name in names], declared, lambda: slices(cells), Origin(file.format))


def _ends_early(content: bytes) -> bool:
    """The library cannot tell: a transport file states no row count, and Stata's value labels come last."""
    if content.startswith(b"<stata_dta>"):
        return b"</stata_dta>" not in content[-TRANSPORT_RECORD:]
    return content.startswith(b"HEADER RECORD") and len(content) % TRANSPORT_RECORD > 0


def _cells(values: Any, storage: str | None) -> pa.Array:
    cells = to_arrow(values)
    # Stata's default storage is single precision, where 1.1 would otherwise come out as 1.100000023841858.
    return cells.cast(pa.float32()) if storage == "float" and pa.types.is_floating(cells.type) else cells


def _declared(cells: pa.ChunkedArray, name: str, about: Any) -> Declared:
    labels = about.variable_value_labels.get(name, {})
    return replace(
        declared_by(cells),
        label=(about.column_names_to_labels.get(name) or "").strip(),
        value_labels={cell_text(code).strip(): label.strip() for code, label in labels.items() if label.strip()},
    )
