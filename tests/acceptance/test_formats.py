"""Public files, checked against pandas' own readers and against their published counts."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core.data.read import read_cohort
from dashboard_core.spec import Reading


def named(cohort, kind):
    return [column.name for column in cohort.columns if column.kind == kind]


@pytest.mark.parametrize(
    ("file", "identifiers", "dates"),
    [
        ("adnex_validation.csv", [], []),
        ("arrhythmia_wide.csv", [], []),
        ("asah.csv", [], []),
        ("diabetes130.csv.gz", ["encounter_id", "patient_nbr"], []),
        ("gusto.csv", [], []),
        ("ist_stroke.csv", ["patient_id"], ["randomisation_month"]),
        ("nhanes_vitd_2011_2014.csv", ["participant_id"], []),
        ("nhanes_vitd_2015_2018.csv", ["participant_id"], []),
        ("vlbw_infants.csv", ["infant_id"], []),
    ],
)
def test_cohorts_agree_with_pandas_cell_by_cell(shared, file, identifiers, dates):
    path = shared / "cohorts" / file
    cohort = read_cohort(path)
    plain = pd.read_csv(path, keep_default_na=False, na_values=["", "?", "NA"], low_memory=False)
    assert (named(cohort, "identifier"), named(cohort, "date"), named(cohort, "text")) == (identifiers, dates, [])
    assert not any(column.question for column in cohort.columns)
    numbers = [name for name in plain.select_dtypes("number") if name not in identifiers]
    assert named(cohort, "number") == numbers
    np.testing.assert_allclose(cohort.frame[numbers], plain[numbers], rtol=1e-12)
    for name in named(cohort, "category"):
        assert cohort.frame[name].astype("str").equals(plain[name].astype("str"))


@pytest.mark.parametrize(
    "file",
    [
        "spss_sample_labels.sav",
        "spss_user_missing.sav",
        "stata_sample_labels.dta",
        "sas_sample.sas7bdat",
        "sas_sample.xpt",
    ],
)
def test_one_table_from_each_package(shared, file):
    frame = read_cohort(shared / "formats" / file).frame.rename(columns=str.lower)
    assert frame["mynum"].dropna().tolist() == [1.1, 1.2, -1000.3, -1.4, 1000.3]
    assert frame["mydate"].dropna().dt.year.tolist() == [2018, 1880, 1960, 1583]
    assert frame["dtime"][0] == pd.Timestamp("2018-05-06 10:10:10")
    if not file.startswith("sas"):
        assert list(frame["myord"].cat.categories) == ["low", "medium", "high"]
        assert frame["mylabl"].dropna().tolist() == ["Male", "Female", "Male", "Female", "Male"]


def test_tagged_missing_values(shared):
    assert read_cohort(shared / "formats/stata_tagged_missing.dta").frame.iloc[0].dropna().to_dict() == {"var9": 1}


def test_indomethacin_trial(shared):
    cohort = read_cohort(shared / "formats/indo_rct_original.dta")
    events = cohort.frame.loc[cohort.frame["outcome"] == "yes", "rx"].value_counts().to_dict()
    assert (len(cohort), events) == (602, {"placebo": 52, "indomethacin": 27})
    assert (cohort.column("inj").label, cohort.column("inj").odd_entries) == ("number of injections", (">8",))


def test_nhanes_transport_file(shared):
    path = shared / "formats/nhanes_VID_H.xpt"
    cohort = read_cohort(path)
    assert named(cohort, "identifier") == ["SEQN"]
    np.testing.assert_allclose(cohort.frame["LBXVIDMS"], pd.read_sas(path)["LBXVIDMS"])


def test_hand_made_workbooks(shared):
    pressures = read_cohort(shared / "formats/messy_bp.xlsx")
    assert (len(pressures), pressures.origin.header_row) == (20, 4)
    assert pressures.frame.loc[0, ["HR", "HR_2", "HR_3"]].tolist() == [89, 82, 77]
    trial = read_cohort(shared / "formats/tb_trial.xlsx", Reading(hidden_rows="keep"))  # Saved with a filter on
    assert trial.origin.sheet == "A participants"
    assert trial.frame["arm"].value_counts().to_dict() == {"Streptomycin": 55, "Control": 52}
