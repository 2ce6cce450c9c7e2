"""The worked examples of the guides, click by click. The acceptance tests and scripts/make_pictures.py follow them."""

import re

from playwright.sync_api import expect

from benchmarks.dashboard import Visitor
from dashboard_core.files import project_root
from dashboard_core.lessons import LESSONS
from tests.browser.test_prepare import add_step
from tests.browser.test_use import open_tab
from tests.docs.manual import text_of

SHOWN = "[document.body.innerText, ...[...document.querySelectorAll('input')].map(each => each.value)].join(' ')"
FORMULA_ROW = re.compile(r"\| `(\w+)` \| `(.+)` \|")


class Reader(Visitor):
    """A visitor who remembers all that the pages have shown."""

    seen = ""

    def settle(self, quiet_ms=250):
        super().settle(quiet_ms)
        self.seen += " " + self.page.evaluate(SHOWN)

    def picture(self, name, *parts):
        """The guide shows these parts of the page, or the whole window. The script that takes pictures overrides it."""
        for part in parts:
            expect(part).to_be_visible()
        self.settle(0)


def paste_predictors(visitor, predictors):
    box = visitor.page.get_by_role("combobox", name="Predictors").first
    box.click()
    box.fill(predictors)
    visitor.settle()
    box.press("Enter")
    visitor.settle()
    box.press("Escape")
    expect(visitor.main).to_contain_text(f"Predictors ({predictors.count(',') + 1})")


def specify_cox(visitor, predictors, validation):
    paste_predictors(visitor, predictors)
    visitor.keep_algorithms("Cox regression")
    visitor.main.get_by_text("More options", exact=True).click()
    open_tab(visitor, "Validation")
    visitor.choose(*validation)
    open_tab(visitor, "Imputing and coding")
    visitor.choose("Curves, in regression models", "None: straight lines")


def train_one(visitor):
    visitor.click("Train")
    expect(visitor.main).to_contain_text("Finished: 1 model")


def develop_in_rotterdam(reader, folder):
    """The analysts' guide, as far as the equation. `folder` holds the two cohorts."""
    reader.upload_cohort(folder / "rotterdam.csv")
    open_tab(reader, "Prepare")
    for name, formula in FORMULA_ROW.findall(text_of("analysts")):
        add_step(reader, "Formula")
        reader.fill("Name of the result", name)
        reader.page.get_by_role("textbox", name="Formula").fill(formula)
        reader.page.get_by_role("textbox", name="Formula").blur()
        reader.settle()
        reader.click("Add this step")
    reader.go("Train")
    reader.choose("Outcome column", "relapse")
    reader.choose("Defined as", "Time to an event")
    reader.choose("Time, or end date", "years")
    reader.fill("Horizon", "5")
    expect(reader.main).to_contain_text("1,275 of 2,982")
    reader.picture("analysts-outcome", reader.main.get_by_text("What to predict").first, charts(reader).first)
    specify_cox(reader, "size, ln_nodes, grade", ("Validation", "Nested cross-validation"))
    train_one(reader)
    reader.go("Overview")
    reader.picture("analysts-overview", reader.main.get_by_role("heading").first, charts(reader).first)
    reader.go("Score people")
    open_tab(reader, "Model file and equation")


def validate_in_gbsg(reader, folder):
    reader.go("Robustness")
    open_tab(reader, "Another cohort")
    reader.give_file("Second cohort file", folder / "gbsg.csv")
    reader.choose("relapse", "status")
    reader.choose("years", "rfstime")
    answers = (
        "Cut it at 20 and 50 (suggested)",
        '"1" is "2"',
        "Convert days to years",
        '"0" is censored and "1" is the event',
    )
    reader.picture("analysts-matching", reader.main.get_by_text("4 questions"), *map(reader.button, answers))
    for answer in answers:
        reader.click(answer)
    reader.click("Validate")
    expect(reader.main).to_contain_text("0.682 (0.627 to 0.737)")
    reader.settle()
    reader.picture("analysts-external", reader.main.get_by_role("tablist"), reader.main.get_by_role("table").first)
    reader.go("Report")


def plan_a_trial(reader):
    """The trial teams' guide."""
    records = project_root() / "data" / "sample" / "simulated_vitamin_d.csv"
    reader.upload_cohort(records)
    reader.go("Train")
    reader.choose("Outcome column", "vitamin_d_nmol_l")
    reader.fill("Value", "25")
    paste_predictors(reader, "age, sex, ethnicity, bmi")
    reader.keep_algorithms("Logistic regression")
    train_one(reader)
    reader.go("Trial screening")
    reader.click("Use these numbers")
    reader.picture("trial-plan", reader.main.get_by_role("heading").first, reader.main.get_by_text("Ranges are 95%"))
    open_tab(reader, "Who is reached")
    reader.picture("trial-reach", reader.main.get_by_role("tablist"), reader.main.get_by_role("table"))
    open_tab(reader, "Waves")
    reader.main.get_by_text("Plan from my records").click()
    reader.give_file("Records to score", records)
    expect(reader.main).to_contain_text("the risks of your 5,106 records")
    reader.settle()
    reader.picture("trial-waves", reader.main.get_by_role("tablist"), reader.button("Add this wave"))
    reader.page.get_by_label("Tested", exact=True).fill("300")
    reader.page.get_by_label("Cases found", exact=True).fill("100")
    reader.click("Add this wave")
    expect(reader.main).to_contain_text("Wave 2: invite")
    open_tab(reader, "Saved plans")


def charts(reader):
    return reader.main.get_by_test_id("stPlotlyChart")


def open_lesson(reader, key):
    reader.main.get_by_role("combobox", name="Lesson", exact=True).click()
    reader.page.keyboard.press("End" if key == "Real model" else "Home")
    reader.page.get_by_role("option", name=key).click()
    reader.settle()


def teach_a_class(teacher, guesses):
    """Each of `guesses` is a student's choice in the first lesson. Gives the worksheet and its key."""
    teacher.open("lessons")
    teacher.click("Take away")
    for key in ("Shift", "Benefit", "Harm", "Repair", "Luck", "Overfit"):
        teacher.page.locator(".st-key-sheet").get_by_text(key, exact=True).click()
        expect(teacher.page).to_have_url(re.compile(f"sheet={key}"))
    teacher.settle()
    sheets = [teacher.download(name).read_text(encoding="utf-8") for name in ("Worksheet", "Key")]
    teacher.page.keyboard.press("Escape")
    teacher.click("Class")
    teacher.click("Start a class")
    open_lesson(teacher, "Shift")
    code = teacher.main.locator(".st-key-invitation").get_by_role("heading").inner_text()
    for count, guess in enumerate(guesses, start=1):
        student = Visitor(teacher.context.browser, teacher.url)
        student.open(f"lessons?class={code}")
        student.main.locator(".guess").nth(guess).click()
        expect(teacher.main).to_contain_text(f"{count} guess")
        student.close()
    teacher.picture("teaching-guesses")
    for key in ("Shift", "Benefit", "Harm", "Luck", "Overfit"):
        if key != "Shift":
            open_lesson(teacher, key)
        expect(teacher.main).to_contain_text(LESSONS[key].question)
        teacher.click("Reveal")
        expect(teacher.main).to_contain_text(LESSONS[key].keep)
        teacher.settle(0)
        if key == "Benefit":
            teacher.picture("teaching-benefit")
    open_lesson(teacher, "Real model")
    expect(teacher.main).to_contain_text("Distorted")
    teacher.click(f"Class {code}")
    teacher.click("End the class")
    return sheets
