"""The dashboard on a machine whose every core is busy with other work: python -m benchmarks.busy [downloads|sample]

`downloads` takes 200 files while another visitor trains. `sample` goes from Start to a drawn Overview 30 times.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd
from playwright.sync_api import Browser, Error, expect, sync_playwright

from benchmarks.dashboard import PATIENCE_MS, Server, Visitor, find_chromium, running_server
from dashboard_core.api import all_samples

# Workers give way to other programs, so on a crowded machine the training itself can take minutes.
TRAINING_MS = 600_000
# Ends by itself if the benchmark is killed.
SPIN = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: sum(range(10**6))"


@contextmanager
def busy_cores() -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", SPIN]) for _ in range(os.cpu_count() or 2)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def tries(attempt: Callable[[], object], times: int) -> tuple[list[float], list[str]]:
    """The seconds that each success took, and what went wrong in each failure."""
    seconds, failures = [], []
    for _ in range(times):
        began = time.perf_counter()
        try:
            attempt()
            seconds.append(time.perf_counter() - began)
        except (AssertionError, Error) as error:
            failures.append(str(error)[:500])
        print(f"{len(seconds)} succeeded, {len(failures)} failed", file=sys.stderr)
    return seconds, failures


def reach_overview(visitor: Visitor) -> None:
    visitor.open()
    visitor.button("Train the sample study").click()
    visitor.main.locator(".st-key-chart-decision_curves .main-svg").first.wait_for(timeout=TRAINING_MS)
    # A late tick of the Train page's timer would take the page away again.
    visitor.settle(1000)
    assert visitor.page.title() == "Overview · cohortbench"
    assert visitor.main.get_by_text("Best model", exact=True).is_visible()
    assert not visitor.faults()


def sample(browser: Browser, server: Server, times: int = 30) -> tuple[list[float], list[str]]:
    def as_a_newcomer() -> None:
        with closing(Visitor(browser, server.url)) as visitor:
            reach_overview(visitor)

    return tries(as_a_newcomer, times)


@contextmanager
def someone_training(browser: Browser, server: Server) -> Iterator[None]:
    """Another visitor watches a long run on the Train page throughout."""
    first = all_samples()[0]
    spec = next(iter(first.studies.values())).changed(validation={"method": "cv", "folds": 10, "repeats": 20})
    (design := server.log.with_name("long.toml")).write_text(spec.to_toml())
    with closing(Visitor(browser, server.url)) as trainer:
        trainer.upload_cohort(first.path)
        trainer.go("Train")
        trainer.main.get_by_text("Or load a saved design").click()
        trainer.give_file("Design file", design)
        trainer.button("Train").click()
        trainer.button("Cancel").wait_for()
        yield
        expect(trainer.main).to_contain_text("Training:", timeout=PATIENCE_MS)
        trainer.button("Cancel").click()
        expect(trainer.main).to_contain_text("Cancelled", timeout=PATIENCE_MS)


def downloads(browser: Browser, server: Server, reader: Visitor, times: int = 200) -> tuple[list[float], list[str]]:
    """`reader` is on Overview. Every file must be the same as the one taken before the training began."""
    expected = reader.download("Table (CSV)")
    assert len(pd.read_csv(expected))

    def take() -> None:
        assert reader.download("Table (CSV)").read_bytes() == expected.read_bytes()

    with someone_training(browser, server):
        return tries(take, times)


def main(wanted: list[str]) -> int:
    found = {}
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright, busy_cores():
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright.chromium))
        with browser, running_server(Path(folder), {"COHORTBENCH_WORKERS": "2"}) as server:
            if "sample" in wanted:
                found["sample"] = sample(browser, server)
            if "downloads" in wanted:
                reach_overview(reader := Visitor(browser, server.url))
                found["downloads"] = downloads(browser, server, reader)
            print(f"Lost fragments in the server's log: {server.log.read_text().count('does not exist anymore')}")
    for name, (seconds, failures) in found.items():
        median = statistics.median(seconds or [float("nan")])
        print(f"{name}: {len(seconds)} of {len(seconds) + len(failures)}, median {median:.1f} s", *failures, sep="\n")
    return any(failures for _, failures in found.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or ["sample", "downloads"]))
