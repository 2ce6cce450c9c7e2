"""Turns whole columns of cells into a cohort's columns, with a question wherever one is ambiguous."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from dashboard_core.arrays import Flags
from dashboard_core.data.cohort import Column
from dashboard_core.data.reading import limits, questions
from dashboard_core.data.reading.conventions import Evidence, TwoWays
from dashboard_core.data.reading.entries import Entries
from dashboard_core.data.reading.field import Field
from dashboard_core.data.reading.kinds import Guess, guess_kind
from dashboard_core.data.reading.levels import Spellings
from dashboard_core.data.reading.numbers import percentages, read_numbers
from dashboard_core.errors import InputError
from dashboard_core.phrases import counted
from dashboard_core.spec import Kind

ODD_ENTRIES_KEPT = 200


@dataclass(frozen=True, eq=False)
class Draft:
    """A column whose kind is known, before the other columns have had their say on its conventions."""

    field: Field
    entries: Entries
    guess: Guess
    other_scale: Flags | None = None  # The rarer sort, where percentages stand beside plain numbers


def draft(field: Field, cells: pa.ChunkedArray) -> Draft:
    entries = field.entries(cells)
    kind = field.given.kind or ("category" if _declared_category(field, entries) else None)
    signed, plain = percentages(entries) if kind in (None, "number") else (np.zeros(0, bool),) * 2
    if signed.any() and (plain.any() or field.percent) and (kind or 2 * entries.rows(signed | plain) >= entries.rows()):
        if field.percent:
            return Draft(field, entries, Guess("number", field.parse(entries, "number")))
        parsed = read_numbers(entries.texts, field.declared.stored_numbers, "%")
        return Draft(field, entries, Guess("number", parsed), min(signed, plain, key=entries.rows))
    if kind is None:
        return Draft(field, entries, guess_kind(entries, field.declared.stored_numbers))
    return Draft(field, entries, Guess(kind, field.parse(entries, kind) if kind in ("number", "date") else None))


def _declared_category(field: Field, entries: Entries) -> bool:
    if field.given.levels or 0 < len(field.declared.levels) <= limits.MAX_LEVELS:
        return True
    return bool(field.declared.value_labels) and 2 * _labelled(field, entries).sum() >= max(entries.present.sum(), 1)


def _labelled(field: Field, entries: Entries) -> Flags:
    labels = field.declared.value_labels
    return np.array([text in labels for text in entries.texts.to_pylist()], bool)


def pooled_evidence(drafts: Sequence[Draft], kind: Kind) -> Evidence:
    """Each column that settles its own convention has one vote."""
    verdicts = [each.guess.parsed.evidence.verdict for each in drafts if each.guess.parsed and each.guess.kind == kind]
    return Evidence(verdicts.count(True), verdicts.count(False))


def finish(column: Draft, elsewhere: Evidence) -> tuple[Column, Any]:
    """The column's description and its values."""
    field, guess = column.field, column.guess
    about = Column(field.name, guess.kind, field.declared.label, is_case_weight=field.declared.is_case_weight)
    about = _noted(_noted(about, field.declared.note), guess.note)
    if guess.parsed is not None:
        return _measured(column, guess.parsed, about, elsewhere)
    if guess.kind != "category":
        return about, strings(column.entries)
    if column.entries.present.sum() > limits.MAX_LEVELS:
        raise InputError(
            f'The column "{field.name}" has more than the limit of {limits.MAX_LEVELS:,} levels for a category. Make '
            "it a number, an identifier or text."
        )
    entries, order = field.labelled(column.entries)
    declared = [*field.declared.levels, *field.declared.value_labels.values()]
    values, merged = Spellings([*field.given.levels, *declared]).categorical(entries, order)
    return _noted(about, f"{counted(merged, 'other spelling')} of a level merged." if merged else ""), values


def strings(entries: Entries) -> Any:
    return pd.array(entries.texts.cast(pa.large_string()).take(entries.codes), dtype="str")


def only_points(entries: Entries, parsed: TwoWays) -> bool:
    return not (parsed.ambiguous & entries.matching(".*,.*")).any()


def _measured(column: Draft, parsed: TwoWays, about: Column, elsewhere: Evidence) -> tuple[Column, Any]:
    field, entries, kind = column.field, column.entries, about.kind
    about = replace(_noted(about, parsed.note), unit=parsed.unit)
    first: bool | None = parsed.evidence.first >= parsed.evidence.second
    if parsed.ambiguous.any():
        first = field.convention(kind, parsed.evidence, only_points(entries, parsed), lambda: elsewhere)
    if column.other_scale is not None:
        question = str(questions.about_percent(field.name, entries.first_row(column.other_scale)))
        about = replace(about, question=question, asks="percent", odd_entries=_commonest(entries, column.other_scale))
    elif first is None:
        question = questions.about_convention(field.name, kind, entries.first_row(parsed.ambiguous))
        asks = "day_first" if kind == "date" else "decimal"
        about = replace(about, question=question, asks=asks, odd_entries=_commonest(entries, parsed.ambiguous))  # type: ignore[arg-type]
    elif (lists := _lists_of_answers(column, parsed, elsewhere)).any():
        question = questions.about_lists(field.name, entries.first_row(lists))
        about = replace(about, question=question, asks="entries", odd_entries=_commonest(entries, lists))
    elif kind == "date" and parsed.evidence != Evidence():
        about = _noted(about, f"Read with the {'day' if first else 'month'} first.")
    elif kind == "number" and parsed.evidence.second:
        about = _noted(about, "Read with decimal commas.")
    return _with_odd_entries(column, parsed, about), parsed.values(first is not False)[entries.codes]


def _lists_of_answers(column: Draft, parsed: TwoWays, elsewhere: Evidence) -> Flags:
    """Surveys write two ticked boxes as 1,3."""
    entries, given = column.entries, column.field.given
    doubtful = parsed.evidence.second and elsewhere.first and not (given.kind or column.field.stated("number") is False)
    if doubtful and np.array_equal(entries.matching(r"[1-9](,[1-9])*"), entries.present):
        return entries.matching(".*,.*")
    return np.zeros(len(entries.texts), bool)


def _with_odd_entries(column: Draft, parsed: TwoWays, about: Column) -> Column:
    field, entries = column.field, column.entries
    odd = entries.present & ~parsed.readable
    if field.given.kind:
        unread = f"{counted(entries.rows(odd), 'entry', 'entries')} that could not be read treated as missing."
        return _noted(about, unread if odd.any() else "")
    if odd.any():
        question = questions.about_entries(field.name, about.kind, entries.rows(odd), entries.first_row(odd))
    elif field.declared.value_labels and (odd := _labelled(field, entries) & ~field.answered(entries)).any():
        question = questions.about_labels(field.name, entries.rows(odd), entries.first_row(odd))
        entries = entries.renamed(field.declared.value_labels)
    else:
        return about
    return replace(about, question=question, asks="entries", odd_entries=_commonest(entries, odd))


def _commonest(entries: Entries, which: Flags) -> tuple[str, ...]:
    ranked = sorted(zip(-entries.counts[which], entries.listed(which), strict=True))
    return tuple(dict.fromkeys(text for _, text in ranked[:ODD_ENTRIES_KEPT]))


def _noted(about: Column, note: str) -> Column:
    return replace(about, note=f"{about.note} {note}".strip())
