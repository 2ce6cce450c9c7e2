"""A second file that the visitor has uploaded, to score or to validate on."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from dashboard_core.api import column_names, sheet_names
from dashboard_core.cache import Cache
from dashboard_core.data.reading.questions import OpenQuestion
from dashboard_core.spec import Matching
from dashboard_ui.widgets.uploads import take_file

RECORDS = "scoring.records"


@dataclass
class Records:
    """`matching` and `keep` are the visitor's own choices. `earlier` has the matchings that they can go back to."""

    name: str
    content: bytes
    sheets: tuple[str, ...]
    matching: Matching = field(default_factory=Matching)
    earlier: list[Matching] = field(default_factory=list)
    keep: list[str] | None = None
    is_offer_open: bool = True
    _latest: dict[str, Cache] = field(default_factory=dict)

    def latest(self, what: str, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Only the newest answer of each kind is kept, because each may be as large as the file."""
        return self._latest.setdefault(what, Cache(1)).answer(key, compute)


def take_records(state: str, label: str, about: str) -> Records | None:
    def keep(content: bytes, name: str) -> None:
        with suppress(OpenQuestion):
            column_names(content)  # Refuses what is not a table.
        st.session_state[state] = Records(name, content, sheet_names(content))

    if state not in st.session_state:
        st.markdown(about)
        take_file(label, keep)
    return st.session_state.get(state)
