"""One server and one browser for this folder, closed after it since Playwright holds an event loop.

Each test's `visitor` has a workspace of their own."""

import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.dashboard import PATIENCE_MS, Visitor, find_chromium, running_server

expect.set_options(timeout=PATIENCE_MS / 2)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        path = find_chromium(playwright.chromium)
        if path is None:
            give_up = pytest.fail if os.environ.get("CI") else pytest.skip
            give_up("There is no Chromium. Install it with: playwright install chromium")
        with playwright.chromium.launch(executable_path=path) as launched:
            yield launched


@pytest.fixture(scope="package")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("server"), {"COHORTBENCH_WORKERS": "2"}) as running:
        yield running


@pytest.fixture
def new_visitor(browser):
    """Makes visitors to a server, and closes their browsers afterwards."""
    made = []

    def make(server, **context_options):
        made.append(Visitor(browser, server.url, **context_options))
        return made[-1]

    yield make
    for each in made:
        each.close()


@pytest.fixture
def visitor(new_visitor, server):
    return new_visitor(server)


@pytest.fixture
def with_study(visitor, tmp_path):
    """`with_study(study)` gives a visitor who has opened that study and is on Overview."""
    from dashboard_core.study.file import save_study

    def open_it(study):
        save_study(study, tmp_path / "opened.study")
        visitor.open_study(tmp_path / "opened.study")
        return visitor

    return open_it
