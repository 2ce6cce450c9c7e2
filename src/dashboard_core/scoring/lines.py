"""Writing a long stream of risks as CSV. Arrow turns numbers into text several times faster than pandas does."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from dashboard_core.wording.export import inert, to_csv


def csv_lines(table: pd.DataFrame, header: bool) -> bytes:
    """The same cells as `to_csv` gives, and as safe in a spreadsheet."""
    buffer = io.BytesIO()
    if header:
        buffer.write(to_csv(table.iloc[:0]).encode())
    columns = pa.table({str(place): _column(values) for place, (_, values) in enumerate(table.items())})
    pyarrow.csv.write_csv(columns, buffer, pyarrow.csv.WriteOptions(include_header=False))
    return buffer.getvalue()


def _column(values: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(values):
        return pa.array(values)
    codes, texts = pd.factorize(values)
    return pa.array([inert(text) or None for text in texts], pa.string()).take(pa.array(codes, mask=codes < 0))
