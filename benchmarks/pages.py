"""The dashboard in a real browser, beside bare Streamlit: first paint, page switches and sliders.

python -m benchmarks.pages [--rows 100000] [--repeats 3] [--no-start]
"""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click
import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.dashboard import IDLE, Server, Visitor, find_chromium, running_server
from dashboard_core import read_cohort, run_study, save_study
from dashboard_core.samples.catalogue import sample
from dashboard_core.samples.simulate.vitamin_d import older_adults
from dashboard_ui.frame.navigation import existing_pages

RESULT_PAGES = [place.title for place in existing_pages().values() if place.group == "Results"]
# The first tab with a slider on each page that has one.
SLIDERS = {
    "Discrimination": "At a threshold",
    "Decision curves": "Net benefit",
    "Consensus": "At a threshold",
    "Robustness": "Subgroups",
}
# The rival gets our one speed setting too, and is kept as private as we are.
BARE_SETTINGS = {
    "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
    "STREAMLIT_SERVER_HEADLESS": "true",
    "STREAMLIT_BROWSER_GATHER_USAGE_STATS": "false",
    "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false",
}
START_CLOCK = """() => {
    window.watcher ??= new MutationObserver(() => requestAnimationFrame(() => window.changed = performance.now()));
    watcher.observe(document.querySelector('[data-testid=stApp]'), {
        subtree: true, childList: true, characterData: true, attributeFilter: ['d', 'data-test-script-state'],
    });
    addEventListener('pointerup', () => window.began = performance.now(), {capture: true, once: true});
}"""
STILL_FOR_MS = 250
# A first visit may be waiting for work in the background.
FIRST_STILL_FOR_MS = 600
PARTS_OF_PAGE = """() => {
    const kinds = {
        chart: '.js-plotly-plot', table: '[data-testid=stTable]', tabs: '[role=tablist]',
        pills: '[data-testid=stButtonGroup]', radio: '[data-testid=stRadio]', box: '[data-testid=stSelectbox]',
        number: '[data-testid=stNumberInput]', toggle: '[data-testid=stCheckbox]', slider: '[data-testid=stSlider]',
    };
    const texts = (within, selector) => [...within.querySelectorAll(selector)].map(each => each.innerText);
    const parts = [...document.querySelector('[data-testid=stMain]').querySelectorAll(Object.values(kinds).join())];
    return JSON.stringify(parts.filter(part => part.checkVisibility()).map(part => ({
        kind: Object.keys(kinds).find(kind => part.matches(kinds[kind])),
        top: Math.round(part.getBoundingClientRect().top),
        figure: {data: part.data, layout: part.layout},
        options: texts(part, 'thead th, [role=tab], [role=radiogroup] label, button[aria-pressed]'),
        rows: [...part.querySelectorAll('tbody tr')].map(row => texts(row, 'th, td')),
    })), (key, value) => key.startsWith('_') ? undefined : value);
}"""


class Cost(NamedTuple):
    """Seconds. The two CPU times mean something even on a busy machine."""

    clock: float
    server: float = float("nan")
    browser: float = float("nan")


Timings = dict[str, list[Cost]]
# Each page's charts, tables and choosers, in each state that it was seen in.
Pages = dict[str, list[list[dict]]]


@contextmanager
def serving(bare: bool, pages: Pages | None = None) -> Iterator[Server]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        if pages is not None:
            (folder / "pages.json").write_text(json.dumps(pages), encoding="utf-8")
            (folder / "menu.json").write_text(json.dumps([*existing_pages().values()]), encoding="utf-8")
        script = Path(shutil.copy(Path(__file__).with_name("bare_app.py"), folder)) if bare else None
        with running_server(folder, BARE_SETTINGS if bare else None, script) as server:
            yield server


class Meter:
    """Times a visitor's actions, and notes in `pages` what they led to."""

    def __init__(self, browser: Browser, server: Server) -> None:
        self.visitor, self._server = Visitor(browser, server.url), psutil.Process(server.process.pid)
        self.timings: Timings = defaultdict(list)
        self.pages: Pages = defaultdict(list)
        self._tools = self.visitor.context.new_cdp_session(self.visitor.page)
        self._tools.send("Performance.enable", {"timeDomain": "threadTicks"})

    def time(self, step: str, act: Callable[[], None], still_for_ms: int = STILL_FOR_MS) -> None:
        """From the release of the mouse to the last frame in which anything changed, by the browser's clock."""
        self.visitor.page.evaluate(START_CLOCK)
        server, browser = self._cpu_seconds()
        act()
        self.visitor.settle(still_for_ms)
        server_after, browser_after = self._cpu_seconds()
        clock = self.visitor.page.evaluate("(changed - began) / 1000")
        self.timings[step].append(Cost(clock, server_after - server, browser_after - browser))

    def note(self, page: str) -> None:
        self.pages[page].append(json.loads(self.visitor.page.evaluate(PARTS_OF_PAGE)))

    def _cpu_seconds(self) -> tuple[float, float]:
        metrics = {each["name"]: each["value"] for each in self._tools.send("Performance.getMetrics")["metrics"]}
        return sum(self._server.cpu_times()[:2]), metrics["TaskDuration"]


def seconds_until(visitor: Visitor, act: Callable[[], None], *conditions: str) -> list[float]:
    """From the release of the mouse to the first frame in which each condition holds."""
    visitor.page.evaluate(START_CLOCK)
    act()
    clocks = [f"() => ({condition})() && (performance.now() - began) / 1000" for condition in conditions]
    return [visitor.page.wait_for_function(clock).json_value() for clock in clocks]


