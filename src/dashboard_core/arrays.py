"""Array types, and how arrays inside dataclasses travel to and from a file."""

import hashlib
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

CELLS_AT_ONCE = 250_000
FEWEST_ROWS_AT_ONCE = 1_000


class _KeptBesideJson:
    """Lets pydantic hand an array to the archive that is passed as its context, and keep only a reference."""

    @staticmethod
    def __get_pydantic_core_schema__(source: Any, handler: Any) -> Any:
        from pydantic_core import core_schema

        return core_schema.with_info_plain_validator_function(
            lambda name, info: info.context.array(name),
            serialization=core_schema.plain_serializer_function_ser_schema(
                lambda array, info: info.context.keep(array), info_arg=True
            ),
        )


Array = Annotated[NDArray[Any], _KeptBesideJson]
Floats = Annotated[NDArray[np.floating[Any]], _KeptBesideJson]
Ints = Annotated[NDArray[np.integer[Any]], _KeptBesideJson]
Flags = Annotated[NDArray[np.bool_], _KeptBesideJson]


def row_blocks(rows: int, columns: int) -> list[slice]:
    """Small enough that copies of a block cost little memory, and long enough that work on each column pays."""
    step = max(CELLS_AT_ONCE // max(columns, 1), FEWEST_ROWS_AT_ONCE)
    return [slice(start, start + step) for start in range(0, rows, step)]


def cross_products(
    x: Floats, weight: Floats, centre: Floats | float = 0.0, precision: type[np.floating] = np.float64
) -> Floats:
    """Weighted sums of squares and products about `centre`, a block of rows at a time so that `x` is never copied."""
    total, root = np.zeros((x.shape[1], x.shape[1])), np.sqrt(weight).astype(precision)
    for rows in row_blocks(*x.shape):
        block = np.subtract(x[rows], centre, dtype=precision)
        block *= root[rows, None]
        total += block.T @ block
    return total


def derive_seed(seed: int, *names: object) -> int:
    """A random seed for one named piece of work, so that worker count and order never change a result."""
    digest = hashlib.sha256("\x1f".join(map(str, (seed, *names))).encode()).digest()
    return int.from_bytes(digest[:4]) >> 1
