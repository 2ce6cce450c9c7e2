"""What a user sees when training is cancelled, or its cluster fails."""

import pytest
from playwright.sync_api import expect

from benchmarks.dashboard import running_server
from dashboard_core import open_study, simple_spec
from dashboard_core.training.training import STOPPED_EARLY
from tests.cluster import running_cluster, wait_until
from tests.cohorts import PREDICTORS, simulated_frame

ENDLESS = {"algorithm": "boosting", "tuner": {"method": "genetic", "generations": 200, "select_predictors": True}}


@pytest.fixture
def train(tmp_path):
    def train(visitor, *candidates):
        spec = simple_spec("event", predictors=PREDICTORS, validation="holdout").changed(candidates=candidates)
        (tmp_path / "design.toml").write_text(spec.to_toml(), "utf-8")
        simulated_frame().to_csv(tmp_path / "cohort.csv", index=False)
        visitor.upload_cohort(tmp_path / "cohort.csv")
        visitor.go("Train")
        visitor.main.get_by_text("Or load a saved design").click()
        visitor.give_file("Design file", tmp_path / "design.toml")
        visitor.button("Train").click()

    return train


def test_a_double_click_on_cancel_keeps_a_genetic_searchs_best(visitor, train):
    train(visitor, ENDLESS)
    expect(visitor.main).to_contain_text("Genetic search ·")
    visitor.button("Cancel").dblclick()
    expect(visitor.main).to_contain_text("Cancelled with 1 of 1 model")
    assert STOPPED_EARLY in open_study(visitor.save_study()).fits[0].notes


def test_on_dask_deleting_clears_the_cluster_and_a_lost_scheduler_is_named_and_reconnected(
    new_visitor, train, tmp_path
):
    with running_cluster(tmp_path) as cluster:
        on_dask = {"COHORTBENCH_SCHEDULER": cluster.address, "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT": "3s"}
        with running_server(tmp_path, on_dask) as server:
            visitor = new_visitor(server)
            train(visitor, ENDLESS)
            expect(visitor.main).to_contain_text("Genetic search ·")
            assert cluster.held()
            visitor.button("Delete my data").click()
            visitor.click("Delete everything")
            expect(visitor.main).to_contain_text("There is no cohort")
            wait_until(lambda: not cluster.held())
            assert not [path for path in server.workspaces.glob("[!.]*/**/*") if path.is_file()]

            train(visitor, {"algorithm": "logistic"}, ENDLESS)
            expect(visitor.main).to_contain_text("1 of 2 models finished")
            cluster.kill()
            expect(visitor.main).to_contain_text(f'scheduler at "{cluster.address}" was lost')
            assert "memory" not in visitor.main.inner_text()

            cluster.start()
            visitor.click("Change the design")
            visitor.keep_algorithms("Logistic regression", "Lasso")
            visitor.button("Train").click()
            expect(visitor.main).to_contain_text("Finished: 2 models")
            assert visitor.faults() == []
