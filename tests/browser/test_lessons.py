from playwright.sync_api import expect

from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import shown
from dashboard_core.lessons.playground import Pretend, Setting, play


def chart(visitor):
    return visitor.main.locator("svg.marks")


def mean_risk(exhibit, model):
    return shown("mean_risk", exhibit.numbers[model]["mean_risk"])


def test_the_playground_follows_its_link_and_fills_one_screen(visitor):
    visitor.open("lessons?lesson=nonsense&prevalence=nan&people=7&auc_a=5&draw=-1&shift_a=1")
    linked, moved = (play(Setting((Pretend(0.85, shift), Pretend(0.75)))) for shift in (1, 1.1))
    expect(chart(visitor)).to_contain_text(mean_risk(linked, "Model A"))
    visitor.page.get_by_role("slider", name="shift").first.press("ArrowRight")
    expect(chart(visitor)).to_contain_text(mean_risk(moved, "Model A"))
    assert visitor.page.url.endswith("lessons?shift_a=1.1")
    for width, height in ((1366, 768), (1920, 1080)):
        visitor.page.set_viewport_size({"width": width, "height": height})
        visitor.settle()
        assert visitor.main.evaluate("main => main.scrollHeight <= main.clientHeight")
        assert chart(visitor).get_by_text("Spread of risks").bounding_box()["x"] > 0.75 * width
    assert not visitor.faults()


def test_a_lesson_asks_first_then_follows_the_drag_and_keeps_its_place(visitor):
    lesson = LESSONS["Shift"]
    visitor.open("lessons?lesson=Shift")
    expect(visitor.main).not_to_contain_text(lesson.keep)
    visitor.click("It sags")
    expect(visitor.main).to_contain_text(lesson.keep)
    visitor.main.locator(".vega-bind input").press("Home")
    lowest = lesson.stage(lesson.slider.low, 1)
    expect(chart(visitor)).to_contain_text(mean_risk(lowest, "Shifted"))
    expect(visitor.main).to_contain_text(lowest.reading)
    expect(visitor.page).to_have_url(f"{visitor.url}/lessons?lesson=Shift&at=-2")
    visitor.page.reload()
    expect(chart(visitor)).to_contain_text(mean_risk(lowest, "Shifted"))
    visitor.click("Next lesson")
    expect(visitor.button(LESSONS["Slope"].answer)).to_be_visible()
    visitor.main.get_by_role("radio", name="Shift").click()
    expect(visitor.main).to_contain_text(lesson.stage(lesson.slider.start, 1).reading)
    assert not visitor.faults()


def test_a_real_model_comes_from_the_sample_when_no_study_is_open(visitor):
    visitor.open("lessons?lesson=Real+model&repair=true")
    expect(chart(visitor)).to_contain_text("Repaired")
    expect(visitor.main).to_contain_text("2,105 held-out people")


def test_a_real_model_comes_from_the_open_study(with_study, binary_study):
    visitor = with_study(binary_study)
    visitor.open("lessons?lesson=Real+model")
    half = (len(binary_study.fits[0].held_out[0].rows) + 1) // 2
    expect(visitor.main).to_contain_text(f"{half:,} held-out people")
    expect(chart(visitor)).to_contain_text("Distorted")
