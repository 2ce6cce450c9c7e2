"""What the visitor is told about the keeping of their work: its expiry, its deletion, and work from other browsers."""

from datetime import datetime

import streamlit as st

from dashboard_ui import workspace
from dashboard_ui.server import limits, owner
from dashboard_ui.server.visitor import visitor_key
from dashboard_ui.widgets.polling import poll
from dashboard_ui.widgets.text import literal


def take_ticket() -> None:
    if (ticket := st.query_params.pop(owner.TICKET, None)) and not limits.serves_others():
        owner.redeem(limits.limits().folder, ticket, visitor_key())


def show(on_start: bool) -> None:
    has_work = workspace.current().has_work
    just_deleted = st.session_state.pop(workspace.JUST_DELETED, False)
    if problem := workspace.deletion_problem():
        st.error(literal(problem), icon=":material/error:")
    elif just_deleted:
        st.toast("Your data is deleted.", icon=":material/check:")
    if has_work and limits.limits().expiry_hours:
        st.sidebar.caption(limits.keeping_words())
    mine = workspace.current()
    if not mine.is_training and any(card.is_training for card in mine.cards) and mine.is_busy:
        # Finished results are being written, and if that fails it must be said at once.
        with st.sidebar:
            poll(lambda: bool(mine.notice) or not mine.is_busy, lambda: None, 1)
    if on_start and not limits.serves_others():
        _offer_other_work(has_work)


def _offer_other_work(has_work: bool) -> None:
    folder, browser = limits.limits().folder, visitor_key()
    chosen = owner.chosen(folder, browser)
    others = {key: used for key, used in owner.last_used(folder).items() if key != (chosen or browser)}
    if others and chosen:
        with st.sidebar.popover("Other work", type="tertiary", icon=":material/history:"):
            st.markdown("Work from other browsers on this computer. What you have open is kept.", width=340)
            for key, used in others.items():
                if st.button(f"Open the work last used on {datetime.fromtimestamp(used):%d %b %Y at %H:%M}", key=key):
                    owner.choose(folder, browser, key)
                    st.session_state.clear()
                    st.rerun()
    elif others and not has_work:
        st.sidebar.caption("Missing earlier work? It is kept. Start cohortbench again, and it opens.")
