"""The file for a course page. It draws as the Lessons page does, so every guided lesson is gone through here."""

import pytest
from click.testing import CliRunner
from playwright.sync_api import expect

from dashboard_core.lessons import LESSONS
from dashboard_ui.cli import main
from tests.browser.screens import PHONE, PROJECTOR, UNREADABLE, drag, share_the_screen, unreadable

AT_EVERY_POSITION = f"""(slider, smallest) => {{
    const faults = [], before = slider.value;
    const move = place => {{ slider.value = place; slider.dispatchEvent(new Event('input')); }};
    for (let place = 0; place <= slider.max; place++) {{
        move(place);
        faults.push(...({UNREADABLE})(document.body, smallest));
        if (innerWidth > innerHeight && document.documentElement.scrollHeight > innerHeight) faults.push('too tall');
    }}
    move(before);
    return [...new Set(faults)];
}}"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    path = tmp_path_factory.mktemp("course") / "lessons.html"
    assert CliRunner().invoke(main, ["lessons", "--out", str(path)]).exit_code == 0
    return path.as_uri()


@pytest.mark.parametrize(("screen", "scheme"), [(PHONE, "dark"), (PROJECTOR, "light")], ids=["phone", "projector"])
def test_every_lesson_can_be_done_by_touch_with_no_network(browser, address, screen, scheme):
    with browser.new_context(**screen.options, color_scheme=scheme, offline=True) as context:
        page, requests, faults = context.new_page(), [], {}
        page.on("request", lambda request: requests.append(request.url))
        page.on("console", lambda message: faults.setdefault("console", message.text))
        page.goto(address)
        body, slider = page.locator("body"), page.get_by_role("slider")
        for lesson in LESSONS.values():
            page.get_by_label("Lesson").select_option(lesson.key)
            assert lesson.keep not in body.inner_text()
            found = unreadable(body, screen)
            page.get_by_role("button", name=lesson.answer, exact=True).tap()
            expect(page.locator(".answer")).to_contain_text("Right.")
            found += slider.evaluate(AT_EVERY_POSITION, screen.smallest_text)
            found += ["slider and plots are apart"] * (not share_the_screen(slider, page.locator(".plots")))
            low, high, start = lesson.slider.low, lesson.slider.high, lesson.slider.start
            end = low if start > low else high
            let_go = drag(page, slider.bounding_box(), (start - low) / (high - low), float(end == high))
            expect(page.locator(".numbers")).to_contain_text(lesson.stage(end, 1).reading)
            let_go()
            faults |= {lesson.key: found} if found else {}
        page.reload()
        expect(page.locator(".numbers")).to_contain_text(lesson.stage(end, 1).reading)
        page.goto(f"{address}#lesson=shift")
        page.get_by_role("button", name="Next lesson").tap()
        expect(page.get_by_role("heading")).to_have_text(LESSONS["Slope"].title)
    assert not faults
    assert {request.split("#")[0] for request in requests} == {address}


def test_the_command_refuses_a_name_that_would_not_open(tmp_path):
    result = CliRunner().invoke(main, ["lessons", "--out", str(tmp_path / "lessons.pdf")])
    assert result.exit_code == 2 and ".html" in result.stderr and not list(tmp_path.iterdir())
