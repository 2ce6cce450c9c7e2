"""Widgets whose choice is kept with the study on show. A choice that is not on offer waits until it is again."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

import streamlit as st
from pydantic import FiniteFloat

from dashboard_ui.widgets import address
from dashboard_ui.widgets.bound import attempt, bound
from dashboard_ui.workspace import memory

Widget = Callable[..., Any]


def remembered(widget: Widget, label: str, key: str, options: Sequence[Any], default: Any, **how: Any) -> Any:
    """One of `options`. The parts of a task also follow the address."""
    chosen = _one_of(key, options, default, key if key in address.NAMES else "")
    _offer(widget, label, key, options, chosen, partial(memory.current().set, key), **how)
    return chosen


def remembered_several(
    widget: Widget, label: str, key: str, options: Sequence[Any], at_first: Sequence[Any] = (), **how: Any
) -> list[Any]:
    """Any of `options`."""
    kept = memory.current()
    chosen = [options[options.index(each)] for each in kept.get(key, list, at_first) if each in options]
    _offer(widget, label, key, options, chosen, partial(kept.set, key), **how)
    return chosen


def remembered_all_but(widget: Widget, label: str, key: str, options: Sequence[str], **how: Any) -> list[str]:
    """Never none. What is kept is those switched off, so that a new option appears by itself."""
    kept = memory.current()
    off = set(kept.get(key, list[str], []))

    def save(on: list[str]) -> None:
        kept.set(key, sorted(off.union(options).difference(on or options)))

    chosen = [each for each in options if each not in off] or list(options)
    _offer(widget, label, key, options, chosen, save, **how)
    return chosen


def remembered_value(widget: Widget, label: str, key: str, default: bool | str | float | None, **how: Any) -> Any:
    """A switch, a text or a number. Only a number that starts as None can be cleared."""
    kept, value = memory.current(), recalled(key, default, how.get("min_value"), how.get("max_value"))
    if default is None:
        how["value"] = None
    bound(widget, label, f"chosen.{kept.study_id}.{key}", value, partial(kept.set, key), **how)
    return value


def recalled(key: str, default: bool | str | float | None, low: float | None = None, high: float | None = None) -> Any:
    """What `remembered_value` would show."""
    value = memory.current().get(key, FiniteFloat if isinstance(default, float | None) else type(default))
    is_in_range = value is not None and (low is None or value >= low) and (high is None or value <= high)
    return value if is_in_range else default


def remembered_tab(page: str, titles: Collection[str]) -> tuple[str, Any]:
    """The open tab's title and container. The address is whole by now, so it is written before any slow work."""
    kept, key, options = memory.current(), f"tab.{page}", list(titles)
    title, shown = _one_of(key, options, options[0], "tab"), _widget_key(key, options)
    # Setting it unchanged would take back a click that is still on its way.
    if st.session_state.get(shown) != title:
        st.session_state[shown] = title
    tabs = st.tabs(options, key=shown, on_change=_on_change(shown, partial(kept.set, key)))
    address.write()
    return title, tabs[options.index(title)]


def _one_of(key: str, options: Sequence[Any], default: Any, name_in_address: str) -> Any:
    kept = memory.current()
    if name_in_address and (asked := address.asked(name_in_address)) in options:
        attempt(kept.set, key, asked)
    wanted = kept.get(key)
    chosen = options[options.index(wanted)] if wanted in options else default
    if name_in_address:
        address.note(name_in_address, chosen)
    return chosen


def _offer(
    widget: Widget, label: str, key: str, options: Sequence[Any], chosen: Any, save: Callable[[Any], None], **how: Any
) -> None:
    shown = _widget_key(key, options)
    st.session_state[shown] = chosen
    widget(label, options, key=shown, on_change=_on_change(shown, save), **how)


def _on_change(shown: str, save: Callable[[Any], None]) -> Callable[[], None]:
    def changed() -> None:
        address.outdate()
        attempt(save, st.session_state[shown])

    return changed


def _widget_key(key: str, options: Sequence[Any]) -> str:
    """New options make a new widget. Otherwise a browser's value from just before could pass for a visitor's choice."""
    return f"chosen.{memory.current().study_id}.{key}.{hash(tuple(options))}"
