"""Printed figures as image files. Drawing them takes a browser, which is started once for them all."""

import asyncio
import base64
import io
import json
import zipfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack
from typing import Any

import plotly.graph_objects as go

from dashboard_core.charts.printed.image import IMAGE_SCRIPT, order_for
from dashboard_core.errors import InputError
from dashboard_core.report.content import Figure
from dashboard_core.wording.export import printable

SCREEN_DPI = 96
KINDS = ("svg", "pdf", "png")
SECONDS_FOR_A_FIGURE = 180
NO_BROWSER = (
    "Drawing figures as images needs Chrome, Edge or Chromium, and none was found. Install one, or name it in "
    "the BROWSER_PATH environment variable. The HTML report shows every figure without it, and the dashboard's pages "
    "save each as SVG or PNG."
)
BROWSER_FAILED = "The browser that draws figures as images stopped or would not start. The HTML report has them all."
AS_BASE64 = """(image) => new Promise((done) => {
  const reader = Object.assign(new FileReader(), { onload: () => done(reader.result.split(",")[1]) });
  reader.readAsDataURL(image);
})"""
AS_PAGE = """async (image) => {
  document.body.style = "margin: 0; line-height: 0";
  document.body.innerHTML = await image.text();
  document.title = document.querySelector("svg title").textContent;
  await document.fonts.ready;
}"""

# By file name, such as figure_2_roc.png.
Images = dict[str, bytes]
# One browser at a time, however many visitors ask. A notebook's own thread already runs an event loop.
_drawing = ThreadPoolExecutor(1, "figures")


def draw(figures: Sequence[tuple[go.Figure, str]], kinds: Sequence[str]) -> list[dict[str, bytes]]:
    """For each printed figure and its caption, an image of each kind. Raises InputError if no browser works."""
    from choreographer.errors import (
        BrowserClosedError,
        BrowserDepsError,
        BrowserFailedError,
        ChannelClosedError,
        ChromeNotFoundError,
    )

    try:
        return _drawing.submit(asyncio.run, _draw(figures, kinds)).result()
    except ChromeNotFoundError:
        raise InputError(NO_BROWSER) from None
    except (BrowserClosedError, BrowserDepsError, BrowserFailedError, ChannelClosedError, OSError) as error:
        raise InputError(BROWSER_FAILED) from error


def render(figures: Sequence[Figure], kinds: Sequence[str]) -> Images:
    drawn = draw([(each.drawn, each.caption) for each in figures], kinds)
    return {
        f"{figure.file_name}.{kind}": images[kind]
        for figure, images in zip(figures, drawn, strict=True)
        for kind in kinds
    }


def to_zip(figures: Sequence[Figure], images: Images) -> bytes:
    captions = "\n\n".join(f"{each.caption}. {each.reading}".strip() for each in figures)
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("captions.txt", printable(captions) + "\n")
        for name, image in images.items():
            archive.writestr(name, image)
    return buffer.getvalue()


async def _draw(figures: Sequence[tuple[go.Figure, str]], kinds: Sequence[str]) -> list[dict[str, bytes]]:
    from choreographer import Browser
    from plotly.offline import get_plotlyjs

    # Its own `async with` leaves threads running if Windows will not start the program, and Python then never exits.
    async with AsyncExitStack() as stack:
        browser = Browser(enable_extensions=False)
        stack.push_async_callback(browser.close)
        await browser.open()
        tab = await browser.create_tab("about:blank")
        await _run(tab, f"{get_plotlyjs()}\n;{IMAGE_SCRIPT};0")
        return [{kind: await _image(tab, drawn, caption, kind) for kind in kinds} for drawn, caption in figures]


async def _image(tab: Any, drawn: go.Figure, caption: str, kind: str) -> bytes:
    order = json.dumps(order_for(drawn, caption))
    if kind != "pdf":
        return base64.b64decode(await _run(tab, f"printedImage({order}, '{kind}').then({AS_BASE64})"))
    await _run(tab, f"printedImage({order}, 'svg').then({AS_PAGE})")
    paper = {"paperWidth": drawn.layout.width / SCREEN_DPI, "paperHeight": (drawn.layout.height + 1) / SCREEN_DPI}
    margins = {f"margin{side}": 0 for side in ("Top", "Right", "Bottom", "Left")}
    return base64.b64decode((await _ask(tab, "Page.printToPDF", **paper, **margins, pageRanges="1"))["data"])


async def _run(tab: Any, script: str) -> Any:
    return (await _ask(tab, "Runtime.evaluate", expression=script, awaitPromise=True))["result"].get("value")


async def _ask(tab: Any, command: str, **parameters: object) -> Any:
    answer = await asyncio.wait_for(tab.send_command(command, parameters), SECONDS_FOR_A_FIGURE)
    if failure := answer.get("error") or answer["result"].get("exceptionDetails"):
        raise RuntimeError(f"The browser could not draw a figure: {failure}")
    return answer["result"]
