"""The rows under a table that are not people: footnotes, and summaries such as totals and means."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags, Floats
from dashboard_core.data.reading.entries import MISSING, Entries
from dashboard_core.data.reading.layout import FIGURE
from dashboard_core.data.reading.numbers import read_numbers
from dashboard_core.data.reading.table import PADDING

FOOTER_ROWS = 20
COMPARED_ROWS = 50
FEWEST_PEOPLE = 5
AGREEING_SHARE = 0.7
TOTAL = re.compile(r"(?i)((grand )?totals?|sum|mean|average):?")
FENCE = "```"
Rows = Sequence[Sequence[str]]


def footer_rows(cells: pa.Table, filled: Flags, others: Callable[[], Iterable[pa.Table]], hidden: pa.Table) -> int:
    """How many filled rows at the end of `cells` are not people. `others` gives the earlier rows of a large file."""
    places = np.flatnonzero(filled)[-FOOTER_ROWS - COMPARED_ROWS :]
    columns = [pc.utf8_trim(column, PADDING).to_pylist() for column in cells.take(places).itercolumns()]
    rows = list(zip(*columns, strict=True))
    after_gap = [bool(place) and not filled[place - 1] for place in places]
    end = len(rows) - _footnotes(rows, after_gap)
    first = end
    while first > max(1, len(rows) - FOOTER_ROWS) and _is_set_apart(rows, first - 1, after_gap):
        first -= 1
    for start in range(first, end):
        if _is_named_total(rows[start], cells.slice(0, places[start])):
            return len(rows) - start
        above = [*others(), cells.slice(0, places[start])]
        # A spreadsheet's SUM counts hidden rows, and its SUBTOTAL does not.
        bodies = [above, [*above, hidden]] if len(hidden) else [above]
        if any(_are_summaries(rows[start:end], rows[:start], pa.concat_tables(body)) for body in bodies):
            return len(rows) - start
    return len(rows) - end


def _footnotes(rows: Rows, after_gap: Sequence[bool]) -> int:
    count = 0
    for place in range(len(rows) - 1, max(0, len(rows) - 1 - FOOTER_ROWS), -1):
        first, *others = filter(None, rows[place])
        if others or (len(rows[place]) < 3 and first != FENCE) or FIGURE.fullmatch(first):
            break
        # A row with nothing but an identifier is still a person, so a note must look unlike the column above it.
        column = rows[place].index(first)
        prose = " " in first and 2 * sum(" " in row[column] for row in rows[:place]) < place
        if prose or first == FENCE or (after_gap[place] and not _has_digits(first)):
            count = len(rows) - place
    return count


def _has_digits(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_set_apart(rows: Rows, place: int, after_gap: Sequence[bool]) -> bool:
    """A quick look, which spares a clean file any sums: a new word or a blank leads the row, or it dwarfs the rest."""
    row, above = rows[place], rows[:place]
    if after_gap[place] or _label(row, above) is not None:
        return True
    if not row[0] and 2 * sum(bool(each[0]) for each in above) > place:
        return True
    figures = [column for column, cell in enumerate(row) if FIGURE.fullmatch(cell)]
    longer = sum(all(_size(row[column]) > _size(each[column]) for each in above) for column in figures)
    return len(figures) > 1 and 2 * longer > len(figures)


def _size(cell: str) -> int:
    return len(re.split("[.,]", cell)[0])


def _label(row: Sequence[str], above: Rows) -> int | None:
    """The column of the row's first cell, if that is new and is shaped unlike the identifiers above it."""
    column, cell = next((column, cell) for column, cell in enumerate(row) if cell)
    shapes = {re.sub(r"\d+", "0", each[column]) for each in above}
    is_word = any(map(str.isalpha, cell)) and cell not in MISSING
    return column if is_word and re.sub(r"\d+", "0", cell) not in shapes else None


def _is_named_total(row: Sequence[str], above: pa.Table) -> bool:
    """A total that was typed in may be out of date, and is no person even so."""
    first, *others = filter(None, row)
    if not TOTAL.fullmatch(first) or not all(map(FIGURE.fullmatch, others)):
        return False
    return pc.index(above.column(row.index(first)), first).as_py() < 0


@dataclass(frozen=True)
class Match:
    """Of a row that equals one statistic of each column: how many of its numbers chance would not explain."""

    unseen: int
    varied: int


def _are_summaries(rows: Rows, recent: Rows, body: pa.Table) -> bool:
    """Whether `rows` begin with a summary of `body`. A person may well have the least, most or middle values."""
    if len(body) < FEWEST_PEOPLE:
        return False
    wanted = {column for row in rows for column, cell in enumerate(row) if FIGURE.fullmatch(cell.rstrip(" %"))}
    numbers = {column: found for column in wanted if len((found := _numbers(body.column(column)))[0]) >= FEWEST_PEOPLE}
    matches = [_match(row, numbers) for row in rows]
    label = _label(rows[0], recent)
    among_codes = label is not None and 2 * sum(_has_digits(row[label]) for row in recent) > len(recent)
    if among_codes and matches[0] and (matches[0].unseen or matches[0].varied > 1):
        return True
    return bool(among_codes or matches[0]) and any(each and each.unseen > 1 for each in matches)


def _numbers(cells: pa.ChunkedArray) -> tuple[Floats, Floats]:
    """With decimal points, and with decimal commas."""
    entries = Entries.of(cells)
    parsed = read_numbers(entries.texts)
    readable = parsed.readable[entries.codes]
    return parsed.values(True)[entries.codes][readable], parsed.values(False)[entries.codes][readable]


def _statistics(values: Floats) -> list[float]:
    spread = values.std(ddof=1)
    moments = [values.sum(), values.mean(), spread, values.std(), spread**2, spread / len(values) ** 0.5, len(values)]
    return [*moments, *np.quantile(values, [0, 0.25, 0.5, 0.75, 1])]


def _match(row: Sequence[str], numbers: dict[int, tuple[Floats, Floats]]) -> Match | None:
    """Most of the row's numbers must equal the same statistic, to as many places as they are written."""
    for way in (0, 1):
        found = list(_compared(row, numbers, way))
        if found:
            equal, unseen, varied = map(np.array, zip(*found, strict=True))
            agree = equal[:, equal.sum(axis=0).argmax()]
            if agree.mean() >= AGREEING_SHARE:
                return Match(int(unseen[agree].sum()), int(varied[agree].sum()))
    return None


def _compared(
    row: Sequence[str], numbers: dict[int, tuple[Floats, Floats]], way: int
) -> Iterator[tuple[Flags, bool, bool]]:
    for column, both in numbers.items():
        text, values = row[column].rstrip(" %"), both[way]
        if np.isfinite(number := read_numbers(pa.array([text])).values(not way)[0]):
            places, scale = len(text.partition(".,"[way])[2]), 1 if text == row[column] else 100
            equal = np.isclose(scale * np.array(_statistics(values)), number, rtol=1e-9, atol=0.5 * 10.0**-places)
            yield equal, number not in values, len(np.unique(values)) > FEWEST_PEOPLE
