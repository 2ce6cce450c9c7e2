"""Each visitor's own cohort, design, jobs and results, and the one pool of workers that they all share."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache

import streamlit as st

from dashboard_ui.server import owner, tabs
from dashboard_ui.server.launch import look_for_openmp, take_folder
from dashboard_ui.server.limits import limits, serves_others
from dashboard_ui.server.visitor import visitor_key
from dashboard_ui.workspace.registry import Registry
from dashboard_ui.workspace.state import Workspace
from dashboard_ui.workspace.workers import close_pool, pool, warm_pool

__all__ = ["Workspace", "current", "current_key", "delete_current", "deletion_problem", "lifespan", "pool", "warm_pool"]

JUST_DELETED = "workspace.just_deleted"


@cache
def _registry() -> Registry:
    return Registry(limits(), on_delete=tabs.empty_tabs)


def current_key() -> str:
    visitor = visitor_key()
    return visitor if serves_others() else owner.chosen(limits().folder, visitor) or visitor


def current() -> Workspace:
    """The workspace of the visitor whose page is being drawn."""
    return _registry().open(current_key())


def delete_current() -> None:
    """Removes the visitor's files and jobs, and whatever their tabs hold. The next page drawn says how that went."""
    _registry().delete(current_key())
    st.session_state[JUST_DELETED] = True


def deletion_problem() -> str:
    return _registry().deletion_problem(current_key())


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    take_folder()
    look_for_openmp()
    tabs.hold_ticks_between_runs()
    with _registry().tidying():
        yield
    close_pool()
