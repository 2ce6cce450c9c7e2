"""Corrections to how a file is read."""

from typing import Annotated, Literal

from pydantic import Field

from dashboard_core.spec.entry import Entry

Kind = Literal["number", "category", "date", "identifier", "text"]


class ColumnReading(Entry):
    """The user's corrections to how one column is read."""

    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    replace: dict[str, str] = Field(default={})
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None


class Reading(Entry):
    """The user's corrections to how a file is read. They apply again when scoring."""

    sheet: str | None = None
    header_row: Annotated[int, Field(ge=1)] | None = None
    decimal: Literal[".", ","] | None = None
    missing: tuple[str, ...] = ()
    columns: dict[str, ColumnReading] = Field(default={})
