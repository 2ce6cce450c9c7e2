"""Text and CSV that are safe to open in a spreadsheet or a document."""

import re

import pandas as pd

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@]")
_PLAIN_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?")
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the control characters that XML cannot hold."""
    return _UNPRINTABLE.sub(" ", text)


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if not isinstance(cell, str):
        return cell
    # A bare carriage return would go unquoted, and start a new row whose first cell could be a formula.
    text = cell.replace("\r", "\n")
    return f"'{text}" if _FORMULA.match(cell) and not _PLAIN_NUMBER.fullmatch(cell) else text


def to_csv(table: pd.DataFrame) -> str:
    """Numbers at full precision, and undefined values empty."""
    safe = table.copy(deep=False)
    for position, (_, values) in enumerate(table.items()):
        if not pd.api.types.is_numeric_dtype(values) and any(inert(cell) is not cell for cell in values.unique()):
            safe.isetitem(position, values.astype(object).map(inert))
    return safe.rename(columns=inert).to_csv(index=False, lineterminator="\n")
