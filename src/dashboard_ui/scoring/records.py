"""The visitor's new records: taking the file, matching its columns, and scoring it once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from dashboard_core.api import column_names, score_whole, sheet_names
from dashboard_core.cache import Cache
from dashboard_core.phrases import counted
from dashboard_core.scoring.risks import Scored, plain_name, predictors_of
from dashboard_core.study.model_file import NamedModel
from dashboard_ui.widgets.bound import bound
from dashboard_ui.widgets.text import literal
from dashboard_ui.widgets.uploads import take_file

RECORDS = "scoring.records"


@dataclass
class Records:
    """`matches` and `keep` are the visitor's own choices, and are empty until they make one."""

    name: str
    content: bytes
    sheets: tuple[str, ...]
    sheet: str | None = None
    matches: dict[str, str | None] = field(default_factory=dict)
    keep: list[str] | None = None
    _latest: dict[str, Cache] = field(default_factory=dict)

    def latest(self, what: str, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Only the newest answer of each kind is kept, because each may be as large as the file."""
        return self._latest.setdefault(what, Cache(1)).answer(key, compute)


def take_records() -> Records | None:
    def keep(content: bytes, name: str) -> None:
        column_names(content)  # Refuses what is not a table.
        st.session_state[RECORDS] = Records(name, content, sheet_names(content))

    if RECORDS not in st.session_state:
        st.markdown("Upload records with the model's predictors, one row a person. They need no outcome.")
        take_file("Records to score", keep)
    return st.session_state.get(RECORDS)


def match_and_score(records: Records, models: Sequence[NamedModel]) -> Scored | None:
    """None until every predictor has a column."""
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"Scoring **{literal(records.name)}**.", width="content")
        st.button("Remove this file", on_click=st.session_state.pop, args=(RECORDS, None), type="tertiary")
    if len(records.sheets) > 1:
        how = {"options": records.sheets, "index": None, "placeholder": "The one that looks like data", "width": 300}
        bound(st.selectbox, "Sheet", "scoring.sheet", records.sheet, partial(setattr, records, "sheet"), **how)
    layout = {"sheet": records.sheet, "header_row": None} if records.sheet else {}
    predictors, reading = tuple(each.name for each in predictors_of(models)), models[0].reading.changed(**layout)
    key = (predictors, reading.sheet, reading.header_row)
    headers = records.latest("headers", key, lambda: column_names(records.content, reading, predictors))
    if (matches := _match(records, predictors, headers)) is None:
        return None
    keep = _choose_kept(records, headers, [header for header in headers if header not in matches.values()])
    scoring = (tuple(each.model for each in models), tuple(matches.items()), tuple(keep), records.sheet)
    with st.spinner("Scoring"):
        return records.latest("scored", scoring, lambda: score_whole(models, records.content, keep, matches, **layout))


def _match(records: Records, predictors: Sequence[str], headers: Sequence[str]) -> dict[str, str] | None:
    alike = {plain_name(header): header for header in reversed(headers)}
    found = {name: name if name in headers else alike.get(plain_name(name)) for name in predictors}
    chosen = {name: own if (own := records.matches.get(name)) in headers else found[name] for name in predictors}
    matched = {name: header for name, header in chosen.items() if header is not None}
    if absent := [name for name in predictors if name not in matched]:
        names = literal(", ".join(f'"{name}"' for name in absent))
        st.error(f"No column was found for {names}. Match below, or choose a model that does without.")
    title = f"Match columns: {len(matched)} of {counted(len(predictors), 'predictor')} found"
    with st.expander(title, expanded=bool(absent)), st.container(horizontal=True):
        for name in sorted(predictors, key=lambda name: found[name] is not None):
            save = partial(records.matches.__setitem__, name)
            how = {"options": headers, "index": None, "placeholder": "Choose a column", "width": 230}
            bound(st.selectbox, literal(name), f"scoring.match.{name}", chosen[name], save, **how)
    return None if absent else matched


def _choose_kept(records: Records, headers: Sequence[str], spare: list[str]) -> list[str]:
    """Until the visitor chooses, the first column that is no predictor, which is where identifiers usually are."""
    keep = spare[:1] if records.keep is None else [name for name in records.keep if name in headers]
    label = "Columns to carry into the downloads, such as identifiers"
    bound(st.multiselect, label, "scoring.keep", keep, partial(setattr, records, "keep"), options=headers, width=720)
    return keep
