import io
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from dashboard_core import save_study
from tests.cohorts import PREDICTORS, simulated_frame
from tests.dashboard_ui.cli.test_commands import command, printed

PLAN = "--records 50000 --target 2000 --uptake 0.25 --invite-cost 2 --test-cost 40"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, binary_study):
    monkeypatch.chdir(tmp_path)
    save_study(binary_study, "first.study")
    simulated_frame().to_csv("people.csv", index=False)


def test_a_model_file_scores_as_the_study_held_out():
    assert "no rows of patients" in command("export first.study --out site.models").stderr
    scored = printed("score site.models people.csv --model boosting").set_index("row")
    held = printed("table first.study predictions --models boosting").set_index("row")
    assert scored.index.tolist() == list(range(1, 601))
    assert scored.loc[held.index, "risk"].tolist() == held["risk"].tolist()
    assert '([smoker] is "Yes")' in command("equation site.models --model logistic").stdout


def test_one_model_is_exported_in_the_users_words():
    command("export first.study --model logistic --label age Age --unit age years --for Adults --out risk.html")
    page = Path("risk.html").read_text(encoding="utf-8")
    assert ">Age (years)<" in page and "<p>Adults</p>" in page


def test_batches_share_one_header(monkeypatch):
    simulated_frame().to_parquet("people.parquet")
    monkeypatch.setattr("dashboard_core.data.reading.table.BLOCK_ROWS", 250)
    assert printed("score first.study people.parquet --model lasso")["row"].tolist() == list(range(1, 601))


def test_identifiers_are_intact_and_no_cell_is_a_formula():
    simulated_frame(3).assign(person=["007", "=SUM(A1)", "123456789012345678"]).to_csv("people.csv", index=False)
    for line in ("score", "invite --threshold 0"):
        output = command(f"{line} first.study people.csv --model logistic --keep person").stdout
        assert set(pd.read_csv(io.StringIO(output), dtype=str)["person"]) == {"007", "'=SUM(A1)", "123456789012345678"}


def test_an_empty_column_is_warned_of_although_training_had_gaps():
    assert not command("score first.study people.csv --model logistic").stderr.startswith("Many")
    simulated_frame(20).assign(bmi=None).to_csv("people.csv", index=False)
    assert command("score first.study people.csv --model logistic").stderr.startswith('Many values of "bmi"')


def test_a_saved_plan_goes_on_in_waves_and_hands_its_threshold_to_a_model_file():
    simulated_frame(3000, seed=4).to_csv("people.csv", index=False)
    trial = "--model logistic --target 100 --uptake 0.25 --invite-cost 2 --test-cost 40"
    size = int(printed(f"screen first.study {trial} --file people.csv --list 1.csv --save Main")["next_wave"].item())
    assert len(printed("invite first.study people.csv --model logistic")) > size
    again = "screen first.study --plan Main --file people.csv"
    plan = printed(f"{again} --wave {size},30,25 --list 2.csv --save Main --document plan.html")
    command("export first.study --out sent.models")
    assert "The records are in &#34;people.csv&#34;" in Path("plan.html").read_text(encoding="utf-8")
    invite = "invite sent.models people.csv --model logistic"
    refused, threshold = command(invite), f"--threshold {plan['threshold'].item():g}"
    assert refused.exit_code == 2 and "invite people twice" in refused.stderr and threshold in refused.stderr
    everyone, waves = printed(f"{invite} {threshold}"), [pd.read_csv(f"{n}.csv") for n in "12"]
    assert len(everyone) == size + plan["flagged_records"].item()
    assert pd.concat(waves)["row"].tolist() == everyone["row"][: size + len(waves[1])].tolist()
    assert printed(again).equals(plan)
    assert "gone below the sample's threshold" in command(f"{again} --sample 0.99,10").stderr
    simulated_frame(3000, seed=4)[::-1].to_csv("people.csv", index=False)
    assert "invited twice" in command(again).stderr