def first_paint(browser: Browser, bare: bool, repeats: int) -> Timings:
    """Each visit is the first to a new server, from a browser with nothing cached."""
    timings: Timings = defaultdict(list)
    for _ in range(repeats):
        launched = time.perf_counter()
        with serving(bare) as server:
            visitor = Visitor(browser, server.url)
            asked = time.perf_counter()
            visitor.page.goto(server.url, wait_until="commit")
            visitor.page.wait_for_function("() => document.querySelector('h1')")
            timings["first paint"].append(Cost(time.perf_counter() - asked))
            timings["first paint, from launch"].append(Cost(time.perf_counter() - launched))
            visitor.close()
    return timings


def switches(meter: Meter, server: Server, repeats: int) -> None:
    """A page's first visit works its tables out, and later ones find them ready."""
    link = meter.visitor.menu_link
    link("Start").click()
    meter.visitor.settle()
    for title in RESULT_PAGES:
        meter.time(f"first visit to {title}", link(title).click, FIRST_STILL_FOR_MS)
    server.wait_until_quiet()
    for turn in range(repeats):
        for title in RESULT_PAGES:
            meter.time(f"switch to {title}", link(title).click)
            if not turn:
                meter.note(title)


def slides(meter: Meter, step: str, repeats: int) -> None:
    """Moves the first slider in sight, each time to a value that it has not had."""
    slider = meter.visitor.main.locator("[data-testid=stSlider] [role=group]").filter(visible=True).first
    box = slider.bounding_box()
    for turn in range(repeats):
        place = {"x": box["width"] * (0.97 - 0.4 * turn / repeats), "y": box["height"] / 2}
        meter.time(step, partial(slider.click, position=place))
        meter.note(step)


def result_pages(browser: Browser, rows: int, repeats: int) -> tuple[Timings, Timings]:
    """Ours, then the rival's with the very things that ours drew. Opening the study makes Overview's first visit."""
    cohort = read_cohort(older_adults(rows), name="simulated")
    with serving(bare=False) as server:
        study_file = server.log.with_name("simulated.study")
        save_study(run_study(cohort, sample("vitamin_d").studies["vitamin_d_quick"]), study_file)
        ours = Meter(browser, server)
        ours.visitor.open_study(study_file)
        server.wait_until_quiet()
        switches(ours, server, repeats)
        for title, tab in SLIDERS.items():
            ours.visitor.go(title)
            ours.visitor.main.get_by_role("tab", name=tab).click()
            ours.visitor.settle()
            slides(ours, f"slider on {title}", repeats)
        ours.visitor.close()
    with serving(bare=True, pages=ours.pages) as server:
        theirs = Meter(browser, server)
        theirs.visitor.open()
        theirs.visitor.menu_link(RESULT_PAGES[0]).click()
        theirs.visitor.settle()
        switches(theirs, server, repeats)
        theirs.visitor.page.get_by_text("Sliders").click()
        for title in SLIDERS:
            theirs.visitor.menu_link(title).click()
            theirs.visitor.settle()
            slides(theirs, f"slider on {title}", repeats)
        theirs.visitor.close()
    return ours.timings, theirs.timings


def click_on_train(file: Path, design: Path) -> list[float]:
    """Seconds until the first model is in the leaderboard, and until all six are drawn, on a new server."""
    listed = "() => document.querySelector('[data-testid=stTable]')"
    finished = f"() => document.querySelector('.st-key-train-save') && ({IDLE})()"
    with sync_playwright() as playwright, serving(bare=False) as server:
        visitor = Visitor(playwright.chromium.launch(executable_path=find_chromium(playwright.chromium)), server.url)
        visitor.upload_cohort(file)
        visitor.go("Train")
        visitor.main.get_by_text("Or load a saved design").click()
        visitor.give_file("Design file", design)
        server.wait_until_quiet()
        return seconds_until(visitor, visitor.button("Train").click, listed, finished)


def report(heading: str, ours: Timings, theirs: Timings) -> None:
    mine, bare = (
        pd.DataFrame({step: 1000 * pd.DataFrame(costs).median() for step, costs in each.items()}).T.dropna(axis=1)
        for each in (ours, theirs)
    )
    table = pd.concat({"cohortbench (ms)": mine, "bare Streamlit (ms)": bare}, axis=1).round().astype(int)
    table["ratio", "clock"] = mine["clock"] / bare["clock"]
    if "server" in mine:
        table["ratio", "CPU"] = (mine["server"] + mine["browser"]) / (bare["server"] + bare["browser"])
    click.echo(f"\n{heading}\n{table.round(2).to_string()}")


@click.command()
@click.option("--rows", multiple=True, default=(5_106,), help="Sizes of the simulated vitamin D cohort.")
@click.option("--repeats", default=3, help="The median of this many is printed.")
@click.option("--start/--no-start", default=True, help="Whether to time the first paint too.")
def main(rows: tuple[int, ...], repeats: int, start: bool) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright.chromium))
        if start:
            report("Start", first_paint(browser, False, repeats), first_paint(browser, True, repeats))
        for size in rows:
            report(f"Result pages, {size:,} simulated rows", *result_pages(browser, size, repeats))


if __name__ == "__main__":
    main()
