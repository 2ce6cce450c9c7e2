import openpyxl
import pytest
from click.testing import CliRunner

from dashboard_core import evaluate, save_study
from dashboard_ui.cli import main
from tests.cohorts import cohort_from, simulated_frame


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = simulated_frame(200).assign(risk=lambda people: people["age"] / 100)
    save_study(evaluate(cohort_from(frame), "event", ["risk"]), "first.study")


def report(arguments):
    return CliRunner().invoke(main, ["report", "first.study", *arguments.split()])


def test_several_files_are_written_with_the_choices_given(tmp_path):
    result = report("--out a.html --out a.xlsx --subgroups smoker --thresholds 0.6 --bands age 55,70")
    assert result.exit_code == 0 and "Saved a.html.\nSaved a.xlsx." in result.stderr
    page = (tmp_path / "a.html").read_text(encoding="utf-8")
    assert "in subgroups of smoker" in page and "55 to under 70" in page
    header, *rows = openpyxl.load_workbook("a.xlsx")["classification"].values
    assert {row[header.index("threshold")] for row in rows} == {0.6}


def test_the_script_for_r_is_written_beside_its_two_files(tmp_path):
    assert CliRunner().invoke(main, ["reproduce", "first.study", "--out", "check"]).exit_code == 0
    assert sorted(path.name for path in (tmp_path / "check").iterdir()) == [
        "held_out_risks.csv",
        "reported.csv",
        "reproduce.R",
    ]
    assert "not a folder" in CliRunner().invoke(main, ["reproduce", "first.study", "--out", "first.study"]).stderr


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--out a.pdf", "must end in .html"),
        ("--out absent/a.html", "existing folder"),
        ("--out a.html --subgroups smokr", 'Did you mean "smoker"'),
        ("--out a.html --subgroups event", "it defines the outcome"),
        ("--out a.html --bands smoker 1", "not a number"),
        ("--out a.html --slope-method fixed", "frozen_intercept"),
        ("first.study --out a.html", "not an external validation"),
        ("--out a.html --thresholds 20", "Write 20% as 0.2"),
        ("--out a.html --outcome death", 'no outcome "death"'),
    ],
)
def test_bad_input_is_explained_and_writes_nothing(tmp_path, arguments, words):
    result = report(arguments)
    assert (result.exit_code, words in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["first.study"]
