"""A change of mind loses nothing."""

from playwright.sync_api import expect

from tests.cohorts import simulated_frame


def train(visitor):
    visitor.click("Train")
    expect(visitor.main.get_by_text("Finished: 1 model")).to_be_visible()


def test_a_changed_cut_is_announced_and_both_results_are_kept(visitor, tmp_path):
    simulated_frame().drop(columns=["event", "grade"]).to_csv(path := tmp_path / "cohort.csv", index=False)
    visitor.upload_cohort(path)
    visitor.go("Train")
    visitor.choose("Outcome column", "marker")
    visitor.fill("Value", "45")
    visitor.keep_algorithms("Logistic regression")
    train(visitor)
    visitor.click("Change the design")
    for value in ("50", "55"):
        visitor.fill("Value", value)
    visitor.click("Undo")
    visitor.go("Overview")
    expect(visitor.main).to_contain_text('outcome "marker below 50" in place of "marker below 45"')
    visitor.go("Train")
    train(visitor)
    visitor.open()
    visitor.main.get_by_text("Compare two studies").click()
    expect(visitor.main).to_contain_text("These studies predict different outcomes")
    visitor.choose("Study on show", "1. marker below 45")
    visitor.go("Overview")
    expect(visitor.main).to_contain_text("event: below 45")
    expect(visitor.main).not_to_contain_text("The design on Train has changed")
    visitor.go("Train")
    visitor.main.get_by_role("radio", name="Design").click()
    visitor.main.get_by_text("More options", exact=True).click()
    visitor.main.get_by_role("tab", name="Design file").click()
    visitor.settle()
    visitor.main.get_by_label("Study's title").fill("Typed and not entered")
    with visitor.page.expect_download() as download:
        visitor.main.get_by_text("Download the design").click()
    assert "Typed and not entered" in download.value.path().read_text("utf-8")
    assert not visitor.faults()
