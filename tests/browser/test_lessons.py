from dataclasses import replace

from playwright.sync_api import expect

from benchmarks.dashboard import running_server
from dashboard_core.lessons import LESSONS
from dashboard_core.lessons.exhibit import shown
from dashboard_core.lessons.playground import Pretend, Setting, play
from tests.browser.screens import PHONE, PROJECTOR, drag, share_the_screen, unreadable

SHIFT = LESSONS["Shift"]


def numbers(visitor):
    return visitor.main.locator(".scoreboard")


def number(exhibit, model, metric):
    return shown(metric, exhibit.numbers[model][metric])


def guess(visitor, words):
    return visitor.main.locator(".guess").filter(has_text=words)


def open_from_the_list(visitor, key, name):
    """The list draws only the options in view, so `key` goes to the right end of it."""
    visitor.main.get_by_role("combobox", name="Lesson").tap()
    expect(visitor.page.get_by_role("listbox")).to_be_visible()
    visitor.page.keyboard.press(key)
    visitor.page.get_by_role("option", name=name).tap()


def assert_sliders_share_the_screen_with_their_plots(visitor):
    for slider in visitor.main.get_by_test_id("stSlider").all():
        slider.evaluate("slider => slider.scrollIntoView({block: 'end'})")
        assert share_the_screen(slider, visitor.main.locator(".plots")), slider.inner_text()
    assert not unreadable(visitor.main, PHONE)


def assert_fits_a_projector(visitor):
    visitor.page.set_viewport_size(PROJECTOR.options["viewport"])
    visitor.settle()
    assert visitor.main.evaluate("main => main.scrollHeight <= main.clientHeight")
    assert not unreadable(visitor.main, PROJECTOR)


def test_the_playground_and_the_real_model_follow_a_link_a_finger_and_a_typed_threshold(new_visitor, server):
    visitor = new_visitor(server, **PHONE.options)
    visitor.open("lessons?lesson=nonsense&prevalence=nan&people=7&auc_a=5&draw=-1&threshold=inf&shift_a=0")
    expect(visitor.main).to_contain_text("The link names no lesson")
    linked, moved = (Setting((Pretend(0.85, shift), Pretend(0.75))) for shift in (0, 3))
    expect(numbers(visitor)).to_contain_text(number(play(linked), "Model A", "mean_risk"))
    shift = visitor.main.locator(".st-key-shift_a")
    shift.evaluate("slider => slider.scrollIntoView({block: 'end'})")
    thumb = shift.get_by_test_id("stSliderThumbValue").locator("..").bounding_box()
    drag(visitor.page, shift.bounding_box() | {"y": thumb["y"], "height": thumb["height"]}, 0.5, 1.05)()
    expect(numbers(visitor)).to_contain_text(number(play(moved), "Model A", "mean_risk"))
    visitor.fill("Or type it, %", "7.5")
    expect(numbers(visitor)).to_contain_text(number(play(replace(moved, threshold=0.075)), "Model B", "flagged"))
    assert "threshold=7.5" in visitor.page.url and "shift_a=3" in visitor.page.url
    assert_sliders_share_the_screen_with_their_plots(visitor)

    open_from_the_list(visitor, "End", "Real model")
    visitor.main.get_by_text("Repair by recalibrating").tap()
    expect(numbers(visitor)).to_contain_text("Repaired")
    expect(visitor.main).to_contain_text("2,105 held-out people")
    assert_sliders_share_the_screen_with_their_plots(visitor)
    assert_fits_a_projector(visitor)
    open_from_the_list(visitor, "Home", "Playground")
    expect(numbers(visitor)).to_contain_text("Model B")
    assert_fits_a_projector(visitor)
    visitor.click("Class")
    expect(visitor.page.get_by_text("Students cannot reach this server")).to_be_visible()
    assert not visitor.faults()


