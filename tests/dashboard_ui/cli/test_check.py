import numpy as np
import pytest

from dashboard_core import open_study
from tests.cohorts import followed_frame, simulated_frame
from tests.dashboard_ui.cli.test_commands import command, printed

DESIGN = "coded.csv --outcome marker --below 45 --predictors age,bmi --algorithms logistic"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = simulated_frame()
    frame.assign(marker=np.where(frame.index < 30, -99, frame["marker"])).to_csv("coded.csv", index=False)
    return tmp_path


def test_an_open_question_stops_run_and_names_the_option_that_answers_it(folder):
    result = command(f"run {DESIGN} --out a.study")
    assert (result.exit_code, (folder / "a.study").exists()) == (2, False)
    assert "--answer marker missing" in result.stderr
    result = command(f"run {DESIGN} --answer marker missing --test-if site in A,B --out a.study")
    assert "In answer to a check" in result.stderr
    frame = simulated_frame().iloc[30:]
    assert open_study("a.study").task().splits[0].test.tolist() == frame.index[frame["site"] <= "B"].tolist()


def test_check_prints_the_findings_with_or_without_a_design():
    for line in (DESIGN, "coded.csv"):
        found = printed(f"check {line}")
        assert found.columns.tolist() == ["check", "column", "severity", "message"]
        assert found.iloc[0, :3].tolist() == ["missing_codes", "marker", "question"]
    assert printed(f"check {DESIGN} --missing -99").empty
    assert "-99" in command("inspect coded.csv").stderr


def test_run_names_the_column_behind_a_result_that_is_too_good():
    line = "run coded.csv --outcome event --predictors age,grade --algorithms logistic --out a.study"
    assert "--answer grade in-time" in command(line).stderr
    assert len(printed("table a.study verdict")) == 1
    command(f"{line} --answer grade in-time")
    assert len(printed("table a.study verdict")) == 2


def test_a_time_and_horizons_are_typed_at_the_prompt():
    followed_frame().assign(risk=lambda frame: frame["age"] / 200).to_csv("followed.csv", index=False)
    design = "followed.csv --outcome status --event relapse --competing death --time followed"
    assert "both --time COLUMN and --horizon X" in command(f"check {design}").stderr
    assert "informative_censoring" in printed(f"check {design} --horizon 5 --predictors age")["check"].tolist()
    command(f"evaluate {design} --horizon 2,5 --risks risk --out a.study")
    measured = printed("table a.study performance")
    assert measured.query("metric in ('c_index', 'scaled_brier')")["estimate"].count() == 4
