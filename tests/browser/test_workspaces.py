"""Each visitor's work is theirs alone, and outlives a refresh and a crash."""

import sys

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import free_port, running_server
from dashboard_core import open_study, run_study, simple_spec
from dashboard_core.study.archive import read_archive
from dashboard_core.study.study import Fit
from tests.browser.mocks import CLIENT_ID, Provider, serving
from tests.cohorts import PREDICTORS, cohort_from, simulated_frame

SERVE = "import sys; from dashboard_ui.server.launch import serve; serve(int(sys.argv[1]), open_browser=False)"


@pytest.fixture
def cohort_file(tmp_path):
    simulated_frame(300).to_csv(tmp_path / "ward seven.csv", index=False)
    return tmp_path / "ward seven.csv"


def test_visitors_are_kept_apart_and_can_delete_their_data(new_visitor, server, cohort_file, tmp_path):
    owner, stranger = new_visitor(server), new_visitor(server)
    others = set(server.workspaces.glob("*"))
    owner.upload_cohort(cohort_file)
    (folder,) = set(server.workspaces.glob("*")) - others
    assert "cohortbench" not in owner.page.evaluate("document.cookie + location.href")

    stranger.page.goto(owner.page.url)
    expect(stranger.main).to_contain_text("Upload a table")
    assert "ward seven" not in stranger.page.content()

    (tmp_path / "picture.csv").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    owner.give_file("Cohort file", tmp_path / "picture.csv")
    expect(owner.main.get_by_role("alert")).to_contain_text("image")
    expect(owner.main).to_contain_text("ward seven.csv has 300 rows")

    owner.go("Train")
    owner.choose("Outcome column", "event")
    owner.click("Delete my data")
    owner.click("Delete everything")
    expect(owner.main).to_contain_text("There is no cohort")
    assert "ward seven" not in owner.page.content()
    assert not folder.exists()


def test_training_outlives_a_refresh_and_a_killed_server(new_visitor, cohort_file, tmp_path, pool):
    spec = simple_spec("event", predictors=PREDICTORS, algorithms=["logistic", "random_forest"], validation="cv")
    spec = spec.changed(validation={"method": "cv", "repeats": 2})
    (tmp_path / "design.toml").write_text(spec.to_toml(), "utf-8")
    how = {"environment": {"COHORTBENCH_WORKERS": "1"}, "port": free_port()}
    with running_server(tmp_path, **how) as server:
        visitor = new_visitor(server)
        visitor.upload_cohort(cohort_file)
        visitor.go("Train")
        visitor.main.get_by_text("Or load a saved design").click()
        visitor.give_file("Design file", tmp_path / "design.toml")
        visitor.button("Train").click()
        expect(visitor.main).to_contain_text("1 of 2 models finished")
        # Holding the worker still makes "in mid-run" certain on a machine of any speed.
        for worker in server.workers():
            worker.suspend()
        visitor.page.reload()
        expect(visitor.main).to_contain_text("1 of 2 models finished")
    (finished,) = server.workspaces.glob("*/run-*/*.fit")
    first_seconds = read_archive(finished, "fit", Fit)[0].seconds

    with running_server(tmp_path, **how):
        visitor.page.goto(f"{server.url}/train")
        uninterrupted = run_study(cohort_from(simulated_frame(300)), spec, pool=pool)
        expect(visitor.main).to_contain_text("Finished: 2 models")
        resumed = open_study(visitor.save_study())
    assert resumed.fits[0].seconds == first_seconds
    for ours, theirs in zip(resumed.fits, uninterrupted.fits, strict=True):
        np.testing.assert_array_equal(ours.held_out[1].probabilities, theirs.held_out[1].probabilities)


def test_signed_in_users_are_kept_apart_find_their_work_in_any_browser_and_cannot_upload(new_visitor, tmp_path):
    """Started by the launcher, from a folder that holds only the sign-in secrets."""
    port = free_port()
    how = {"environment": {"COHORTBENCH_UPLOADS": "off", "COHORTBENCH_WORKERS": "1"}, "port": port}
    with serving(Provider) as provider:
        (tmp_path / ".streamlit").mkdir()
        (tmp_path / ".streamlit" / "secrets.toml").write_text(
            f'[auth]\nredirect_uri = "http://localhost:{port}/oauth2callback"\ncookie_secret = "{"t" * 64}"\n'
            f'client_id = "{CLIENT_ID}"\nclient_secret = "test"\nserver_metadata_url = "{provider.url}/metadata"\n'
        )
        with running_server(tmp_path, command=[sys.executable, "-c", SERVE, str(port)], **how) as server:

            def sign_in(user, path):
                visitor, provider.user = new_visitor(server), user
                visitor.open(path)
                assert visitor.titles() == []
                visitor.button("Sign in").click()
                expect(visitor.button(f"Sign out {user}")).to_be_visible()
                visitor.settle()
                return visitor

            lessons = sign_in("second", "lessons")
            expect(lessons.page).to_have_title("Lessons · cohortbench")
            assert server.workers() == []

            first = sign_in("first", "cohort?from=link")
            expect(first.page).to_have_url(f"{server.url}/cohort?from=link")
            expect(first.main).to_contain_text("Uploads are off")
            first.go("Start")
            first.click("See the design")
            for title in first.titles():
                first.go(title)
                assert (first.page.locator("input[type=file]").count(), first.faults()) == (0, []), title

            elsewhere = sign_in("first", "cohort")
            expect(elsewhere.main).to_contain_text("nhanes")
            lessons.go("Cohort")
            assert "nhanes" not in lessons.page.content()
            expect(elsewhere.page.get_by_text("deletes your work 72 hours after")).to_be_visible()

            lessons.go("Start")
            lessons.main.get_by_role("button", name="See the design").last.click()
            expect(lessons.page).to_have_title("Train · cohortbench")
            assert len(list(server.workspaces.glob("[0-9a-f]*"))) == 2, "one for each user, in however many browsers"
            lessons.click("Delete my data")
            lessons.click("Delete everything")
            elsewhere.open("cohort")
            expect(elsewhere.main).to_contain_text("nhanes")

            # The same browser, and so the same cookie, in another user's hands.
            provider.user = "second"
            elsewhere.button("Sign out first").click()
            elsewhere.button("Sign in").click()
            expect(elsewhere.button("Sign out second")).to_be_visible()
            elsewhere.open("cohort")
            expect(elsewhere.main).to_contain_text("Uploads are off")
            assert "nhanes" not in elsewhere.page.content()
