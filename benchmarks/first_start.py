"""From a fresh clone and empty caches until Start is drawn: `run.py`, against `venv` and `pip` as it once used them.

python -m benchmarks.first_start [PYTHON]

It also times the first training and a second start, which would pay for any bytecode that the set-up left out.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from playwright.sync_api import Browser, expect, sync_playwright

from benchmarks.dashboard import IDLE, PATIENCE_MS, Visitor, find_chromium, running_server
from benchmarks.installs import as_a_user, fresh_clone
from launcher.environment import Environment


def until_drawn(browser: Browser, folder: Path, command: Sequence[str], train: bool) -> tuple[float, float]:
    """Seconds until Start is drawn, and then from the click on the sample, made at once, until its results are."""
    began = time.perf_counter()
    with running_server(folder, command=[*command, "--no-browser"]) as server:
        visitor = Visitor(browser, server.url)
        visitor.page.goto(server.url)
        visitor.button("Train the sample study").wait_for()
        visitor.page.wait_for_function(IDLE, polling=20)
        drawn = time.perf_counter()
        if train:
            visitor.button("Train the sample study").click()
            expect(visitor.page).to_have_title("Overview · cohortbench", timeout=PATIENCE_MS)
            visitor.page.wait_for_function(IDLE, polling=20)
        trained = time.perf_counter()
        visitor.close()
    return drawn - began, trained - drawn


def measure(browser: Browser, python: str, with_pip: bool) -> tuple[float, float, float]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        clone = fresh_clone(folder)
        os.environ.update({each: str(folder / each) for each in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "XDG_CACHE_HOME")})
        command, began = [python, str(clone / "run.py")], time.perf_counter()
        if with_pip:
            inside = str(Environment(clone).python)
            install = [inside, "-m", "pip", "install", "--quiet", "-r", "requirements.txt", "--editable", "."]
            for step in ([python, "-m", "venv", ".venv"], install):
                subprocess.run(step, cwd=clone, check=True, capture_output=True)
            command = [inside, "-m", "dashboard_ui.cli"]
        beforehand = time.perf_counter() - began
        first, training = until_drawn(browser, folder, command, train=True)
        return beforehand + first, training, until_drawn(browser, folder, command, train=False)[0]


def main(python: str = getattr(sys, "_base_executable", sys.executable)) -> None:
    as_a_user()
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright.chromium))
        print("| Set up by | First start, s | First training, s | Second start, s |\n|---|---|---|---|")
        for way, with_pip in (("`run.py`", False), ("`venv` and `pip`", True)):
            seconds = measure(browser, python, with_pip)
            print(f"| {way} | {' | '.join(f'{each:.1f}' for each in seconds)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
