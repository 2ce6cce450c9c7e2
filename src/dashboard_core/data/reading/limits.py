"""How large a file may be."""

from dashboard_core.errors import InputError

MAX_BYTES = 2_000_000_000
MAX_UNPACKED_BYTES = 4_000_000_000
MAX_ROWS = 10_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 500_000_000
MAX_SHEET_CELLS = 100_000_000
MAX_LEVELS = 5_000


def check_bytes(size: int) -> None:
    _check(size, MAX_BYTES, "bytes")


def check_unpacked(size: int) -> None:
    _check(size, MAX_UNPACKED_BYTES, "bytes once unpacked")


def check_shape(rows: int, columns: int) -> None:
    _check(rows, MAX_ROWS, "rows")
    _check(columns, MAX_COLUMNS, "columns")
    _check(rows * columns, MAX_CELLS, "cells")


def check_sheet(rows: int, columns: int) -> None:
    _check(rows * columns, MAX_SHEET_CELLS, "cells between a sheet's first and last used cell")


def _check(found: int, limit: int, what: str) -> None:
    if found > limit:
        raise InputError(
            f"The file has more than the limit of {limit:,} {what}. Save a copy with only the rows and columns that "
            "you need."
        )
