"""What the user is asked about an ambiguous column. A question points to a row, and quotes no value."""

import json

from dashboard_core.phrases import counted
from dashboard_core.spec import Kind


def about_entries(name: str, kind: Kind, count: int, row: int) -> str:
    return (
        f'The column "{name}" holds {kind}s, but also {counted(count, "entry", "entries")} that cannot be read as a '
        f"{kind} (the first in data row {row:,}). Say what they mean on the Cohort page, or under {_table(name)} in "
        f'the spec: list them in missing = [...], give them values in replace = {{...}}, set kind = "{kind}" to treat '
        'them all as missing, or set kind = "category".'
    )


def about_labels(name: str, count: int, row: int) -> str:
    return (
        f'The column "{name}" holds numbers, but {counted(count, "entry", "entries")} with a value label may be codes '
        f"instead (the first in data row {row:,}). Say what they mean on the Cohort page, or under {_table(name)} in "
        'the spec: list them in missing = [...], set kind = "number" to use the stored numbers, or set kind = '
        '"category".'
    )


def about_lists(name: str, row: int) -> str:
    return (
        f'The column "{name}" has digits joined by commas (the first in data row {row:,}), which could be decimals or '
        "lists of answers, since other columns have decimal points. Choose its kind on the Cohort page, or set kind = "
        f'"number" or "category" under {_table(name)} in the spec.'
    )


def about_convention(name: str, kind: Kind, row: int) -> str:
    setting = "day_first = true or false" if kind == "date" else 'decimal = "." or ","'
    return f"{ambiguity(name, kind, row)} Choose on the Cohort page, or set {setting} under {_table(name)} in the spec."


def ambiguity(name: str, kind: Kind, row: int) -> str:
    if kind == "date":
        doubt = "dates that could have the day or the month first, as in 01/02/2024"
    else:
        doubt = "numbers whose comma or point could mark decimals or thousands, as in 1,234"
    return f'The column "{name}" has {doubt} (the first in data row {row:,}), and the file does not settle which.'


def _table(name: str) -> str:
    bare = name.isascii() and name.replace("_", "").replace("-", "").isalnum()
    return f"[reading.columns.{name if bare else json.dumps(name, ensure_ascii=False)}]"
