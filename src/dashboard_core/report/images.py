"""Figures as image files. Drawing them takes a browser, which is started once for them all."""

import asyncio
import io
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from dashboard_core.errors import InputError
from dashboard_core.report.content import FIGURE_WIDTH, Figure
from dashboard_core.wording.export import printable

DPI, SCREEN_DPI = 300, 96
KINDS = ("svg", "pdf", "png")
SECONDS_FOR_A_FIGURE = 180
NO_BROWSER = (
    "Drawing figures as images needs Chrome or Chromium, and none was found. Install one, or name it in the "
    "BROWSER_PATH environment variable. The HTML report shows every figure without it."
)
BROWSER_FAILED = "The browser that draws figures as images stopped or would not start. The HTML report has them all."

# By file name, such as figure_2_roc.png.
Images = dict[str, bytes]


def render(figures: Sequence[Figure], kinds: Sequence[str]) -> Images:
    """Raises InputError if there is no browser that works."""
    from choreographer.errors import BrowserDepsError, ChannelClosedError
    from kaleido.errors import BrowserClosedError, BrowserFailedError, ChromeNotFoundError

    try:
        # A thread of its own, since a notebook's thread already runs an event loop.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(asyncio.run, _render(figures, kinds)).result()
    except ChromeNotFoundError:
        raise InputError(NO_BROWSER) from None
    except (BrowserClosedError, BrowserDepsError, BrowserFailedError, ChannelClosedError, TimeoutError) as error:
        raise InputError(BROWSER_FAILED) from error


def to_zip(figures: Sequence[Figure], images: Images) -> bytes:
    captions = "\n\n".join(f"{each.label}. {each.title}. {each.reading}".strip() for each in figures)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("captions.txt", printable(captions) + "\n")
        for name, image in images.items():
            archive.writestr(name, image)
    return buffer.getvalue()


async def _render(figures: Sequence[Figure], kinds: Sequence[str]) -> Images:
    from kaleido import Kaleido

    images = {}
    # MathJax would be fetched from the internet.
    async with Kaleido(mathjax=False, timeout=SECONDS_FOR_A_FIGURE) as browser:
        for figure in figures:
            drawn, size = figure.drawn.to_dict(), {"width": FIGURE_WIDTH, "height": figure.drawn.layout.height}
            for kind in kinds:
                scale = DPI / SCREEN_DPI if kind == "png" else 1
                image = await browser.calc_fig(drawn, {"format": kind, "scale": scale, **size})
                images[f"{figure.file_name}.{kind}"] = _with_resolution(image) if kind == "png" else image
    return images


def _with_resolution(png: bytes) -> bytes:
    """Journals read the resolution from the file, and many refuse transparency."""
    from PIL import Image

    buffer = io.BytesIO()
    Image.open(io.BytesIO(png)).convert("RGB").save(buffer, "png", dpi=(DPI, DPI))
    return buffer.getvalue()
