import asyncio
from types import SimpleNamespace

import pytest
from streamlit.proto.ClientState_pb2 import ClientState

from dashboard_ui.server import tabs


@pytest.mark.parametrize(("still_there", "expected"), [(True, [("overview", "task=2", 0)]), (False, [])])
def test_a_tick_that_meets_a_change_of_page_cannot_undo_it(monkeypatch, still_there, expected):
    reruns = []
    monkeypatch.setattr(tabs, "_request_rerun", lambda _, asked: reruns.append(asked))
    tab = SimpleNamespace(id="tab", _scriptrunner="running", has_fragment=lambda _: still_there)
    tick = ClientState(is_auto_rerun=True, fragment_id="progress", page_script_hash="train")
    tick.widget_states.widgets.add(id="cancel", trigger_value=True)

    async def change_page():
        for _ in range(3):
            tabs._rerun_or_hold(tab, tick)
            await asyncio.sleep(0.01)
        assert reruns == []
        tab._scriptrunner, tab._client_state = None, ClientState(page_script_hash="overview", query_string="task=2")
        await asyncio.gather(*tabs._waiting_ticks.values())

    asyncio.run(change_page())
    assert [(each.page_script_hash, each.query_string, len(each.widget_states.widgets)) for each in reruns] == expected
