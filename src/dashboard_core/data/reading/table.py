"""What every format yields: named columns of cells whose meaning is not yet known."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

import pyarrow as pa

from dashboard_core.data.cohort import Origin
from dashboard_core.errors import InputError
from dashboard_core.phrases import quoted

BLOCK_ROWS = 100_000
PADDING = " \t\n\r\x00\x1a\xa0\u2009\u200b\u202f\u3000\ufeff"
NAMES_LISTED = 8


@dataclass(frozen=True)
class Declared:
    """What the file itself says about a column. `stored_numbers` were never text, so their decimal mark is known."""

    label: str = ""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    levels: tuple[str, ...] = ()
    stored_numbers: bool = False
    is_case_weight: bool = False
    note: str = ""


@dataclass(frozen=True)
class Misfit:
    """A line of text with more or fewer cells than the header. `cut` marks a file that ends in mid-row."""

    line: int
    cells: int
    cut: bool = False


@dataclass(frozen=True, eq=False)
class Block:
    """Consecutive rows. `misfits` is keyed by position in the block."""

    cells: pa.Table
    misfits: Mapping[int, Misfit] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class RawTable:
    """`blocks` starts from the first data row each time it is called, and may add to `notes` as it goes."""

    headers: Sequence[str]
    declared: Sequence[Declared]
    blocks: Callable[[], Iterator[Block]]
    origin: Origin
    notes: list[str] = field(default_factory=list)


def table_of(columns: Sequence[pa.Array | pa.ChunkedArray]) -> pa.Table:
    return pa.table(list(columns), names=[str(position) for position in range(len(columns))])


def slices(cells: pa.Table) -> Iterator[Block]:
    return (Block(cells.slice(start, BLOCK_ROWS)) for start in range(0, len(cells), BLOCK_ROWS))


def tidy_name(header: str) -> str:
    """A header wrapped over two lines of a spreadsheet cell is one line."""
    return " ".join(part.strip() for part in normalize("NFC", header).strip(PADDING).splitlines())


def unique_names(headers: Sequence[str]) -> list[str]:
    """Blank headers are named by position, and repeats are numbered from 2."""
    tidy = [tidy_name(header) for header in headers]
    taken, names = set(tidy), []
    uses: Counter[str] = Counter()
    for position, header in enumerate(tidy, 1):
        uses[header] += 1
        name = header
        if not header or uses[header] > 1:
            name = f"{header}_{uses[header]}" if header else f"column_{position}"
            while name in taken:
                name += "_"
            taken.add(name)
        names.append(name)
    return names


def check_sheet_name(sheet: str | None, sheets: Sequence[str]) -> None:
    if sheet is not None and sheet not in sheets and len(sheets) > 1:
        raise InputError(f'The file has no sheet "{sheet}". Choose one of {quoted(sheets, 30)}.')


def damaged(file_format: str) -> InputError:
    return InputError(
        f"The file starts as {file_format} but cannot be read to its end: it is truncated or damaged. Copy or export "
        "it again."
    )
