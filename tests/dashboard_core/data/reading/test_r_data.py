import gzip
from pathlib import Path

import pandas as pd
import pytest

from dashboard_core.data.read import read_batches, read_cohort, sheet_names
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed

FILES = Path(__file__).with_name("r_files")
VISITS = {
    "id": [1, 2, 3],
    "age": [61.5, None, 70],
    "grade": ["Severe", "Mild", None],
    "town": ["Zürich", None, "Malmö"],
    "died": ["True", None, "False"],
    "seen": [pd.Timestamp("2015-10-25"), None, pd.Timestamp("1969-12-31")],
    "drawn": [pd.Timestamp("2024-07-01 00:30"), None, pd.Timestamp("2024-01-01 09:00")],
    "stay": [1, 25, None],
    "sex": ["Female", None, "Male"],
}


@pytest.mark.parametrize("name", ["visits.rds", "workspace.rda"])
def test_a_data_frame_reads_as_r_prints_it(name):
    cohort = read_cohort(FILES / name)
    (batch,) = read_batches(FILES / name, Reading(), {column.name: column.kind for column in cohort.columns})
    for frame in (cohort.frame, batch.frame):
        assert {name: listed(values) for name, values in frame.items()} == VISITS
    assert list(cohort.frame["grade"].cat.categories) == ["Severe", "Mild"]
    assert cohort.column("sex").label == "Sex at birth"
    assert 'left out: "notes"' in cohort.notes[-1]


def test_a_workspaces_tables_are_its_sheets():
    assert sheet_names(FILES / "workspace.rda") == ("sites", "visits")
    frame = read_cohort(FILES / "workspace.rda", Reading(sheet="sites")).frame
    assert (listed(frame["row_name"]), listed(frame["beds"])) == (["North", "South"], [10, None])


@pytest.mark.parametrize(("name", "cause"), [("function.rds", "no data frame"), ("endless.rds", "limit of 10,000,000")])
def test_other_objects_are_refused(name, cause):
    with pytest.raises(InputError, match=cause):
        read_cohort(FILES / name)


def test_a_cut_file_is_refused():
    content = gzip.decompress((FILES / "visits.rds").read_bytes())
    for end in range(10, len(content), 37):
        with pytest.raises(InputError, match="truncated"):
            read_cohort(content[:end])