def test_screen_prints_one_plan_or_three_designs():
    plan = printed(f"screen first.study --model logistic {PLAN}")
    assert {"threshold", "ppv", "invitations", "tests", "cost", "chance_of_target"} <= set(plan)
    assert plan["chance_of_target"].item() >= 0.8
    assert plan["chance_of_target"].item() <= plan["chance_if_like_cohort"].item()
    assert plan.equals(printed(f"screen first.study --model logistic {PLAN} --threshold {plan['threshold'].item()}"))
    designs = printed(f"screen first.study --model consensus --at-least 3 {PLAN} --endpoint-risks 0.3,0.2")
    assert designs["design"].tolist() == ["Test first", "No test", "Stored blood"]


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("score first.study people.csv --model logistic --match age years", '"years"'),
        ("score first.study people.csv --model svm", '"svm"'),
        ("score first.study people.csv --model logistic --map smokes Y Yes", '"smokes"'),
        ("score first.study people.csv --model logistic --matching people.csv", "not a saved matching"),
        ("score first.study people.csv --model logistic --bands region 1,2,3", "needs 2 cuts"),
        ("score first.study people.csv --model logistic --out people.csv", "overwritten"),
        ("score people.csv people.csv --model logistic", "not a cohortbench"),
        (f"screen first.study --model logistic {PLAN} --threshold 20", "Write 20% as 0.2"),
        (f"screen first.study --model logistic {PLAN} --uptake 25", "Write 25% as 0.25"),
        (f"screen first.study --model logistic {PLAN} --wave 100,20,21", "21 cases found, but only 20"),
        (f"screen first.study --model logistic {PLAN} --equal-sensitivity", "--by"),
        (f"screen first.study --model logistic {PLAN} --list wave.csv", "needs your records"),
        ("screen first.study --plan Main", 'no saved plan "Main"'),
        ("invite first.study people.csv --model logistic", "--threshold"),
        ("export first.study --out first.study", "overwritten"),
        ("export first.study --model boosting --out risk.sql", '"boosting" is not a regression'),
        ("export first.study --model boosting --8-bit --out risk.onnx", "not a network"),
        ("export first.study --model logistic --out risk.txt", ".html, .xlsx"),
        ("export first.study --model logistic --unit aeg years --out risk.html", "aeg"),
    ],
)
def test_bad_input_is_named(line, named):
    result = command(line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert named in result.stderr


def test_scoring_with_a_regression_loads_no_library_that_it_does_not_need():
    arguments = ["-X", "importtime", "-m", "dashboard_ui.cli", "score", "first.study", "people.csv", "--model", "lasso"]
    imports = subprocess.run([sys.executable, *arguments], capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"sklearn", "xgboost", "jax", "streamlit", "plotly", "statsmodels", "scipy.stats", "shap"}


def test_one_person_gets_the_risk_that_a_file_gives_them():
    row = simulated_frame().dropna().iloc[0]
    values = " ".join(f"--value {name} {str(row[name]).lower()}" for name in PREDICTORS)
    found = printed(f"person first.study --model boosting {values}")
    assert found["risk"].iloc[0] == pytest.approx(
        printed("score first.study people.csv --model boosting")["risk"][row.name]
    )
    assert found["change"].sum() == pytest.approx(found["risk"].iloc[0] - found["typical_risk"].iloc[0])


@pytest.mark.parametrize(
    ("value", "message"),
    [("height 3", "no predictor"), ("age old", "takes a number"), ("region Mars", "does not have")],
)
def test_an_answer_that_cannot_be_used_is_refused(value, message):
    refused = command(f"person first.study --model logistic --value {value}")
    assert refused.exit_code == 2 and message in refused.stderr


def test_the_case_mix_of_a_file_leads_with_what_moved():
    frame = simulated_frame()
    frame.assign(bmi=frame["bmi"] + 4).to_csv("people.csv", index=False)
    first = printed("case-mix first.study people.csv --model logistic").iloc[0]
    assert (first["predictor"], first["smd"]) == ("bmi", pytest.approx(1, abs=0.1))


def test_the_options_in_a_refusal_answer_it_and_can_be_saved():
    frame = simulated_frame()
    other = frame.assign(smoker=frame["smoker"].str[0], age=frame["age"] * 12, bmi=frame["bmi"].fillna(-99))
    pd.concat([other, other.head(30)]).rename(columns={"noise": "z"}).to_csv("other.csv", index=False)
    line = "invite first.study other.csv --model logistic --threshold 0.4 --out list.csv"
    refused = command(f"{line} --match noise z")
    assert refused.exit_code == 2 and not Path("list.csv").exists()
    assert "--missing -99" in refused.stderr and "--repeats drop" in refused.stderr
    suggested = refused.stderr.splitlines()[-1].partition(": ")[2]
    command(f"{line} --match noise z {suggested} --missing -99 --repeats drop --save-matching site.toml")
    first = Path("list.csv").read_text("utf-8")
    assert command(f"{line} --matching site.toml").exit_code == 0 and Path("list.csv").read_text("utf-8") == first
    expected = printed("invite first.study people.csv --model logistic --threshold 0.4")
    pd.testing.assert_frame_equal(pd.read_csv("list.csv"), expected, rtol=1e-4)


def test_a_misread_column_gives_no_risks():
    simulated_frame().assign(smoker="Y").to_csv("people.csv", index=False)
    refused = command("score first.study people.csv --model logistic")
    assert (refused.exit_code, refused.stdout) == (2, "") and "--map smoker Y Yes" in refused.stderr
