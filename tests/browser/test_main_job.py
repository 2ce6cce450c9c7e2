"""From a file to every page, as a newcomer would go. The file's names and levels are as awkward as they can be."""

import pytest
from playwright.sync_api import expect

from dashboard_core import open_study
from dashboard_ui.frame.navigation import existing_pages
from tests.browser.mocks import Recorder, serving
from tests.cohorts import simulated_frame

FORMATTED = "img[src*='127.0.0.1'], img[src='f'], a[href*='127.0.0.1'], .katex"


@pytest.fixture
def outside():
    with serving(Recorder) as server:
        yield server


def awkward_cohort(url):
    frame = simulated_frame(400).drop(columns=["person", "event", "grade"])
    frame["site"] = frame["site"].map({"A": f"![l]({url}/l)", "B": f"<img src='{url}/m'>", "C": "=SUM(A1)", "D": "a.b"})
    names = {
        "marker": f"![o]({url}/o) $x$ :smile: -> <b>",
        "age": f"<a href='{url}/a'>25(OH)D <50</a>",
        "bmi": f"![p]({url}/p)",
        "smoker": "a[0]",
        "region": "$cost$ :red[x] :material/home:",
    }
    return frame.rename(columns=names), names


def read_every_tab(visitor, title):
    tabs = visitor.main.get_by_role("tablist").first.get_by_role("tab")
    for tab in [None, *tabs.all()[1:]]:
        if tab:
            tab.click()
            visitor.settle()
        place = f"{title}: {tab.inner_text()}" if tab else title
        assert (visitor.faults(), visitor.page.locator(FORMATTED).count()) == ([], 0), place


def test_upload_train_and_read_every_page(visitor, outside, tmp_path):
    frame, names = awkward_cohort(outside.url)
    frame.to_csv(path := tmp_path / "![f](f) $1$.csv", index=False)
    refused = []
    visitor.page.on(
        "console", lambda message: "Content Security Policy" in message.text and refused.append(message.text)
    )

    visitor.upload_cohort(path)
    expect(visitor.main).to_contain_text(f"{path.name} has 400 rows and 7 columns")

    visitor.go("Train")
    visitor.choose("Outcome column", names["marker"])
    visitor.fill("Value", "48")
    expect(visitor.main).to_contain_text(f"{(frame[names['marker']] < 48).sum()} of 400 rows have the outcome")
    visitor.keep_algorithms("Logistic regression", "Lasso", "Random forest")
    visitor.main.get_by_text("More options").click()
    visitor.settle()
    read_every_tab(visitor, "Train")
    visitor.click("Train")
    expect(visitor.main.get_by_text("Finished: 3 models")).to_be_in_viewport()

    titles = visitor.titles()
    assert titles == [place.title for place in existing_pages().values()]
    for title in titles:
        visitor.go(title)
        if title == "Overview":
            expect(visitor.main).to_contain_text(f"{names['marker']} below 48")
        read_every_tab(visitor, title)
    # The policy would hide a slip in escaping from the mock server, so its own refusals count too.
    assert (outside.calls, refused) == ([], [])

    visitor.open("calibration")
    assert visitor.titles() == titles
    expect(visitor.main.get_by_test_id("stPlotlyChart").first).to_be_visible()

    assert [fit.name for fit in open_study(visitor.save_study()).fits] == ["logistic", "lasso", "random_forest"]
    expect(visitor.page.get_by_role("dialog")).to_contain_text("holds patient data")
