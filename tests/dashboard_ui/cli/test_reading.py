import io

import pandas as pd
from click.testing import CliRunner

from dashboard_ui.cli.reading import inspect


def inspected(tmp_path, content, *options):
    (tmp_path / "file").write_bytes(content)
    result = CliRunner().invoke(inspect, [str(tmp_path / "file"), *options], catch_exceptions=False)
    return pd.read_csv(io.StringIO(result.stdout))


def test_a_missing_code_may_have_a_decimal_comma(tmp_path):
    euro = b"bmi;smokes\n-99,0;0\n27,5;1\n30,1;0\n"
    assert inspected(tmp_path, euro, "--missing", "-99,0")["missing"].tolist() == [1, 0]
    assert inspected(tmp_path, euro, "--missing", "-99, 0")["missing"].tolist() == [1, 2]


def test_options_answer_the_readers_questions(tmp_path):
    table = inspected(tmp_path, b"ef,n\n40%,1\n0.6,2\n9,3\n", "--percent", "fraction", "--footer-rows", "1")
    assert table["mean"].tolist() == [0.5, 1.5]
