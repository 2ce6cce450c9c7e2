from dashboard_core.data.profile import profile
from dashboard_core.data.read import read_cohort


def test_profile():
    table = profile(read_cohort(b"age,smoker,crp,arm\n50,Yes,4,A\n,No,<3,A\n70,Yes,8,A\n")).set_index("column")
    assert list(table) == ["kind", "missing", "distinct", "mean", "label", "levels", "note"]
    assert table.loc["age", "kind":"mean"].tolist() == ["number", 1, 2, 60]
    assert table.loc["smoker", "levels"] == "No; Yes"
    assert table["mean"].isna().tolist() == [False, True, False, True]
    assert "Entries: <3." in table.loc["crp", "note"]
    assert table.loc["arm", "note"] == "Constant."
