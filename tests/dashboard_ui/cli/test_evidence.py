import pytest

from dashboard_core import save_study
from tests.cohorts import simulated_frame
from tests.dashboard_ui.cli.test_commands import command, printed


@pytest.fixture
def folder(tmp_path, monkeypatch, binary_study):
    monkeypatch.chdir(tmp_path)
    save_study(binary_study, "first.study")
    simulated_frame(300, seed=2).to_csv("second.csv", index=False)
    return tmp_path


def test_the_last_row_of_sample_size_is_the_requirement():
    assert printed("sample-size --parameters 24 --prevalence 0.174 --r2 0.288")["n"].tolist() == [623, 662, 221, 662]
    by_auc = printed("sample-size --parameters 24 --prevalence 0.174 --auc 0.89")
    assert by_auc["n"].iloc[-1] == pytest.approx(661, abs=3)
    timed = printed("sample-size --parameters 30 --rate 0.065 --follow-up 2.07 --horizon 2 --r2 0.051")
    assert timed["n"].tolist() == [5143, 1039, 5143, 5143]
    neither = command("sample-size --parameters 24 --prevalence 0.174")
    assert neither.exit_code == 2 and "either" in neither.stderr


def test_a_validation_answers_tables_and_its_recalibrated_model_scores(folder):
    assert set(printed("validate first.study second.csv --out second.study")["n"]) == {210, 300}
    assert printed("table second.study subgroups --by age --bands 60")["group"].nunique() == 2
    before_and_after = printed("recalibrate second.study --model lasso --slope --name local --out second.study")
    assert before_and_after["model"].unique().tolist() == ["lasso", "local"]
    assert len(printed("score second.study second.csv --model local")) == 300


def test_a_file_that_lacks_columns_writes_nothing(folder):
    simulated_frame(50).drop(columns="bmi").to_csv("short.csv", index=False)
    refused = command("validate first.study short.csv --out second.study")
    assert refused.exit_code == 2 and '"bmi"' in refused.stderr
    assert not (folder / "second.study").exists()


def test_findings_add_up_in_the_study_file(folder):
    sites = printed("sites first.study --by site --workers 1 --out first.study")
    assert printed("instability first.study --rebuilds 10 --workers 1 --out first.study")["rebuilds"].tolist() == [10]
    assert printed("table first.study sites").equals(sites)
    assert len(printed("table first.study optimism")) == 3
