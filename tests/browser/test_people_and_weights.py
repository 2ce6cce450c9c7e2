"""A weighted file with several rows a person, from upload through every page."""

from playwright.sync_api import expect

from tests.browser.test_main_job import read_every_tab
from tests.cohorts import visits_frame


def test_people_are_found_and_weights_chosen_and_every_page_says_so(visitor, tmp_path):
    visits_frame(120, 3).assign(stands_for=[100, 250, 900] * 120).to_csv(path := tmp_path / "visits.csv", index=False)
    visitor.upload_cohort(path)
    visitor.go("Train")
    visitor.choose("Outcome column", "infected")
    expect(visitor.main).to_contain_text("Rows with the same record_no are one person")
    visitor.keep_algorithms("Logistic regression", "Lasso")
    visitor.main.get_by_text("More options", exact=True).click()
    visitor.settle()
    visitor.main.get_by_role("tab", name="People and weights").click()
    visitor.settle()
    visitor.choose("Sampling weights", "stands_for")
    expect(visitor.main).to_contain_text("Predictors (3)")
    visitor.click("Train")
    expect(visitor.main.get_by_text("Finished: 2 models")).to_be_in_viewport()
    for title in visitor.titles():
        visitor.go(title)
        if title in ("Overview", "Calibration", "Robustness", "Trial screening"):
            expect(visitor.main).to_contain_text("360 rows of 120 people")
            expect(visitor.main).to_contain_text("weighted by stands_for")
        read_every_tab(visitor, title)
