"""A second file that the visitor has uploaded, to score or to validate on."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from typing import Any

import streamlit as st
from pydantic import Field

from dashboard_core.api import column_names, sheet_names
from dashboard_core.cache import Cache
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.spec import Entry, Matching
from dashboard_ui.widgets.uploads import take_file
from dashboard_ui.workspace.memory import OF_A_FILE, Memory

RECORDS = "scoring.records"


class _Said(Entry):
    matching: Matching = Matching()
    earlier: list[Matching] = Field(default=[])
    keep: list[str] | None = None
    is_offer_open: bool = True


class Records:
    """`matching` and `keep` are the visitor's own choices. `earlier` has the matchings that they can go back to."""

    def __init__(
        self, kept: Memory, slot: str, name: str, opened: tuple[bytes, tuple[str, ...], dict[str, Cache]]
    ) -> None:
        self._kept, self._slot, self._key = kept, slot, f"{OF_A_FILE}{slot}.said"
        self.name, (self.content, self.sheets, self._latest) = name, opened
        said = kept.get(self._key, _Said, _Said())
        self.matching: Matching = said.matching
        self.earlier: list[Matching] = said.earlier
        self.keep: list[str] | None = said.keep
        self.is_offer_open: bool = said.is_offer_open

    def latest(self, what: str, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Only the newest answer of each kind is kept, because each may be as large as the file."""
        return self._latest.setdefault(what, Cache(1)).answer(key, compute)

    def carry(self, columns: list[str]) -> None:
        self.keep = columns
        self.save()

    def save(self) -> None:
        said = _Said(matching=self.matching, earlier=self.earlier, keep=self.keep, is_offer_open=self.is_offer_open)
        self._kept.set(self._key, said.model_dump(mode="json"))

    def remove(self) -> None:
        self._kept.remove_file(self._slot)


def take_records(kept: Memory, slot: str, label: str, about: str) -> Records | None:
    def keep(content: bytes, name: str) -> None:
        with suppress(OpenQuestion):
            column_names(content)  # Refuses what is not a table.
        kept.remove_file(slot)
        kept.keep_file(slot, content, name)

    if found := kept.file(slot, lambda content: (content, sheet_names(content), dict[str, Cache]())):
        return Records(kept, slot, *found)
    st.markdown(about)
    take_file(label, keep)
    return None
