import numpy as np
import pandas as pd

from dashboard_core.charts import cohort_overview as overview
from tests.cohorts import cohort_from

HALF = np.where(np.arange(120) < 60, np.nan, 1.5)
COHORT = cohort_from(pd.DataFrame({"whole": np.arange(120) / 7, "a[0]": [np.nan, *[2.5] * 119], "a.b": HALF}))


def test_the_emptiest_column_comes_first_and_full_ones_are_absent():
    table = overview.missing_by_column(COHORT)
    assert table.to_dict("list") == {"column": ["a.b", "a[0]"], "missing": [60, 1], "share": [0.5, 1 / 120]}


def test_stretches_cover_every_row_once():
    table = overview.missing_along_rows(COHORT, ["a.b"])
    assert table["first"].tolist() == list(range(1, 121, 2))
    assert table["last"].tolist() == list(range(2, 121, 2))
    assert table["share"].tolist() == [1] * 30 + [0] * 30


def test_column_names_are_data_and_never_fields():
    bars = overview.missing_bars(overview.missing_by_column(COHORT)).to_dict()
    grid = overview.missing_map(overview.missing_along_rows(COHORT, ["a.b", "a[0]"])).to_dict()
    for chart in (bars, grid):
        assert "a.b" in str(chart.pop("datasets"))
        assert "a.b" not in str(chart)
