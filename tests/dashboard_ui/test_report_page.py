from tests.dashboard_core.report.reports import hostile_study, validated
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
    assert [each.label for each in page.app.get("link_button")] == ["report.xlsx", "reproduce_in_r.zip"]

    page.set("Subgroups by", ["region"])
    assert len(page.app.get("link_button")) == 1, "the file built earlier has no subgroups"


def test_the_report_follows_the_other_pages_and_joins_a_validation_to_its_study(page_workspace, binary_study):
    original, validation = validated(binary_study)
    page_workspace.open_study(original)
    page = Page("robustness")
    page.set("Group by", "age")
    page.set("Cut at", "55, 70")
    page.set("Or type it, %", 7.5)
    page = Page("calibration")
    next(each for each in page.app.radio if each.label == "Calibration slope").set_value("frozen_intercept")
    page.run()
    page_workspace.open_study(validation)

    page = Page("report")
    for words in (
        "cut at 55 and 70",
        "intercept frozen first",
        "a threshold of 7.5%",
        "held out as a test set",
        "second",
    ):
        assert words in page.text.replace("\\", "")
    page.app.checkbox[0].uncheck()
    page.run()
    assert "held out as a test set" not in page.text
