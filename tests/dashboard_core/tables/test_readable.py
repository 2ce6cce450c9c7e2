"""Tables as people and spreadsheets get them."""

import csv
import io

import numpy as np
import pandas as pd
import pytest

from dashboard_core import table
from dashboard_core.tables.readable import footnotes, readable
from dashboard_core.wording.export import to_csv
from dashboard_core.wording.words import interval_text

LONG = pd.DataFrame(
    [
        ("BPD", "random_forest", "auc", 0.79659, 0.77355, 0.81964, 1739, "DeLong", ""),
        ("BPD", "random_forest", "ppv", 0.5432, 0.4923, 0.5933, 1739, "", ""),
        ("BPD", "my_score", "auc", 1.0, np.nan, np.nan, 1739, "DeLong", ""),
        ("BPD", "my_score", "ppv", np.nan, np.nan, np.nan, 1739, "", "No one is flagged."),
    ],
    columns=["outcome", "model", "metric", "estimate", "lower", "upper", "n", "convention", "note"],
)


def test_metrics_go_side_by_side_in_words():
    assert readable(LONG, notes=False).to_dict("list") == {
        "Model": ["Random forest", "my_score"],
        "AUC (95% CI)": ["0.797 (0.774 to 0.820)", "1.000"],
        "PPV (95% CI)": ["54.3% (49.2% to 59.3%)", ""],
        "People": ["1,739", "1,739"],
    }
    assert footnotes(LONG) == ["AUC: DeLong.", "my_score. No one is flagged."]
    assert readable(LONG)["Note"].tolist() == ["AUC: DeLong.", "AUC: DeLong. No one is flagged."]


def test_a_small_odds_ratio_keeps_its_digits():
    assert interval_text("odds_ratio", 1.0004, 1.0001, 1.0007) == "1.00040 (1.00010 to 1.00070)"
    assert interval_text("odds_ratio", 2.171, 1.512, 3.109) == "2.17 (1.51 to 3.11)"


def test_table_one_has_a_column_for_each_group(graded_study):
    text = readable(table(graded_study, "table_one", columns=["smoker"]))
    assert list(text) == [
        "Variable",
        "Level",
        "Overall",
        *(f"grade: {name}" for name in ("Mild", "Moderate", "Severe")),
        "Missing",
        "SMD",
    ]
    assert text["Variable"].tolist() == ["People", "smoker", ""] and text.at[0, "Overall"] == "600"


@pytest.mark.parametrize("kind", ["str", "object", "category"])
def test_no_cell_runs_as_a_formula(kind):
    cells = ["=SUM(A1)", "+cmd", "-2+3", "@x", " =1", "\t=1", "ok\r=1", "-1", "007", "<50"]
    frame = pd.DataFrame({"=head": pd.Series(cells, dtype=kind), "number": -1 / 3})
    header, *rows = csv.reader(io.StringIO(to_csv(frame), newline=""))
    assert header == ["'=head", "number"]
    assert [row[0] for row in rows] == [*(f"'{cell}" for cell in cells[:6]), "ok\n=1", "-1", "007", "<50"]
    assert {float(row[1]) for row in rows} == {-1 / 3}
