"""The pages, in their groups. A new page is a file in pages/ and a line here."""

from pathlib import Path
from typing import NamedTuple, NoReturn

import streamlit as st

from dashboard_core.files import project_root


class Place(NamedTuple):
    group: str
    title: str
    icon: str


PAGES = {
    "start": Place("", "Start", "home"),
    "cohort": Place("Set up", "Cohort", "table_view"),
    "train": Place("Set up", "Train", "play_circle"),
    "overview": Place("Results", "Overview", "leaderboard"),
    "discrimination": Place("Results", "Discrimination", "show_chart"),
    "calibration": Place("Results", "Calibration", "adjust"),
    "decision_curves": Place("Results", "Decision curves", "balance"),
    "predictors": Place("Results", "Predictors", "sort"),
    "consensus": Place("Results", "Consensus", "join_inner"),
    "tuning": Place("Results", "Tuning", "tune"),
    "robustness": Place("Results", "Robustness", "shield"),
    "final_model": Place("Use", "Final model", "verified"),
    "trial_screening": Place("Use", "Trial screening", "filter_alt"),
    "score_people": Place("Use", "Score people", "person_search"),
    "report": Place("Use", "Report", "description"),
    "lessons": Place("Learn", "Lessons", "school"),
    "glossary": Place("Learn", "Glossary", "menu_book"),
}


def _file(page: str) -> Path:
    return project_root() / "pages" / f"{page}.py"


def existing_pages() -> dict[str, Place]:
    return {page: place for page, place in PAGES.items() if _file(page).exists()}


def _page(page: str) -> st.Page:
    place = PAGES[page]
    return st.Page(_file(page), title=place.title, icon=f":material/{place.icon}:", default=page == "start")


def chosen_page(menu: bool = True) -> st.Page:
    """Draws the menu, and gives the page that the visitor asked for."""
    groups: dict[str, list[st.Page]] = {}
    for page, place in existing_pages().items():
        groups.setdefault(place.group, []).append(_page(page))
    return st.navigation(groups, position="sidebar" if menu else "hidden", expanded=True)


def link(page: str, label: str) -> None:
    """A link to a page, named as its file is: "train" for pages/train.py."""
    if _file(page).exists():
        st.page_link(_page(page), label=f":primary[{label}]")


def go(page: str, query: dict[str, str] | None = None) -> NoReturn:
    st.switch_page(_page(page), query_params=query)
