"""CSV and its relatives. Arrow splits regular stretches of the file, and the csv module splits the rest."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, islice, takewhile, zip_longest
from typing import Any, TextIO

import pyarrow as pa
from pyarrow import csv as arrow_csv

from dashboard_core.data.cohort import Origin
from dashboard_core.data.reading import limits
from dashboard_core.data.reading.encoding import decoded
from dashboard_core.data.reading.layout import FIGURE, SAMPLE_ROWS, find_layout
from dashboard_core.data.reading.rows import data_rows
from dashboard_core.data.reading.source import File, not_a_table
from dashboard_core.data.reading.table import PADDING, Block, Declared, Misfit, RawTable, table_of
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading

DELIMITERS = "\t;|,"  # A tie goes to the earliest, because commas also occur inside numbers and text
BLOCK_CHARACTERS = 2**23
SAMPLE_BYTES = 2**20
LONGEST_LINE = 2**24


@dataclass(frozen=True)
class Shape:
    delimiter: str
    width: int


def read_delimited(file: File, reading: Reading) -> RawTable:
    encoding, header_row = _encoding(file), reading.header_row
    with _text(file, encoding) as stream:
        lines = list(islice(_lines(stream), SAMPLE_ROWS + (header_row or 0)))
    start = "".join(lines)[:20_000]
    if not start.strip(PADDING):
        raise InputError("The file is empty. Export it again.")
    if len(re.findall(r"[\x00-\x08\x0e-\x19]", start)) > 0.05 * len(start):
        raise not_a_table("it holds binary data")
    delimiter = _delimiter(lines)
    reader = _reader(iter(lines), delimiter)
    try:
        rows, ends = zip(*[(row, reader.line_num) for row in reader], strict=True)
    except csv.Error:
        raise not_a_table("a cell is far too long, or a quotation mark is never closed") from None
    limits.check_shape(0, max(map(len, rows)))
    layout = find_layout(rows, header_row)
    skipped = ends[layout.first_data - 1]
    headers = _headers(rows[layout.header], rows[layout.first_data :], "".join(lines[skipped : skipped + 1]), delimiter)
    notes, shape = list(layout.notes), Shape(delimiter, len(headers))

    def blocks() -> Iterator[Block]:
        return data_rows(lambda: _blocks(file, encoding, shape, skipped), notes, reading.footer_rows)

    declared = [Declared(label) for _, label in zip(headers, chain(layout.labels, [""] * len(headers)), strict=False)]
    origin = Origin("TSV" if delimiter == "\t" else "CSV", header_row=layout.header + 1, delimiter=delimiter)
    return RawTable(headers, declared, blocks, origin, notes)


def _encoding(file: File) -> str:
    """A large file is streamed, so the library sees its first stretch beyond ASCII, in whole characters."""
    with file.open() as stream:
        sample = next((part for part in iter(lambda: stream.read(SAMPLE_BYTES), b"") if not part.isascii()), b"\n")
        rest = takewhile(lambda part: not part.isascii(), iter(lambda: stream.read(4), b""))
        sample += b"".join(rest)
    return decoded(sample).original_encoding or "utf-8"


@contextmanager
def _text(file: File, encoding: str) -> Iterator[TextIO]:
    try:
        with io.TextIOWrapper(file.open(), encoding) as stream:
            yield stream
    except UnicodeError:
        raise InputError("The file mixes text encodings, or is truncated. Save it again as CSV UTF-8.") from None


def _lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(LONGEST_LINE):
        if len(line) == LONGEST_LINE:
            raise not_a_table(f"a line is longer than the limit of {LONGEST_LINE:,} characters")
        yield line.lstrip("\ufeff") or "\n"


def _reader(lines: Iterator[str], delimiter: str) -> Any:
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)


def _delimiter(lines: Sequence[str]) -> str:
    """The one that splits most lines alike, under a row of names. Titles and decimal commas mislead csv.Sniffer."""

    def merit(delimiter: str) -> tuple[bool, bool, int]:
        try:
            rows = [row for row in _reader(iter(lines), delimiter) if len(row) > 1]
        except csv.Error:
            rows = []
        if not rows:
            return False, False, -(delimiter != ",")
        width, alike = Counter(map(len, rows)).most_common(1)[0]
        first = next(row for row in rows if len(row) >= width - 1)
        return 2 * len(rows) >= filled, not any(map(FIGURE.fullmatch, first)), len(rows) + alike

    filled = sum(bool(line.strip()) for line in lines)
    return max(DELIMITERS, key=merit)


def _headers(header: list[str], rows: Sequence[list[str]], first_line: str, delimiter: str) -> list[str]:
    rows = [row for row in rows if any(row)]
    if len(header) == 1 and 2 * sum(" " in row[0].strip() for row in [header, *rows]) > len(rows) + 1:
        raise not_a_table("no commas, semicolons, tabs or bars divide it into columns")
    if rows and all(len(row) == len(header) + 1 for row in rows):
        if not any(row[-1].strip() for row in rows):
            return [*header, ""]
        # Between commas, one cell too many on every line is likelier a decimal comma.
        if (first_line.startswith('"') or delimiter != ",") and len({row[0] for row in rows}) == len(rows):
            return ["", *header]  # R's write.table gives its row names no header
    return header


def _blocks(file: File, encoding: str, shape: Shape, skipped: int) -> Iterator[Block]:
    with _text(file, encoding) as stream:
        lines = _lines(stream)
        done = len(list(islice(lines, skipped)))
        while text := stream.read(BLOCK_CHARACTERS):
            text += "" if text.endswith("\n") else next(lines, "")
            if (cells := _split_regular(text, shape)) is not None:
                done += len(cells)
                yield Block(cells)
            else:
                block, done = _split_irregular(text, lines, shape, done)
                yield block


def _split_regular(text: str, shape: Shape) -> pa.Table | None:
    """None unless every line is one row of the header's width."""
    quotes = '"' in text
    if quotes and (f'{shape.delimiter} "' in text or _ends_inside_quotes(text, shape)):
        return None
    names, data = [str(position) for position in range(shape.width)], text.encode()
    try:
        cells = arrow_csv.read_csv(
            pa.BufferReader(data),
            arrow_csv.ReadOptions(column_names=names, block_size=len(data) // 2 + 2**20),
            arrow_csv.ParseOptions(delimiter=shape.delimiter, newlines_in_values=quotes, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    return None if quotes and len(cells) != text.count("\n") + (not text.endswith("\n")) else cells


def _split_irregular(text: str, rest: Iterator[str], shape: Shape, done: int) -> tuple[Block, int]:
    """Reads on into `rest` if the text ends inside a quoted cell. Also returns the number of lines done."""
    lines = io.StringIO(text).readlines()
    reader = _reader(chain(lines, rest, _no_more_lines()), shape.delimiter)
    rows: list[list[str]] = []
    misfits: dict[int, Misfit] = {}
    while (start := reader.line_num) < len(lines):
        try:
            row = next(reader)
        except csv.Error:
            raise _open_quote(done + start + 1) from None
        if reader.line_num > start + 1 and _swallowed_rows(lines[start : reader.line_num], shape):
            raise _open_quote(done + start + 1)
        if len(row) < shape.width or "".join(row[shape.width :]).strip(PADDING):
            # Some programs leave off a row's trailing blanks, and then a short last line is nothing unusual.
            cut = not lines[start].endswith("\n") and not any(1 < each.cells < shape.width for each in misfits.values())
            misfits[len(rows)] = Misfit(done + start + 1, len(row), cut and len(row) < shape.width)
        rows.append(row[: shape.width])
    columns = zip_longest([""] * shape.width, *rows, fillvalue="")
    cells = table_of([pa.array(column[1:], pa.string()) for column in columns])
    return Block(cells, misfits), done + reader.line_num


def _ends_inside_quotes(text: str, shape: Shape) -> bool:
    try:
        next(_reader(chain([text[text.rfind("\n", 0, -1) + 1 :]], _no_more_lines()), shape.delimiter))
    except csv.Error:
        return True
    return False


def _no_more_lines() -> Iterator[str]:
    """The csv module asks for a line past the last only inside a quoted cell, which it would then close silently."""
    yield from ()
    raise csv.Error


def _swallowed_rows(lines: Sequence[str], shape: Shape) -> bool:
    """Whether the lines of one record each look like a whole row, joined by a stray quotation mark."""
    return shape.width > 2 and len(lines) > 1 and all(line.count(shape.delimiter) >= shape.width - 1 for line in lines)


def _open_quote(line: int) -> InputError:
    return InputError(
        f"A quotation mark on line {line:,} is not closed, so the file is truncated or the mark is a stray. Correct "
        "that line or export the file again."
    )
