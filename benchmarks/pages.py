"""The dashboard in a real browser, beside bare Streamlit: first paint, page switches and sliders.

python -m benchmarks.pages [--rows 100000] [--repeats 5]
"""

import json
import shutil
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click
import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.dashboard import IDLE, Server, Visitor, find_chromium, running_server
from dashboard_core import read_cohort, run_study, save_study
from dashboard_core.samples.catalogue import sample
from dashboard_core.samples.simulate.vitamin_d import older_adults
from dashboard_ui.frame.navigation import existing_pages

RESULT_PAGES = [place.title for place in existing_pages().values() if place.group == "Results"]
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
STILL_FOR_MS = 1_000
CHARTS_ON_PAGE = """() => JSON.stringify(
    [...document.querySelectorAll('.js-plotly-plot')].map(({data, layout}) => ({data, layout})),
    (key, value) => key.startsWith('_') ? undefined : value)"""

Timings = dict[str, list[float]]
Charts = dict[str, list[dict]]


@contextmanager
def serving(bare: bool, charts: Charts | None = None) -> Iterator[Server]:
    with TemporaryDirectory() as name:
        folder = Path(name)
        if charts is not None:
            (folder / "charts.json").write_text(json.dumps(charts), encoding="utf-8")
        script = Path(shutil.copy(Path(__file__).with_name("bare_app.py"), folder)) if bare else None
        with running_server(folder, BARE_SETTINGS if bare else None, script) as server:
            yield server


def seconds_to_draw(visitor: Visitor, act: Callable[[], None]) -> float:
    """From the release of the mouse to the last frame in which anything changed, by the browser's clock."""
    visitor.page.evaluate(START_CLOCK)
    act()
    visitor.settle(STILL_FOR_MS)
    return visitor.page.evaluate("(changed - began) / 1000")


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
            timings["first paint"].append(time.perf_counter() - asked)
            timings["first paint, from launch"].append(time.perf_counter() - launched)
            visitor.close()
    return timings


def charts_on(visitor: Visitor) -> list[dict]:
    return json.loads(visitor.page.evaluate(CHARTS_ON_PAGE))


def switches(visitor: Visitor, repeats: int, charts: Charts) -> Timings:
    """A page's first visit works its tables out, and later ones find them ready. `charts` gains each page's."""
    timings: Timings = defaultdict(list)
    visitor.menu_link("Start").click()
    visitor.settle()
    for turn in range(repeats + 1):
        for title in RESULT_PAGES:
            step = "switch to" if turn else "first visit to"
            timings[f"{step} {title}"].append(seconds_to_draw(visitor, visitor.menu_link(title).click))
            charts.setdefault(title, charts_on(visitor))
    return timings


def slides(visitor: Visitor, repeats: int) -> list[float]:
    """Moves the first slider in sight, if there is one, each time to a value that it has not had."""
    slider = visitor.main.locator("[data-testid=stSlider] [role=group]").filter(visible=True).first
    if not slider.count():
        return []
    box = slider.bounding_box()
    places = [{"x": box["width"] * (0.97 - 0.4 * turn / repeats), "y": box["height"] / 2} for turn in range(repeats)]
    return [seconds_to_draw(visitor, partial(slider.click, position=place)) for place in places]


def our_sliders(visitor: Visitor, repeats: int, charts: Charts) -> Timings:
    """The first tab with a slider on each page. `charts` gains that tab's."""
    timings = {}
    for title in RESULT_PAGES:
        visitor.go(title)
        for tab in visitor.main.get_by_role("tab").all() or [visitor.menu_link(title)]:
            tab.click()
            visitor.settle(STILL_FOR_MS)
            if seconds := slides(visitor, repeats):
                timings[f"slider on {title}"], charts[f"slider on {title}"] = seconds, charts_on(visitor)
                break
    return timings


def result_pages(browser: Browser, rows: int, repeats: int) -> tuple[Timings, Timings]:
    """Ours, then the rival's with the very charts that ours drew. Opening the study makes Overview's first visit."""
    cohort = read_cohort(older_adults(rows), name="simulated")
    with serving(bare=False) as server:
        study_file = server.log.with_name("simulated.study")
        save_study(run_study(cohort, sample("vitamin_d").studies["vitamin_d_quick"]), study_file)
        visitor = Visitor(browser, server.url)
        visitor.open_study(study_file)
        server.wait_until_quiet()
        charts: Charts = {}
        ours = switches(visitor, repeats, charts) | our_sliders(visitor, repeats, charts)
        visitor.close()
    with serving(bare=True, charts=charts) as server:
        visitor = Visitor(browser, server.url)
        visitor.open()
        visitor.menu_link(RESULT_PAGES[0]).click()
        visitor.settle()
        theirs = switches(visitor, repeats, charts)
        for name in charts.keys() - RESULT_PAGES:
            visitor.menu_link(name).click()
            visitor.settle(STILL_FOR_MS)
            theirs[name] = slides(visitor, repeats)
        visitor.close()
    return ours, theirs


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
    table = pd.DataFrame({"cohortbench (s)": {step: median(seconds) for step, seconds in ours.items()}})
    table["bare Streamlit (s)"] = pd.Series({step: median(seconds) for step, seconds in theirs.items()})
    table["ratio"] = table["cohortbench (s)"] / table["bare Streamlit (s)"]
    click.echo(f"\n{heading}\n{table.round(3).to_string()}")


@click.command()
@click.option("--rows", multiple=True, default=(5_106, 100_000), help="Sizes of the simulated vitamin D cohort.")
@click.option("--repeats", default=5, help="The median of this many is printed.")
def main(rows: tuple[int, ...], repeats: int) -> None:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright.chromium))
        report("Start", first_paint(browser, False, repeats), first_paint(browser, True, repeats))
        for size in rows:
            report(f"Result pages, {size:,} simulated rows", *result_pages(browser, size, repeats))


if __name__ == "__main__":
    main()
