"""The Word file, as LibreOffice lays it out."""

import io
import os
import re
import shutil
import subprocess
from xml.etree import ElementTree

import pytest
from PIL import Image

from dashboard_core.report.content import Figure, Table
from dashboard_core.report.word import MARGIN_MM, to_word
from tests.dashboard_core.report.reports import whole

POINTS_A_MM = 72 / 25.4
pytestmark = pytest.mark.skipif(
    not ((shutil.which("soffice") and shutil.which("pdftotext")) or os.environ.get("CI")), reason="needs LibreOffice"
)


def blank(figure):
    """Of the figure's own shape, which is all that the layout depends on."""
    image = io.BytesIO()
    Image.new("RGB", (figure.drawn.layout.width, figure.drawn.layout.height), "grey").save(image, "png")
    return image.getvalue()


def test_every_number_is_whole_and_within_the_margins_and_captions_stay_with_their_own(binary_study, pool, tmp_path):
    report = whole(binary_study, pool).report
    (tmp_path / "a.docx").write_bytes(
        to_word(report, {f"{each.file_name}.png": blank(each) for each in report.figures})
    )

    def run(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=300).stdout.decode()

    run(
        "soffice",
        f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}",
        "--headless",
        "--convert-to",
        "pdf",
        "a.docx",
    )
    pages = ElementTree.fromstring(run("pdftotext", "-bbox", "a.pdf", "-")).findall(".//{*}page")
    pictured = [int(line.split()[0]) for line in run("pdfimages", "-list", "a.pdf").splitlines()[2:]]
    for page in pages:
        assert len(page) > 10, "a page is empty"
        assert max(float(word.get("xMax")) for word in page) < float(page.get("width")) - (MARGIN_MM - 2) * POINTS_A_MM
    texts = [" ".join(" ".join(word.text for word in page).split()).replace("−", "-") for page in pages]

    def page_of(block):
        return next(at for at, text in enumerate(texts) if f"{block.label}. {block.title.split()[0]}" in text)

    assert [page_of(each) + 1 for each in report.blocks if isinstance(each, Figure)] == pictured
    for table in (each for each in report.blocks if isinstance(each, Table)):
        first, lines = page_of(table), [re.findall(r"-?\d+\.\d+", " ".join(line)) for line in table.cells.to_numpy()]
        assert all(number in texts[first] for number in lines[0]), f"{table.label} is parted from its caption"
        within = " ".join(texts[first : first + (1 if table.is_short else 3)])
        assert [number for line in lines for number in line if number not in within] == [], table.label
