from tests.dashboard_core.report.reports import hostile_study
from tests.dashboard_ui.driving import Page


def test_a_file_is_built_when_asked_and_only_once(page_workspace, pool):
    page_workspace.open_study(hostile_study(pool))
    page = Page("report")
    assert "maximum likelihood" in page.text
    assert not page_workspace.jobs
    page.app.button(key="build-xlsx").click()
    page.run()
    (job,) = page_workspace.jobs.values()
    assert job.wait(120)
    assert job.error is None
    page.run()
    assert list(page_workspace.jobs.values()) == [job]
    assert len(page.app.get("link_button")) == 1

    page.set("Subgroups by", ["region"])
    assert not page.app.get("link_button"), "the file built earlier has no subgroups"
