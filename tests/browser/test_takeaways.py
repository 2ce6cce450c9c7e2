"""From the user's words to a calculator on a phone."""

import re

from playwright.sync_api import expect

from dashboard_core import score_person
from tests.browser.test_use import open_tab


def test_a_calculator_in_the_users_words_on_a_phone(with_study, binary_study, browser, tmp_path):
    analyst = with_study(binary_study)
    analyst.go("Final model")
    open_tab(analyst, "Take away")
    analyst.main.get_by_text("Your words").click()
    analyst.fill("Unit of age", "<b>years")
    (path := tmp_path / "calculator.html").write_bytes(analyst.download("Calculator").read_bytes())
    assert analyst.faults() == []

    with browser.new_context(viewport={"width": 390, "height": 844}, offline=True) as phone:
        page = phone.new_page()
        page.goto(path.as_uri())
        assert page.locator("[data-column]").evaluate_all("all => all.map(each => each.value)") == [""] * 5
        age, result = page.get_by_label("age (<b>years)"), page.locator("#result")
        age.fill("120,5")
        expect(result).to_contain_text("4 still to answer")
        page.get_by_label("What I left empty is not known").check()
        risk = score_person(binary_study, "logistic", {"age": 120.5})["risk"][0]
        assert abs(float(page.locator("#risk").get_attribute("data-risk")) - risk) < 1e-9
        expect(result).to_contain_text("Outside the range in training: age")
        expect(page.locator("#people .has")).to_have_count(round(100 * risk))
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        # The log odds of 0.97%, which is shown as 1.0%.
        page.evaluate("show({scores: [-4.626], columns: [], filled: [], outside: []}, [])")
        expect(result).to_contain_text(re.compile(r"1\.0%.*About 1 in 100", re.DOTALL))
        age.fill("1,250")
        expect(page.locator("#risk")).to_be_hidden()
