"""The visitor's draft design, and widgets for its fields."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import streamlit as st

from dashboard_core.data.cohort import Cohort
from dashboard_core.errors import InputError
from dashboard_core.spec import Kind, StudySpec
from dashboard_ui import workspace
from dashboard_ui.design import edits
from dashboard_ui.widgets.bound import attempt, bound, including
from dashboard_ui.widgets.text import literal

GONE = "The cohort or its design was replaced in another tab. Look over this page again."


def spec() -> StudySpec:
    if (draft := workspace.current().draft) is None:
        raise InputError(GONE)
    return draft


def cohort() -> Cohort:
    if (found := workspace.current().cohort) is None:
        raise InputError(GONE)
    return found


def columns(*kinds: Kind) -> list[str]:
    return [column.name for column in cohort().columns if column.kind in kinds or not kinds]


def edit(change: Callable[..., StudySpec], *arguments: Any) -> None:
    """Replaces the draft with `change(draft, *arguments)`."""
    try:
        workspace.current().set_draft(edits.with_names_following(spec(), change(spec(), *arguments)))
    except IndexError:
        raise InputError(GONE) from None


def edit_button(label: str, key: str, change: Callable[..., StudySpec], *arguments: Any, **how: Any) -> None:
    st.button(label, key=f"design.{key}", on_click=attempt, args=(edit, change, *arguments), **how)


@dataclass(frozen=True)
class Part:
    """One entry of the draft, or the same entry of several models, which then change together."""

    paths: tuple[edits.Address, ...]

    @classmethod
    def at(cls, *path: str | int) -> "Part":
        return cls((path,))

    def key(self, field: str) -> str:
        return ".".join(map(str, ("design", *self.paths[0], len(self.paths), field)))

    def values(self, field: str) -> list[Any]:
        draft = spec()
        return [edits.value_at(draft, (*path, field)) for path in self.paths]

    def get(self, field: str) -> Any:
        return edits.commonest(self.values(field))

    def set(self, **values: Any) -> None:
        edit(edits.with_values, self.paths, values)

    def label(self, field: str, label: str) -> str:
        first, *others = self.values(field)
        return label if all(other == first for other in others) else f"{label} :orange[(differs between models)]"

    def widget(self, widget: Callable[..., Any], field: str, label: str, **how: Any) -> None:
        value = self.get(field)
        shown = list(value) if isinstance(value, tuple) else value
        bound(widget, self.label(field, label), self.key(field), shown, lambda new: self.set(**{field: new}), **how)

    def choice(self, field: str, label: str, words: Mapping[Any, str], **how: Any) -> None:
        self.widget(st.selectbox, field, label, options=list(words), format_func=words.get, **how)

    def optional(self, field: str, label: str, options: Iterable[str], placeholder: str = "None", **how: Any) -> None:
        options = including(options, self.get(field))
        self.widget(st.selectbox, field, label, options=options, index=None, placeholder=placeholder, **how)

    def several(self, field: str, label: str, options: Iterable[str], placeholder: str = "None", **how: Any) -> None:
        options = including(options, *self.get(field))
        self.widget(st.multiselect, field, label, options=options, placeholder=placeholder, **how)

    def number(self, field: str, label: str, step: float = 1, **how: Any) -> None:
        self.widget(st.number_input, field, label, step=step, format="%d" if isinstance(step, int) else "%g", **how)


def choose_entry(section: edits.Section, noun: str, words: Callable[[str], str] = str) -> int:
    """Which of a section's entries is on show. With only one there is nothing to choose."""
    names = [entry.name for entry in getattr(spec(), section)]
    state = f"design.showing.{section}"
    index = min(st.session_state.get(state, 0), len(names) - 1)
    if len(names) > 1:
        bound(
            st.pills,
            f"{noun.capitalize()} on show",
            f"{state}.pills.{names}",
            index,
            lambda chosen: st.session_state.update({state: chosen}),
            options=range(len(names)),
            format_func=lambda each: literal(words(names[each])),
            required=True,
            label_visibility="collapsed",
        )
    return index


def name_entry(section: edits.Section, index: int, label: str, words: Callable[[str], str] = str) -> None:
    name = words(getattr(spec(), section)[index].name)
    key = f"design.{section}.{index}.name"
    bound(st.text_input, label, key, name, lambda new: edit(edits.renamed, section, index, new))


def add_or_remove(section: edits.Section, index: int, noun: str, new: dict[str, Any], add: str = "") -> None:
    """Buttons to add `new`, which then goes on show, and to remove the entry on show."""

    def add_and_show() -> None:
        edit(edits.added, section, new)
        st.session_state[f"design.showing.{section}"] = len(getattr(spec(), section)) - 1

    with st.container(horizontal=True):
        st.button(add or f"Add another {noun}", icon=":material/add:", on_click=attempt, args=(add_and_show,))
        if len(getattr(spec(), section)) > 1:
            label = f"Remove this {noun}"
            edit_button(label, f"{section}.remove", edits.removed, section, index, icon=":material/close:")
