import threading

import pytest

from dashboard_core import InputError, write_report
from tests.dashboard_core.report.reports import HOSTILE, hostile_study, written


@pytest.fixture
def hostile(pool):
    return written(hostile_study(pool))


@pytest.fixture
def no_browser(monkeypatch, tmp_path):
    monkeypatch.setenv("BROWSER_PATH", str(tmp_path / "absent"))


@pytest.mark.parametrize("kind", ["html", "docx", "xlsx"])
def test_hostile_names_are_shown_as_typed(hostile, kind):
    assert [text for text in HOSTILE if text not in hostile.texts[kind]] == []


def test_the_page_gains_no_element_and_points_nowhere(hostile):
    tags = hostile.page.tags
    assert [tag for tag, _ in tags if tag in ("script", "img", "r")] == ["script"] * 3
    addresses = [value for _, attributes in tags for name, value in attributes.items() if name in ("src", "href")]
    assert all(address.startswith(("#", "data:")) for address in addresses)
    assert any(attributes.get("content", "").startswith("default-src 'none'") for _, attributes in tags)


def test_no_cell_is_a_formula_or_a_link(hostile):
    assert "=SUM(A1)" in [cell.value for cell in hostile.cells]
    assert {cell.data_type for cell in hostile.cells} <= {"s", "n", "b"}
    assert not any(cell.hyperlink for cell in hostile.cells)


def test_the_word_file_has_no_link_or_field(hostile):
    body = hostile.word.read("word/document.xml")
    assert not any(mark in body for mark in (b"<w:hyperlink", b"<w:fldSimple", b"<w:instrText"))
    assert b"External" not in hostile.word.read("word/_rels/document.xml.rels")


def test_without_a_browser_the_rest_is_still_written(pool, tmp_path, no_browser):
    study = hostile_study(pool)
    (note,) = write_report(study, tmp_path / "a.docx", tmp_path / "a.html", tmp_path / "a.zip")
    assert "needs Chrome, Edge or Chromium" in note
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.docx", "a.html"]
    with pytest.raises(InputError, match="no zip of figures"):
        write_report(study, tmp_path / "a.zip")


def test_a_browser_that_will_not_start_is_explained(pool, tmp_path, monkeypatch):
    broken = tmp_path / "browser"
    broken.write_text("#!/bin/sh\nexit 1\n")
    broken.chmod(0o700)
    monkeypatch.setenv("BROWSER_PATH", str(broken))
    before = set(threading.enumerate())
    (note,) = write_report(hostile_study(pool), tmp_path / "a.docx")
    assert "would not start" in note
    for thread in set(threading.enumerate()) - before:
        if not (thread.daemon or thread.name.startswith("figures")):
            thread.join(60)
            assert not thread.is_alive(), "it would keep the command from ending"
