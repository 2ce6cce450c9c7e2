import pytest

from dashboard_ui.lessons import classroom
from dashboard_ui.lessons.classes import Classes
from tests.dashboard_ui.driving import Page

pytestmark = pytest.mark.usefixtures("page_workspace")


def drawn(page):
    return "".join(each.proto.json for each in page.app.get("bidi_component"))


def test_a_real_model_comes_from_the_open_study(page_workspace, binary_study):
    page_workspace.open_study(binary_study)
    page = Page("lessons")
    page.set("Lesson", "Real model")
    half = (len(binary_study.fits[0].held_out[0].rows) + 1) // 2
    assert any(f"{half:,} held-out people" in each.value for each in page.app.caption)
    assert "Distorted" in drawn(page)


@pytest.mark.parametrize("per_cent", [0.01, 7.5, 99.9])
def test_any_threshold_can_be_typed(per_cent):
    page = Page("lessons")
    page.set("Or type it", per_cent)
    assert f"threshold of {per_cent}%" in drawn(page)


def test_a_teachers_second_tab_does_not_pull_the_class_back(monkeypatch):
    monkeypatch.setattr(classroom, "CLASSES", Classes())
    monkeypatch.setattr(classroom, "visitor_key", lambda: "teacher")
    forgotten = Page("lessons")
    forgotten.set("Start a class")
    Page("lessons").set("Lesson", "Harm")
    forgotten.run()
    assert classroom.CLASSES.taught_by("teacher").lesson == "Harm"
