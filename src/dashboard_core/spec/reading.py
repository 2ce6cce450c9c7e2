"""Corrections to how a file is read."""

from typing import Annotated, Literal, Self

from pydantic import Field

from dashboard_core.spec.entry import Entry

Kind = Literal["number", "category", "date", "identifier", "text"]
Percent = Literal["number", "fraction"]  # 45% is 45, or 0.45


class ColumnReading(Entry):
    """The user's corrections to how one column is read."""

    kind: Kind | None = None
    levels: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    replace: dict[str, str] = Field(default={})
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None
    percent: Percent | None = None


class Reading(Entry):
    """The user's corrections to how a file is read. They apply again when scoring."""

    sheet: str | None = None
    header_row: Annotated[int, Field(ge=1)] | None = None
    footer_rows: Annotated[int, Field(ge=0)] | None = None
    hidden_rows: Literal["keep", "drop"] | None = None
    decimal: Literal[".", ","] | None = None
    percent: Percent | None = None
    missing: tuple[str, ...] = ()
    columns: dict[str, ColumnReading] = Field(default={})

    def for_another_file(self) -> Self:
        """Without the answers about one file's own rows."""
        return self.changed(footer_rows=None, hidden_rows=None)

    def percent_in(self, column: str) -> Percent | None:
        return self.columns.get(column, ColumnReading()).percent or self.percent
