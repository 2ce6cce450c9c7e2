"""Downloads, polling and launching, on a real server."""

import os
import re
import subprocess
import sys
from urllib.parse import urljoin

import pandas as pd
from playwright.sync_api import expect

from benchmarks import busy
from benchmarks.dashboard import free_port, running_server
from dashboard_core.files import project_root
from tests.cohorts import simulated_frame


def test_on_a_busy_machine_the_sample_reaches_overview_and_downloads_reach_only_their_owner(
    browser, server, visitor, new_visitor
):
    with busy.busy_cores():
        busy.reach_overview(visitor)
        seconds, failures = busy.downloads(browser, server, visitor, times=8)
    assert (len(seconds), failures) == (8, [])
    assert "does not exist anymore" not in server.log.read_text("utf-8")

    assert "auc" in pd.read_csv(visitor.download("Table (CSV)")).to_csv().lower()
    address = urljoin(server.url, visitor.button("Table (CSV)").get_attribute("href"))
    assert visitor.context.request.get(address).status == 200
    stranger = new_visitor(server)
    assert stranger.context.request.get(address).status == 403, "no cookie"
    stranger.context.request.get(server.url, headers={"Accept": "text/html"})
    assert stranger.context.request.get(address).status == 403, "another cookie"

    second_tab = visitor.context.new_page()
    second_tab.goto(f"{server.url}/overview")
    expect(second_tab.get_by_text("Best model", exact=True)).to_be_visible()
    visitor.click("Delete my data")
    visitor.click("Delete everything")
    expect(second_tab.get_by_text("Best model", exact=True)).to_be_hidden()
    assert visitor.context.request.get(address).status == 403, "deleted"


def test_a_second_launch_opens_the_first_server_and_work_whose_cookie_is_gone(new_visitor, tmp_path):
    simulated_frame(300).to_csv(tmp_path / "ward seven.csv", index=False)
    with running_server(tmp_path, {"COHORTBENCH_WORKERS": "1"}) as server:

        def launch(*command):
            settings = {"COHORTBENCH_FOLDER": str(server.workspaces), "STREAMLIT_SERVER_PORT": str(free_port())}
            # Had it started, this expiry would have deleted the first server's work.
            settings |= {"COHORTBENCH_EXPIRY_HOURS": "1e-9"}
            return subprocess.run(
                [sys.executable, "-m", *command],
                env=os.environ | settings,
                capture_output=True,
                text=True,
                timeout=60,
                check=False,
            )

        visitor = new_visitor(server)
        visitor.upload_cohort(tmp_path / "ward seven.csv")
        refused = launch("streamlit", "run", str(project_root() / "app.py"))
        assert refused.returncode == 2 and server.url in refused.stderr and "Traceback" not in refused.stderr

        visitor.context.clear_cookies()
        visitor.open()
        expect(visitor.page.get_by_text("Missing earlier work?")).to_be_visible()
        assert "ward seven" not in visitor.page.content()
        second = launch("dashboard_ui.cli", "--no-browser")
        link = re.search(r"http\S+", second.stderr)[0]
        assert second.returncode == 0 and link.startswith(server.url)
        visitor.page.goto(link)
        expect(visitor.page.get_by_text("ward seven").first).to_be_visible()
        expect(visitor.page).to_have_url(f"{server.url}/")
