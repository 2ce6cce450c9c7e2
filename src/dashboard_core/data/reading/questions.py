"""What the user is asked about an ambiguous file or column. A question points to a row, and quotes no value."""

import json
from collections.abc import Mapping, Sequence

from dashboard_core.errors import InputError
from dashboard_core.phrases import counted, quoted
from dashboard_core.spec import Kind

PERCENT_ANSWERS = {"number": "45% is the same as 45", "fraction": "45% is the same as 0.45"}


class OpenQuestion(InputError):
    """The file cannot be read until the user chooses. `answers` gives fields of `Reading`, by a button's words."""

    def __init__(self, found: str, advice: str = "", answers: Mapping[str, Mapping[str, object]] = {}) -> None:
        super().__init__(f"{found} {advice}".strip())
        self.found, self.advice, self.answers = found, advice, answers


def in_sheet(question: OpenQuestion, sheet: str, sheets: Sequence[str]) -> OpenQuestion:
    """The answer holds for this sheet, and another sheet may be the one that was meant."""
    if len(sheets) < 2:
        return question
    return OpenQuestion(
        f'Reading the sheet "{sheet}". {question.found}',
        f"{question.advice} Or choose another with --sheet: {quoted([each for each in sheets if each != sheet], 30)}.",
        {words: {**fields, "sheet": sheet} for words, fields in question.answers.items()},
    )


def about_hidden_rows(count: int, row: int) -> OpenQuestion:
    return OpenQuestion(
        f"The sheet has {counted(count, 'row')} of data hidden or filtered out (the first is row {row:,}). They may be "
        "people who were excluded, or only rows put out of sight.",
        "Say which with --hidden-rows drop or --hidden-rows keep, or with hidden_rows under [reading] in the spec.",
        {"Leave the hidden rows out": {"hidden_rows": "drop"}, "Use every row": {"hidden_rows": "keep"}},
    )


def about_header(row: int) -> OpenQuestion:
    return OpenQuestion(
        f"The table seems to have no header: row {row} holds numbers where the columns' names should be.",
        f"Add a row of names or, if those are the names, say so with --header-row {row}, or with header_row under "
        "[reading] in the spec.",
        {f"Row {row} holds the names": {"header_row": row}},
    )


def about_percent(name: str, row: int) -> OpenQuestion:
    return OpenQuestion(
        f'The column "{name}" has percentages beside plain numbers (see data row {row:,}).',
        "Say whether 45% means 45 or 0.45 there: on the Cohort page, with --percent number or --percent fraction, or "
        f"with percent under {_table(name)} in the spec.",
        {words: {"percent": answer} for answer, words in PERCENT_ANSWERS.items()},
    )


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
