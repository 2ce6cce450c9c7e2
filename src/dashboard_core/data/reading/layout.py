"""Finds the table in a sheet or text file made by hand: titles above it, and units under its header."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dashboard_core.data.reading import questions
from dashboard_core.data.reading.entries import MISSING
from dashboard_core.data.reading.numbers import UNIT
from dashboard_core.data.reading.table import PADDING
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted

SAMPLE_ROWS = 200
FIGURE = re.compile(r"[-+−]?[.,]?\d[\d.,/:\s-]*([eE][-+]?\d+)?")
UNIT_CELL = re.compile(rf"(?i)[\[(].*[\])]|{UNIT}|units?|-")
IMPORT_ID = '{"ImportId"'  # Qualtrics' third header row
Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    """Positions count from 0. `labels` come from a row of units or descriptions under the header."""

    header: int
    first_data: int
    labels: Sequence[str]
    notes: tuple[str, ...]


def find_layout(sample: Rows, header_row: int | None) -> Layout:
    rows = {
        position: cells for position, row in enumerate(sample) if any(cells := [cell.strip(PADDING) for cell in row])
    }
    if not rows:
        raise InputError("The file is empty: it has no header and no rows. Export it again.")
    if header_row and header_row - 1 not in rows:
        raise InputError(f"Row {header_row} is chosen as the header row, but it is empty. Choose the row of names.")
    if (ids := next((at for at, row in rows.items() if row[0].startswith(IMPORT_ID)), 0)) > 1 and not header_row:
        header_row = ids - 1
    numeric = _numeric_columns(list(rows.values()))
    header = header_row - 1 if header_row else _find_header(rows, numeric)
    above = sum(position < header for position in rows)
    notes = [f"The header is row {header + 1}; {counted(above, 'row')} above it left out."] if above else []
    if ids > header:
        notes.append(f"The survey's own header rows end at row {ids + 1}. Its questions are the columns' labels.")
        return Layout(header, ids + 1, rows.get(ids - 1, ()) if ids - 1 > header else (), tuple(notes))
    if header + 1 in rows and header + 1 < max(rows) and _describes(rows[header + 1], numeric):
        notes.append(f"Row {header + 2} holds units or descriptions, and was read as the columns' labels.")
        return Layout(header, header + 2, [label.strip("-") for label in rows[header + 1]], tuple(notes))
    return Layout(header, header + 1, (), tuple(notes))


def _numeric_columns(rows: Rows) -> list[int]:
    lower = rows[len(rows) // 2 :][-20:] if len(rows) > 1 else []
    columns = ([cell for cell in _at(lower, column) if cell not in MISSING] for column in range(max(map(len, rows))))
    return [column for column, cells in enumerate(columns) if 2 * _figures(cells) > len(cells)]


def _at(rows: Rows, column: int) -> list[str]:
    return [row[column] for row in rows if column < len(row)]


def _figures(cells: Sequence[str]) -> int:
    return sum(bool(FIGURE.fullmatch(cell)) for cell in cells)


def _filled(row: Sequence[str]) -> list[str]:
    return [cell for cell in row if cell]


def _under(row: Sequence[str], columns: Sequence[int]) -> list[str]:
    return [row[column] for column in columns if column < len(row) and row[column] not in MISSING]


def _find_header(rows: dict[int, list[str]], numeric: Sequence[int]) -> int:
    """The first row about as wide as the table, unless a fuller row of names lies between it and the data."""
    widths = {position: len(_filled(row)) for position, row in rows.items()}
    usual = np.quantile(list(widths.values()), 0.75, method="higher")
    header = next(position for position, width in widths.items() if width > 0.6 * usual)
    for position in [position for position in rows if position > header][:30]:
        row = rows[position]
        names = len(set(_filled(row)))
        if _figures(row) or not numeric or len(set(_under(row, numeric))) < len(numeric):
            if position - 1 in rows and 2 * _figures(_under(row, numeric)) > len(numeric) > 1:
                break
        elif position < max(rows) and not _recurs(rows, position):
            # One word in the only numeric column may be a person's "not done", so that case needs more to go on.
            margin = 0 if position - 1 not in rows else 1 if len(numeric) > 1 else 2
            if names >= len(set(_filled(rows[header]))) + margin:
                header = position
    if not _is_data(rows[header], numeric):
        return header
    if header - 1 in rows and widths[header - 1] > 1 and not _figures(rows[header - 1]):
        return header - 1
    raise questions.about_header(header + 1)


def _recurs(rows: dict[int, list[str]], position: int) -> bool:
    """Whether a cell of this row comes again lower in its column, as answers do and names do not."""
    below = [row for place, row in rows.items() if place > position and row != rows[position]]
    return any(cell and cell == other for row in below for cell, other in zip(rows[position], row, strict=False))


def _is_data(row: Sequence[str], numeric: Sequence[int]) -> bool:
    cells = _under(row, numeric)
    if not cells or _figures(cells) < len(cells):
        return False
    steps = np.diff([float(cell) for cell in cells] if all(map(str.isdecimal, cells)) else [])
    counts_up = len(steps) > 1 and set(steps) == {1}  # Years, or columns named by their position
    return not counts_up


def _describes(row: Sequence[str], numeric: Sequence[int]) -> bool:
    filled, words = _filled(row), _under(row, numeric)
    if _figures(row) or not words:
        return False
    if not "".join(filled).strip("-"):
        return True
    units = [cell for cell in filled if UNIT_CELL.fullmatch(cell)]
    if 2 * len(units) > len(filled) and any(cell != "-" and UNIT_CELL.fullmatch(cell) for cell in words):
        return True
    phrases = sum(" " in cell and cell[0] not in "<>" for cell in words)
    return len(words) == len(numeric) > 2 and len(set(filled)) == len(row) and 2 * phrases > len(words)
