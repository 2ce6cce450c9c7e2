"""A real server and a real browser, for the benchmarks and the browser tests alike."""

import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import Browser, BrowserType, Locator, Page, TimeoutError as PlaywrightTimeoutError, expect

from dashboard_core.files import project_root

PATIENCE_MS, LIST_OPENS_MS = 120_000, 10_000
LAPTOP = {"width": 1366, "height": 768}
# True once the script has ended and everything that it sent is drawn.
IDLE = """() => document.querySelector('[data-testid=stApp][data-test-script-state=notRunning]')
    && document.querySelector('[data-testid=stMain] [data-testid=stElementContainer]')
    && !document.querySelector('[data-stale=true], [data-testid=stSkeleton], [data-testid=stAppSkeleton]')
    && [...document.querySelectorAll('[data-testid=stPlotlyChart]')].every(chart => chart.querySelector('.main-svg'))
    && [...document.querySelectorAll('[data-testid=stVegaLiteChart]')].every(chart => chart.querySelector('.marks'))"""
# A busy server is slow to start a script, and until it answers the page looks idle. Not every message gets an answer.
WATCH_THE_SERVER = """{
    const send = WebSocket.prototype.send;
    WebSocket.prototype.send = function (message) {
        window.answerDueBy = performance.now() + 5000;
        this.addEventListener("message", () => (window.answerDueBy = 0), {once: true});
        send.call(this, message);
    };
}"""
IDLE_FOR = f"""quiet => {{
    if (performance.now() < window.answerDueBy || !({IDLE})()) window.idleSince = undefined;
    else return performance.now() - (window.idleSince ??= performance.now()) >= quiet;
}}"""


@dataclass(frozen=True)
class Server:
    url: str
    process: subprocess.Popen[bytes]
    workspaces: Path
    log: Path

    def workers(self) -> list[psutil.Process]:
        return psutil.Process(self.process.pid).children(recursive=True)

    def wait_until_quiet(self) -> None:
        """Until the workers have finished warming up, as they would while a person read the page."""
        before = -1.0
        while (used := sum(worker.cpu_times().user for worker in self.workers())) > before + 0.05:
            before = used
            time.sleep(1)

    def kill(self) -> None:
        """Ends the server and its workers with no warning, as a power cut would."""
        if self.process.poll() is None:
            for process in [psutil.Process(self.process.pid), *self.workers()]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def running_server(
    folder: Path,
    environment: Mapping[str, str] | None = None,
    script: Path | None = None,
    port: int | None = None,
    command: Sequence[str] = (),
) -> Iterator[Server]:
    """The dashboard, or another Streamlit `script`, started in `folder` and keeping its files there."""
    port = port or free_port()
    command = command or [sys.executable, "-m", "streamlit", "run", str(script or project_root() / "app.py")]
    ours = {"COHORTBENCH_FOLDER": str(folder / "workspaces"), "STREAMLIT_SERVER_PORT": str(port)}
    with (folder / "server.log").open("ab") as log:
        process = subprocess.Popen(
            command, cwd=folder, env={**os.environ, **ours, **(environment or {})}, stdout=log, stderr=log
        )
    server = Server(f"http://localhost:{port}", process, folder / "workspaces", folder / "server.log")
    try:
        _wait_until_serving(server, port)
        yield server
    finally:
        server.kill()


def _wait_until_serving(server: Server, port: int) -> None:
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while server.process.poll() is None and time.monotonic() < deadline:
        with suppress(ConnectionError), socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(b"GET /_stcore/health HTTP/1.0\r\nHost: localhost\r\n\r\n")
            if b" 200 " in connection.recv(64):
                return
        time.sleep(0.05)
    raise RuntimeError(f"The server did not start:\n{server.log.read_text(errors='replace')}")


def find_chromium(chromium: BrowserType) -> str | None:
    """The system's Chromium, or else the one that `playwright install chromium` fetched."""
    return shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which(chromium.executable_path)


