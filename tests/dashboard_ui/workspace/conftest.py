import pytest

from dashboard_core import simple_spec
from dashboard_ui.server.settings import Settings
from dashboard_ui.workspace import state
from dashboard_ui.workspace.registry import Registry
from tests.cohorts import PREDICTORS, simulated_frame


@pytest.fixture
def start_server(tmp_path, monkeypatch, pool):
    """Each call gives what a newly started server would have: the same folder, and nothing in memory."""
    monkeypatch.setattr(state, "pool", lambda: pool)
    return lambda **given: Registry(Settings(folder=tmp_path / "workspaces", **given))


@pytest.fixture(scope="session")
def csv():
    return simulated_frame(300).to_csv(index=False).encode()


@pytest.fixture(scope="session")
def spec():
    return simple_spec("event", predictors=PREDICTORS, algorithms=["logistic"], validation="holdout")
