"""The fields that the forms of steps share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.spec import Filter, Kind, Step
from dashboard_ui.design.conditions import conditions
from dashboard_ui.widgets.bound import including

# A step's fields, or None while the form is not yet filled in.
Filled = dict[str, Any] | None


@dataclass(frozen=True)
class Fields:
    """`given` holds the starting values. A `fixed` column is not asked for, and the step replaces it."""

    cohort: Cohort
    key: str
    given: Step
    fixed: str = ""

    def widget(self, widget: Any, label: str, name: str, *start: Any, **how: Any) -> Any:
        """What is typed is still there after a look at another tab."""
        return widget(label, *start, key=f"{self.key}.{name}", persist_state="session", **how)

    def text(self, label: str, name: str, value: str = "", widget: Any = st.text_input, **how: Any) -> str:
        return self.widget(widget, label, name, value, **how).strip()

    def choice(self, label: str, name: str, words: Mapping[Any, str], value: Any = None, **how: Any) -> Any:
        index = list(words).index(value) if value in words else None
        return self.widget(st.selectbox, label, name, list(words), index, words.__getitem__, **how)

    def column(self, label: str, value: str | None, *kinds: Kind, if_none: str = "") -> str:
        """With `if_none`, choosing no column is an answer too."""
        suited = (each.name for each in self.cohort.columns if not each.question and each.kind in kinds)
        names = ({"": if_none} if if_none else {}) | {name: name for name in including(suited, value or None)}
        placeholder = "Choose a column" if names else f"The cohort has no {kinds[0]} column"
        return self.choice(label, label, names, value, placeholder=placeholder) or ""

    def source(self, *kinds: Kind) -> str:
        return self.fixed or self.column("Column", self.given.source, *kinds)

    def named(self, column: str, suffix: str = "") -> dict[str, str]:
        """The column that a step starts from, and the one that it makes."""
        suggested = self.given.name if column == self.given.source else column + suffix
        return {"column": column, "name": self.fixed or self.name(suggested, column)}

    def name(self, suggested: str = "", of: str = "") -> str:
        value = suggested or self.given.name
        return self.text("Name of the result", f"name.{of}", value, placeholder="A name for the new column")

    def conditions(self, name: str, given: tuple[Filter, ...] = ()) -> list[Filter]:
        key = f"{self.key}.{name}"
        chosen = st.session_state.setdefault(key, list(given))
        conditions(key, chosen, lambda new: st.session_state.update({key: new}), of=self.cohort.without_dropped)
        return chosen
