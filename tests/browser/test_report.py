import io
import shutil
import zipfile

import docx
import pytest
from PIL import Image
from playwright.sync_api import expect

from dashboard_core import evaluate, write_report
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.report.reports import IMAGE, SCRIPT, TEMPLATE, hostile_study


def test_the_downloaded_report_draws_offline_and_runs_no_ones_text(with_study, pool, tmp_path):
    visitor = with_study(hostile_study(pool))
    visitor.go("Report")
    visitor.page.locator(".st-key-build-html button").click()
    expect(visitor.button("report.html")).to_be_visible()
    with visitor.page.expect_download() as download:
        visitor.button("report.html").click()
    download.value.save_as(path := tmp_path / "report.html")
    assert not visitor.faults()

    page, requests, complaints = visitor.context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", complaints.append)
    page.goto(path.as_uri())
    expect(page.locator(".chart.js-plotly-plot")).to_have_count(5)
    expect(page.locator("h1")).to_have_text(SCRIPT)
    expect(page.locator("#figure_2_roc .legendtext")).to_contain_text(TEMPLATE)
    expect(page.locator("#figure_5_importance")).to_contain_text(IMAGE)
    buttons = page.locator("#figure_2_roc .modebar-btn")
    assert buttons.count() == 2
    page.locator("#figure_2_roc").hover()
    with page.expect_download() as image:
        buttons.first.click()
    assert image.value.suggested_filename == "figure_2_roc.svg"
    assert "@font-face" in image.value.path().read_text("utf-8")
    assert page.evaluate("window.ran") is None
    assert [url for url in requests if not url.startswith(("blob:", "data:"))] == [path.as_uri()]
    assert complaints == []


def test_figures_export_in_three_formats_and_reach_the_word_file(browser, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER_PATH", shutil.which("chromium") or browser.browser_type.executable_path)
    study = evaluate(cohort_from(simulated_frame(200)), "event", ["age"])
    assert write_report(study, tmp_path / "a.zip", tmp_path / "a.docx") == ()
    with zipfile.ZipFile(tmp_path / "a.zip") as figures:
        assert len(figures.namelist()) == 2 * 3 + 1
        assert b"Sensitivity" in figures.read("figure_2_roc.svg")
        assert figures.read("figure_2_roc.pdf").startswith(b"%PDF")
        image = Image.open(io.BytesIO(figures.read("figure_2_roc.png")))
    assert image.info["dpi"] == pytest.approx((300, 300), abs=0.01)
    assert image.width == 7 * 300
    assert len(docx.Document(tmp_path / "a.docx").inline_shapes) == 2