def test_a_lesson_asks_first_then_follows_the_drag_by_itself_and_keeps_its_place(new_visitor, server):
    visitor, sent = new_visitor(server, **PHONE.options), []
    visitor.page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visitor.open("lessons?lesson=shift")
    expect(visitor.main).not_to_contain_text(SHIFT.keep)
    guess(visitor, "It sags").tap()
    expect(visitor.main).to_contain_text("You guessed “It sags”")
    visitor.settle()
    slider, lowest = visitor.main.get_by_role("slider"), SHIFT.stage(SHIFT.slider.low, 1)
    assert share_the_screen(slider, visitor.main.locator(".plots")) and not unreadable(visitor.main, PHONE)
    before = len(sent)
    let_go = drag(visitor.page, slider.bounding_box(), 0.875, 0)
    expect(visitor.main).to_contain_text(lowest.reading)
    assert len(sent) == before > 0
    let_go()
    expect(visitor.page).to_have_url(f"{visitor.url}/lessons?lesson=shift&at=-2")
    assert_fits_a_projector(visitor)
    expect(numbers(visitor)).to_contain_text(number(lowest, "Shifted", "mean_risk"))
    visitor.click("Next lesson")
    expect(guess(visitor, LESSONS["Slope"].answer)).to_be_visible()
    visitor.page.go_back()
    expect(visitor.main).to_contain_text(lowest.reading)
    visitor.page.reload()
    expect(visitor.main).to_contain_text(lowest.reading)
    assert not visitor.faults()


def test_a_class_pools_its_guesses_on_a_server_with_uploads_off(new_visitor, tmp_path):
    # Chromium takes any name under localhost for this machine.
    settings = {"COHORTBENCH_UPLOADS": "off", "COHORTBENCH_HOSTS": "teacher.localhost", "COHORTBENCH_WORKERS": "1"}
    with running_server(tmp_path, settings) as local:
        server = replace(local, url=local.url.replace("localhost", "teacher.localhost"))
        teacher, student = new_visitor(server, **PROJECTOR.options), new_visitor(server, **PHONE.options)
        teacher.open("lessons?lesson=Shift")
        teacher.click("Class")
        teacher.click("Start a class")
        teacher.page.keyboard.press("Escape")
        invitation, tally = teacher.main.locator(".st-key-invitation"), teacher.main.locator(".tally strong")
        code = invitation.get_by_role("heading").inner_text()
        expect(invitation).to_contain_text(f"{server.url}/lessons?class={code}")
        expect(invitation.get_by_role("img", name="QR code")).to_be_visible()

        student.open("lessons?lesson=Harm&class=AAAAA")
        expect(student.main).to_contain_text("No class has the code “AAAAA”")
        student.click("Class")
        student.page.get_by_label("Class code").fill(code.lower())
        student.button("Join").tap()
        guess(student, SHIFT.guesses[0]).tap()
        expect(tally).to_have_text(["1", "0", "0"])
        student.open(f"lessons?lesson=Shift&at=0&class={code}")
        expect(guess(student, SHIFT.guesses[0])).to_have_attribute("aria-pressed", "true")
        guess(student, SHIFT.guesses[1]).tap()
        expect(tally).to_have_text(["0", "1", "0"])
        expect(student.main.locator(".tally, .keep").or_(student.button("Reveal"))).to_have_count(0)

        teacher.page.reload()
        expect(tally).to_have_text(["0", "1", "0"])
        expect(invitation).to_contain_text("1 joined")
        assert_fits_a_projector(teacher)
        teacher.click("Reveal")
        expect(teacher.main).to_contain_text("1 of 1 guessed it")
        expect(student.main).to_contain_text("Right.")
        expect(student.button("Ask again").or_(student.button("Next lesson"))).to_have_count(0)
        student.open(f"lessons?lesson=Shift&at=0&class={code}")
        expect(student.main.get_by_role("slider")).to_have_attribute("aria-valuetext", "0")
        teacher.click("Next lesson")
        expect(student.main).to_contain_text(LESSONS["Slope"].question)
        student.settle()
        open_from_the_list(student, "Home", "1. Shift")
        student.button("Back to the class, at 2. Slope").tap()
        guess(student, LESSONS["Slope"].answer).tap()
        expect(tally).to_have_text(["0", "0", "1"])
        teacher.click("Reveal")
        expect(student.main).to_contain_text(LESSONS["Slope"].keep)
        teacher.click(f"Class {code}")
        teacher.click("End the class")
        expect(student.main).to_contain_text("The class has ended")
        expect(student.button("Next lesson")).to_be_visible()
        expect(student.main).to_contain_text("Right.")
        assert not teacher.faults() and not student.faults()
