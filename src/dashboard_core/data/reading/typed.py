"""Tables whose columns carry a type: data frames and Parquet files."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd
import pyarrow as pa

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.entries import as_text, cell_text
from dashboard_core.data.reading.source import File
from dashboard_core.data.reading.table import BLOCK_ROWS, Block, Declared, RawTable, damaged, slices, table_of


def read_frame(frame: pd.DataFrame) -> RawTable:
    """A named index, such as a patient number, is a column too."""
    limits.check_shape(*frame.shape)
    if named := [name for name in frame.index.names if name is not None and name not in frame.columns]:
        frame = frame.reset_index(named, allow_duplicates=True)
    cells = table_of([to_arrow(values) for _, values in frame.items()])
    headers = [cell_text(name) for name in frame.columns]
    return RawTable(headers, list(map(declared_by, cells.columns)), lambda: slices(cells), Origin("Data frame"))


def to_arrow(values: Any) -> pa.Array:
    if isinstance(values.dtype, pd.CategoricalDtype) and isinstance(values.cat.categories, pd.IntervalIndex):
        values = values.cat.rename_categories(str)
    elif isinstance(values.dtype, pd.PeriodDtype | pd.IntervalDtype):
        values = values.astype("str")
    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowException, OverflowError, TypeError, UnicodeError):  # Cells of several types
        return pa.array([cell_text(cell) for cell in values], pa.string())


def declared_by(cells: pa.ChunkedArray) -> Declared:
    if pa.types.is_dictionary(cells.type) and cells.num_chunks:
        levels = as_text(cells.chunk(0).dictionary).to_pylist()
        return replace(declared_by(pa.chunked_array([], cells.type.value_type)), levels=tuple(levels))
    return Declared(stored_numbers=pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type))


def read_parquet(file: File) -> RawTable:
    from pyarrow import parquet

    def tables() -> Iterator[pa.Table]:
        """An empty table that gives the columns, and then the rows."""
        try:
            with file.open() as stream, parquet.ParquetFile(stream, pre_buffer=False) as stored:
                _check_size(stored.metadata)
                schema = stored.schema_arrow
                kept = [place for place, name in enumerate(schema.names) if not name.startswith("__index_level_")]
                yield schema.empty_table().select(kept)
                for batch in stored.iter_batches(BLOCK_ROWS, use_threads=False):
                    batch.validate(full=True)
                    yield pa.Table.from_batches([batch]).select(kept)
        except (pa.ArrowException, OSError, UnicodeError):
            raise damaged("Parquet") from None

    def blocks() -> Iterator[Block]:
        return (Block(cells) for cells in tables() if len(cells))

    start = tables()
    empty = next(start)
    first = next(start, empty)
    return RawTable(first.column_names, list(map(declared_by, first.columns)), blocks, Origin("Parquet"))


def _check_size(metadata: Any) -> None:
    limits.check_shape(metadata.num_rows, metadata.num_columns)
    limits.check_unpacked(sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups)))
