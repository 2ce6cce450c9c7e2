"""Takes the pictures of docs/images by following each guide: `python -m scripts.make_pictures [GUIDE ...]`.

The analysts' guide needs R, whose survival package has its two cohorts.
"""

import io
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from PIL import Image
from playwright.sync_api import Locator, expect

from benchmarks.dashboard import running_server
from dashboard_core.files import project_root
from tests import guides
from tests.browser.conftest import chromium
from tests.docs.manual import BLOCKS

# Tall, so that no page scrolls.
WINDOW = {"width": 1200, "height": 1900}
MARGIN, COLOURS = 10, 64
CLASS_HOST = "teacher.localhost"


class Photographer(guides.Reader):
    def picture(self, name: str, *parts: Locator) -> None:
        """The page from the top of the highest part to the foot of the lowest; with no parts, the whole window."""
        super().picture(name, *parts)
        self.page.mouse.move(0, 0)
        self.settle()
        image = Image.open(io.BytesIO(self.page.screenshot())).convert("RGB")
        if parts:
            page, boxes = self.main.bounding_box(), [part.bounding_box() for part in parts]
            top, foot = min(box["y"] for box in boxes), max(box["y"] + box["height"] for box in boxes)
            image = image.crop((page["x"] + 2 * MARGIN, top - MARGIN, image.width - 2 * MARGIN, foot + MARGIN))
        few_colours = image.quantize(COLOURS, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
        few_colours.save(project_root() / "docs" / "images" / f"{name}.png", optimize=True)


def readme(reader: Photographer, folder: Path) -> None:
    reader.page.set_viewport_size({"width": 1366, "height": 1325})
    reader.open()
    reader.click("Train the sample study")
    expect(reader.main).to_contain_text("Is the difference real?")
    expect(reader.page.get_by_test_id("stProgress")).to_have_count(0)
    reader.picture("overview")


def analysts(reader: Photographer, folder: Path) -> None:
    (code,) = [block.code for block in BLOCKS if block.page == "analysts"]
    subprocess.run(["Rscript", "-"], input=code, text=True, cwd=folder, check=True)
    guides.develop_in_rotterdam(reader, folder)
    guides.validate_in_gbsg(reader, folder)


def trial_teams(reader: Photographer, folder: Path) -> None:
    guides.plan_a_trial(reader)


def teaching(reader: Photographer, folder: Path) -> None:
    """On a server of its own, which has a name for students to use. Chromium takes any name under localhost."""
    with tempfile.TemporaryDirectory() as own, running_server(Path(own), {"COHORTBENCH_HOSTS": CLASS_HOST}) as server:
        reader.url = server.url.replace("localhost", CLASS_HOST)
        reader.page.set_viewport_size({"width": 1024, "height": 660})
        guides.teach_a_class(reader, guesses=[0, 1, 0, 0, 2, 1, 0])


GUIDES: dict[str, Callable[[Photographer, Path], None]] = {
    "readme": readme,
    "analysts": analysts,
    "trial-teams": trial_teams,
    "teaching": teaching,
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, chromium() as browser, running_server(Path(folder)) as server:
        for guide in sys.argv[1:] or GUIDES:
            photographer = Photographer(browser, server.url, viewport=WINDOW)
            GUIDES[guide](photographer, Path(folder))
            photographer.close()
