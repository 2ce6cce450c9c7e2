import pytest

from dashboard_ui import workspace
from dashboard_ui.frame import navigation
from dashboard_ui.workspace.files import WorkingFiles
from tests.cohorts import simulated_frame


@pytest.fixture
def page_workspace(tmp_path, monkeypatch, pool):
    """The workspace that a page sees under AppTest. It holds the simulated cohort, and trains on the tests' pool."""
    made = workspace.Workspace(WorkingFiles(tmp_path / "workspace"))
    monkeypatch.setattr(workspace, "current", lambda: made)
    monkeypatch.setattr(workspace, "warm_pool", lambda: None)
    for module in (workspace, workspace.state):
        monkeypatch.setattr(module, "pool", lambda: pool)
    # A page run by itself has no menu for its links to point into.
    monkeypatch.setattr(navigation, "link", lambda page, label: None)
    made.open_file(simulated_frame().to_csv(index=False).encode(), "simulated.csv")
    yield made
    made.close()
