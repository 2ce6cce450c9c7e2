"""Widgets that show a value kept elsewhere, and hand each change to a function."""

from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from dashboard_core.errors import InputError
from dashboard_ui.widgets.text import literal


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, save: Callable[[Any], None], /, **how: Any
) -> None:
    """If `save` refuses a change, the reason is shown and the widget goes back to `value`."""
    # Setting an unchanged value would overwrite whatever the user is typing at that moment.
    if key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    widget(label, key=key, on_change=lambda: attempt(save, st.session_state[key]), **how)


def attempt(action: Callable[..., None], *arguments: Any) -> None:
    try:
        action(*arguments)
    except InputError as error:
        st.toast(literal(error), icon=":material/error:", duration="long")


def including(options: Iterable[Any], *chosen: Any) -> list[Any]:
    """A design from elsewhere may name what the cohort lacks, and that must show so that it can be put right."""
    return list(dict.fromkeys([*options, *(each for each in chosen if each is not None)]))
