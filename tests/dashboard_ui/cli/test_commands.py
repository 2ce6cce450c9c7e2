import io
import subprocess
import sys

import pandas as pd
import pytest
from click.testing import CliRunner
from sklearn.metrics import roc_auc_score

from dashboard_core import TABLES, open_study, save_study
from dashboard_ui.cli import main
from tests.cohorts import simulated_frame


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = simulated_frame()
    frame.assign(old=(1 - frame["marker"] / 120 + frame["noise"] / 20).round(4)).to_csv("cohort.csv", index=False)
    return tmp_path


def command(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def printed(line):
    result = command(line)
    assert result.exit_code == 0, result.stderr
    return pd.read_csv(io.StringIO(result.stdout))


def test_inspect_says_how_each_column_was_read():
    columns = printed("inspect cohort.csv").set_index("column")
    assert columns.loc[["bmi", "region"], "kind"].tolist() == ["number", "category"]
    assert columns.loc["bmi", "missing"] == simulated_frame()["bmi"].isna().sum()
    assert columns.loc["age", "mean"] == pytest.approx(simulated_frame()["age"].mean())


def test_run_then_table_then_the_saved_design_reproduces_it(folder):
    result = command(
        "run cohort.csv --outcome marker --below 45 --predictors age,bmi --algorithms logistic --out a.study"
    )
    assert (result.exit_code, result.stdout) == (0, "")
    risks = printed("table a.study predictions")
    assert risks["observed"].tolist() == simulated_frame()["event"][risks["row"] - 1].tolist()
    performance = printed("table a.study performance").set_index("metric")
    assert performance.loc["auc", "estimate"] == pytest.approx(roc_auc_score(risks["observed"], risks["risk"]))
    (folder / "spec.toml").write_text(open_study("a.study").spec.to_toml(), "utf-8")
    command("run cohort.csv --spec spec.toml --workers 1 --out b.study")
    pd.testing.assert_frame_equal(printed("table b.study predictions"), risks, check_exact=True)


def test_evaluate_judges_existing_risks_on_everyone():
    command("evaluate cohort.csv --outcome event --risks old --out a.study")
    frame = pd.read_csv("cohort.csv")
    benefit = printed("table a.study net_benefit --thresholds 0.6").set_index("model").loc["old", "net_benefit"]
    flagged = frame["event"][frame["old"] >= 0.6]
    assert benefit == pytest.approx((flagged.sum() - 1.5 * (1 - flagged).sum()) / 600)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("inspect absent.csv", "absent.csv"),
        ("run cohort.csv --out a.study", "--outcome"),
        ("run cohort.csv --outcome evnt --algorithms logistic --out a.study", 'Did you mean "event"'),
        ("run cohort.csv --outcome event --algorithms forest --out a.study", 'no algorithm "forest"'),
        ("run cohort.csv --outcome event --out cohort.csv", "would be overwritten"),
        ("run cohort.csv --outcome event --out nowhere/a.study", "existing folder"),
        ("run cohort.csv --spec cohort.csv --seed 2 --out a.study", "--seed cannot go with it"),
        ("run cohort.csv --spec cohort.csv --out a.study", "not valid TOML"),
        ("table cohort.csv performance", "not a cohortbench study"),
    ],
)
def test_bad_input_gets_one_paragraph_and_status_2(folder, line, message):
    result = command(line)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert message in result.stderr
    assert [each.name for each in folder.iterdir()] == ["cohort.csv"]


@pytest.mark.parametrize(
    "line", ["inspect cohort.csv", "table a.study performance", "score a.study cohort.csv --model logistic"]
)
def test_commands_that_do_not_train_load_no_training_library(binary_study, line):
    save_study(binary_study, "a.study")
    script = (
        f"import sys; from dashboard_ui.cli import main; main({line.split()}, standalone_mode=False);"
        "sys.exit(sorted({'sklearn', 'xgboost', 'jax', 'shap', 'streamlit'} & set(sys.modules)) or 0)"
    )
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr


def test_the_table_command_has_every_option_of_every_table():
    offered = {parameter.name for parameter in main.commands["table"].params}
    assert {option for entry in TABLES.values() for option in entry.options} <= offered


def test_evaluate_and_validate_take_people_and_weights():
    frame = pd.read_csv("cohort.csv").assign(w=[1, 2, 6] * 200, family=list(range(300)) * 2)
    frame.to_csv("cohort.csv", index=False)
    command("evaluate cohort.csv --outcome event --risks old --id family --weights w --out a.study")
    command('validate a.study cohort.csv --weights "" --out b.study')
    weighted, plain = (printed(f"table {name}.study auc").iloc[0] for name in "ab")
    assert weighted["estimate"] == pytest.approx(roc_auc_score(frame["event"], frame["old"], sample_weight=frame["w"]))
    assert plain["estimate"] == pytest.approx(roc_auc_score(frame["event"], frame["old"]))
    assert (weighted["weighting"], weighted["people"], plain["people"]) == ("weighted by w", 300, 300)


def test_a_papers_protocol_runs_from_the_prompt():
    command("run cohort.csv --outcome event --predictors age,bmi --protocol vitamin_d --effort quick --out a.study")
    assert [each.recipe.curvature for each in open_study("a.study").spec.candidates[:2]] == ["none", "squares"]
    assert (
        command("run cohort.csv --outcome event --protocol vitamin_d --algorithms ridge --out b.study").exit_code == 2
    )