class Visitor:
    """One person's browser, with its own cookies. `page` is Playwright's, for anything not here."""

    def __init__(self, browser: Browser, url: str, **context_options: Any) -> None:
        self.url = url
        self.context = browser.new_context(**{"viewport": LAPTOP, **context_options})
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.add_init_script(WATCH_THE_SERVER)
        self.page: Page = self.context.new_page()
        self.main: Locator = self.page.get_by_test_id("stMain")
        self.menu: Locator = self.page.get_by_test_id("stSidebarNav")

    def close(self) -> None:
        self.context.close()

    def settle(self, quiet_ms: int = 250) -> None:
        """Waits until the page has been finished and still for a moment."""
        self.page.evaluate("window.idleSince = undefined")
        self.page.wait_for_function(IDLE_FOR, arg=quiet_ms, polling=20)

    def open(self, path: str = "") -> None:
        """A cold load, such as `open("calibration")`."""
        self.page.goto(f"{self.url}/{path}")
        self.settle()

    def titles(self) -> list[str]:
        return self.menu.get_by_test_id("stSidebarNavLink").locator("p").all_inner_texts()

    def menu_link(self, title: str) -> Locator:
        return self.menu.get_by_text(title, exact=True)

    def go(self, title: str) -> None:
        """Clicks a page in the menu."""
        self.menu_link(title).click()
        expect(self.page).to_have_title(f"{title} · cohortbench", timeout=PATIENCE_MS)
        self.settle()

    def click(self, label: str) -> None:
        self.button(label).click()
        self.settle()

    def button(self, label: str) -> Locator:
        """Downloads are links that look like buttons."""
        buttons = self.page.get_by_role("button").or_(self.page.get_by_test_id("stLinkButton").get_by_role("link"))
        return buttons.filter(has=self.page.get_by_text(label, exact=True)).first

    def choose(self, label: str, option: str) -> None:
        """Picks from a select box. Its list shuts if the page scrolls or is redrawn, and is then opened again."""
        box = self.page.get_by_role("combobox", name=label).first
        for _ in range(PATIENCE_MS // LIST_OPENS_MS):
            box.click()
            box.clear()
            box.fill(option)
            with suppress(PlaywrightTimeoutError):
                self.page.get_by_role("option", name=option, exact=True).click(timeout=LIST_OPENS_MS)
                return self.settle()
        raise AssertionError(f'"{label}" never offered "{option}".')

    def fill(self, label: str, text: str) -> None:
        field = self.page.get_by_label(label, exact=True).first
        field.fill(text)
        field.press("Enter")
        self.settle()

    def give_file(self, label: str, path: Path) -> None:
        """Hands a file to the uploader with that label, and waits until the server has it."""
        uploader = self.page.get_by_test_id("stFileUploader").filter(has_text=label)
        with self.page.expect_response(lambda response: response.request.method == "PUT"):
            uploader.locator("input[type=file]").set_input_files(path)
        self.settle(500)

    def upload_cohort(self, path: Path) -> None:
        self.open("cohort")
        self.give_file("Cohort file", path)

    def open_study(self, path: Path) -> None:
        """Opens a saved study from Start, which lands on Overview."""
        self.open()
        self.give_file("Saved study", path)
        expect(self.page).to_have_title("Overview · cohortbench", timeout=PATIENCE_MS)
        self.settle()

    def keep_algorithms(self, *labels: str) -> None:
        """On the Train page, switches on the algorithms named and switches off the rest."""
        for pill in self.page.locator(".st-key-design-algorithms button").all():
            if (pill.get_attribute("aria-pressed") == "true") != (pill.inner_text() in labels):
                pill.click()
                self.settle()

    def save_study(self) -> Path:
        self.click("Save study")
        return self.download("Download the study")

    def download(self, label: str) -> Path:
        with self.page.expect_download() as download:
            self.button(label).click()
        return download.value.path()

    def faults(self) -> list[str]:
        """The text of every traceback or unexpected error on the page."""
        return self.page.locator("[data-testid=stException], .st-key-unexpected_error").all_inner_texts()
