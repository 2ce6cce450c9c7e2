"""Which rows under the header are data."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dashboard_core.arrays import Flags
from dashboard_core.data.reading.footer import COMPARED_ROWS, FOOTER_ROWS, footer_rows
from dashboard_core.data.reading.table import PADDING, Block
from dashboard_core.phrases import counted


def data_rows(
    blocks: Callable[[], Iterator[Block]], notes: list[str], footer: int | None, hidden: pa.Table | None = None
) -> Iterator[Block]:
    """Leaves out rows that are wholly blank, and the last `footer` rows or else those found to be no people."""
    held: list[tuple[Block, Flags]] = []
    given, needed = 0, max(footer or 0, FOOTER_ROWS + COMPARED_ROWS)
    for block in blocks():
        held.append((block, ~_blank_rows(block.cells)))
        while sum(filled.sum() for _, filled in held[1:]) > needed:
            yield from _kept(*held.pop(0))
            given += 1
    if not held or not (filled := np.concatenate([each for _, each in held])).any():
        return
    if footer is None:
        cells = pa.concat_tables(block.cells for block, _ in held)
        earlier = cache(lambda: [block.cells for block in islice(blocks(), given)])
        if footer := footer_rows(cells, filled, earlier, cells[:0] if hidden is None else hidden):
            notes.append(f"{counted(footer, 'row')} of totals or notes under the table left out.")
    elif footer:
        notes.append(f"The last {counted(footer, 'row')} left out, as chosen.")
    filled[np.flatnonzero(filled)[::-1][:footer]] = False
    for block, _ in held:
        yield from _kept(block, filled[: len(block.cells)])
        filled = filled[len(block.cells) :]


def _blank_rows(cells: pa.Table) -> Flags:
    blank = np.ones(len(cells), bool)
    for column in cells.itercolumns():
        blank &= pc.equal(pc.utf8_trim(column, PADDING), "").to_numpy()
        if not blank.any():
            break
    return blank


def _kept(block: Block, keep: Flags) -> Iterator[Block]:
    if keep.all():
        yield block
    elif keep.any():
        place = np.cumsum(keep) - 1
        misfits = {int(place[row]): each for row, each in block.misfits.items() if keep[row]}
        yield Block(block.cells.filter(keep), misfits)
