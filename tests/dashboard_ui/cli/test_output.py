"""Every command's `--out`, and what goes down a pipe."""

import os
import shutil
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard_core import api, run_study, save_study, simple_spec
from dashboard_ui.cli import main
from tests.cohorts import cohort_from, simulated_frame
from tests.permissions import colleagues_can_read, shared_with_everyone

PLAN = "--target 5 --uptake 0.3 --invite-cost 2 --test-cost 30 --threshold 0.4"
PRINTING = {
    "inspect": "cohort.csv",
    "check": "cohort.csv --outcome event --predictors age,marker",
    "table": "a.study flow",
    "sample-size": "--parameters 10 --prevalence 0.2 --r2 0.2",
    "sites": "a.study --by smoker",
    "instability": "a.study --rebuilds 20",
    "finalise": "a.study --samples 20 --out b.study",
    "validate": "a.study other.csv --out b.study",
    "recalibrate": "validated.study --model logistic --out b.study",
    "fewer": "a.study",
    "points": "a.study",
    "score": "a.study other.csv --model logistic",
    "person": "a.study --model logistic --value age 60 --value bmi 25",
    "case-mix": "a.study other.csv --model logistic",
    "invite": "a.study other.csv --model logistic --threshold 0.4",
    "screen": f"a.study --model logistic --records 9000 {PLAN}",
    "equation": "a.study --model logistic",
    "export": "networks.study --outcome Grade --model neural_net --8-bit --out a.onnx",
}
WITH_PEOPLES_VALUES = {"inspect", "score", "person", "invite"}


@pytest.fixture(scope="module")
def inputs(tmp_path_factory, pool):
    folder = tmp_path_factory.mktemp("inputs")
    frame, other = simulated_frame(300), simulated_frame(200, seed=1).drop(columns="person")
    frame.rename(columns={"noise": "β ≥ 5"}).to_csv(folder / "cohort.csv", index=False)
    other.to_csv(folder / "other.csv", index=False)
    spec = simple_spec("event", predictors=["age", "bmi"], algorithms=["logistic"], validation="holdout")
    study = run_study(cohort_from(frame), spec, pool=pool)
    save_study(study, folder / "a.study")
    save_study(api.validate(study, folder / "other.csv"), folder / "validated.study")
    shutil.copy(Path(__file__).parents[2] / "dashboard_core/study/formats/version_2.study", folder / "networks.study")
    return folder


@pytest.fixture(autouse=True)
def folder(inputs, tmp_path, monkeypatch, pool):
    shutil.copytree(inputs, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(api, "open_pool", lambda *_: nullcontext(pool))
    with shared_with_everyone(tmp_path):
        yield tmp_path


def command(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def test_every_command_takes_out():
    for name in main.list_commands(None):
        assert "out" in [each.name for each in main.get_command(None, name).params], name


@pytest.mark.parametrize("name", PRINTING)
def test_out_takes_exactly_what_would_be_printed(name, folder):
    out, line = folder / ("out.txt" if name == "equation" else "out.csv"), f"{name} {PRINTING[name]}"
    printed, written = command(line), command(f"{line} --out {out.name}")
    assert (printed.exit_code, written.exit_code, written.stdout) == (0, 0, ""), written.stderr
    assert out.read_bytes() == printed.stdout_bytes
    assert printed.stdout.count("\n") > 1
    assert colleagues_can_read(out) == (name not in WITH_PEOPLES_VALUES)


@pytest.mark.parametrize("name", ["inspect", "score"])
def test_a_workbook_has_the_same_cells(name):
    for ending in ("csv", "xlsx"):
        command(f"{name} {PRINTING[name]} --out out.{ending}")
    pd.testing.assert_frame_equal(pd.read_excel("out.xlsx", engine="openpyxl"), pd.read_csv("out.csv"))


def test_only_what_holds_patients_rows_is_kept_from_colleagues(folder):
    before = set(folder.iterdir())
    for line in (
        "table a.study predictions --as-shown --out risks.csv",
        "export a.study --out open.models",
        "export networks.study --with-patient-data --out rows.models",
        "export a.study --model logistic --out calculator.html",
        f"screen a.study --model logistic {PLAN} --file other.csv --list wave.csv --document plan.html",
        "reproduce a.study --out r",
    ):
        assert (result := command(line)).exit_code == 0, result.stderr
    written = {path.name: colleagues_can_read(path) for path in folder.rglob("*") if path not in before}
    assert {name for name in written if not written[name]} == {
        *("risks.csv", "rows.models", "wave.csv", "held_out_risks.csv")
    }
    assert {"open.models", "calculator.html", "plan.html", "reproduce.R", "reported.csv"} < set(written)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("inspect cohort.csv --out cohort.csv", "also an input"),
        ("validate a.study other.csv --out b.study --out other.csv", "also an input"),
        ("inspect cohort.csv --out columns.pdf", "must end in .csv or .xlsx"),
        ("finalise a.study --out final.csv", "would hold only the table"),
        ("fewer a.study --out b.study --out c.study", "Too many files"),
        ("export a.study --out a.models --out loss.csv", "Only --8-bit"),
    ],
)
def test_an_out_that_would_lose_something_is_refused(line, message, folder):
    before = {path: path.read_bytes() for path in folder.iterdir()}
    result = command(line)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_pipe_gets_utf_8_whatever_the_code_page_and_a_star_is_no_pattern():
    line = [sys.executable, "-m", "dashboard_ui.cli", "inspect", "β ≥ *.csv", "--missing", "*"]
    done = subprocess.run(line, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, '"β ≥ *.csv"' in done.stderr.decode()) == (2, True)
