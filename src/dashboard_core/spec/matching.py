"""How a second file is put into a study's terms."""

from collections.abc import Collection, Iterable, Mapping
from typing import Literal, Self

from pydantic import Field

from dashboard_core.spec.entry import Entry, Name
from dashboard_core.spec.prepare import Step
from dashboard_core.spec.reading import Reading

MOST_MATCHINGS = 20


class ColumnMatch(Entry):
    """One of the study's columns. `header` is the file's name for it, where that differs.

    `levels` takes the file's levels or codes to the study's, all at once: to "" for missing, or to themselves if they
    are right. `accepted` says that whatever else is unusual in the column is right as it is.
    """

    header: Name | None = None
    levels: dict[str, str] = Field(default={})
    accepted: bool = False


class Matching(Entry):
    """`name` and `headers` are those of the file that it was made for. `columns` go by the study's names.

    `prepare` runs on the file before the study's own steps do. `repeats` says what becomes of rows that repeat an
    earlier one, and `keep_overlap` that the original cohort's people stay in a validation.
    """

    name: str = ""
    headers: tuple[str, ...] = ()
    reading: Reading = Reading()
    columns: dict[str, ColumnMatch] = Field(default={})
    prepare: tuple[Step, ...] = ()
    repeats: Literal["drop", "keep"] | None = None
    keep_overlap: bool = False

    @classmethod
    def of_column(cls, name: str, /, **fields: object) -> Self:
        return cls.checked(columns={name: fields})

    @classmethod
    def of_headers(cls, headers: Mapping[str, str]) -> Self:
        return cls.checked(columns={name: {"header": header} for name, header in headers.items()})

    def column(self, name: str) -> ColumnMatch:
        return self.columns.get(name, ColumnMatch())

    @property
    def is_empty(self) -> bool:
        return not (self.columns or self.prepare or self.repeats or self.reading.missing)

    def fits(self, headers: Collection[str]) -> bool:
        return set(headers) == set(self.headers)

    def plus(self, later: "Matching") -> Self:
        """With the answers in `later`, which replace any to the same question."""
        columns = dict(self.columns)
        for name, new in later.columns.items():
            old = self.column(name)
            columns[name] = old.changed(**{**_stated(new), "levels": old.levels | new.levels})
        missing = tuple(dict.fromkeys((*self.reading.missing, *later.reading.missing)))
        remade = {step.name for step in later.prepare}
        joined = {
            "reading": self.reading.changed(**{**_stated(later.reading), "missing": missing}),
            "columns": columns,
            "prepare": (*(step for step in self.prepare if step.name not in remade), *later.prepare),
        }
        return self.changed(**_stated(later) | joined)

    def without(self, name: str) -> Self:
        """With nothing said of that column."""
        columns = {each: match for each, match in self.columns.items() if each != name}
        return self.changed(columns=columns, prepare=[step for step in self.prepare if step.name != name])

    def among(self, saved: Iterable["Matching"]) -> tuple["Matching", ...]:
        """The saved matchings, with this in place of any that was made for a file of its name and columns."""
        others = [each for each in saved if not (each.name == self.name and each.fits(self.headers))]
        return tuple(others if self.is_empty else [*others, self])[-MOST_MATCHINGS:]


def _stated(entry: Entry) -> dict[str, object]:
    return {name: getattr(entry, name) for name in entry.model_dump(exclude_defaults=True)}
