import pandas as pd
import pytest

from dashboard_core.data.read import column_names, read_batches, read_cohort
from dashboard_core.data.reading import delimited
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed, written


@pytest.fixture(autouse=True, params=[20, 10_000])
def block_size(request, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", request.param)


def read(source, kinds, levels=None, **corrections):
    source = source.encode() if isinstance(source, str) else source
    batches = list(read_batches(source, Reading(**corrections), kinds, levels=levels))
    frame, unreadable = (pd.concat([getattr(batch, part) for batch in batches]) for part in ("frame", "unreadable"))
    assert frame.index.tolist() == list(range(len(frame)))
    return {name: listed(frame[name]) for name in frame}, {name: list(frame.index[unreadable[name]]) for name in frame}


def test_batches_agree_with_the_cohort():
    cohort = read_cohort(written().encode())
    values, unreadable = read(written(), {column.name: column.kind for column in cohort.columns})
    assert values == {name: listed(column) for name, column in cohort.frame.items()}
    assert not any(unreadable.values())


def test_kinds_are_forced_and_bad_cells_stop_nothing():
    text = "id,sex,age,extra\n007,1,50,a\nNA,2.0,old,b\n,,,c\n1e3,2,NA,d\n"
    values, unreadable = read(text, {"age": "number", "sex": "category", "id": "identifier"})
    assert values == {"age": [50, None, None, None], "sex": ["1", "2", None, "2"], "id": ["007", "NA", None, "1e3"]}
    assert unreadable == {"age": [1], "sex": [], "id": []}


def test_ragged_lines_keep_their_place():
    text = "id,a,b\nP1,1,2\nP2,1,5,2\nP3,3\nP4,4,5\n"
    values, unreadable = read(text, {"id": "identifier", "a": "number", "b": "number"})
    assert values == {"id": ["P1", "P2", "P3", "P4"], "a": [1, None, 3, 4], "b": [2, None, None, 5]}
    assert unreadable == {"id": [], "a": [1], "b": [1, 2]}


def test_every_missing_column_is_named_before_any_batch_is_asked_for():
    with pytest.raises(InputError, match=r'"new\.csv" lacks 2 columns: "bmi", "sex"'):
        read_batches(b"age,x\n1,2\n", Reading(), {"bmi": "number", "age": "number", "sex": "category"}, "new.csv")


def test_headers_and_levels_match_the_models_spelling():
    values, _ = read("Smokes Now,n\nYES,1\nno,2\nEx,3\n", {"smokes_now": "category"}, {"smokes_now": ["No", "Yes"]})
    assert values == {"smokes_now": ["Yes", "No", "Ex"]}


def test_late_evidence_settles_early_batches():
    text = "x;day\n" + "1,234;01/02/2024\n" * 5 + "2,5;13/02/2024\n"
    values, _ = read(text, {"x": "number", "day": "date"})
    assert values["x"] == [1.234] * 5 + [2.5]
    assert values["day"][0] == pd.Timestamp(2024, 2, 1)


def test_ambiguity_refuses_a_column_but_only_marks_a_stray_cell():
    with pytest.raises(InputError, match="decimals or thousands"):
        read("x;y\n1,234;1\n2,345;2\n", {"x": "number"})
    assert read("x;y\n5;1\n1,234;2\n7;3\n", {"x": "number"}) == ({"x": [5, None, 7]}, {"x": [1]})


def test_bad_cell_after_many_plain_numbers():
    text = "x,y\n" + "".join(f"{number}.5,1\n" for number in range(120)) + "inf,1\n,1\nNA,1\n<3,1\n2.25,1\n"
    values, unreadable = read(text, {"x": "number"})
    assert (values["x"][-6:], unreadable["x"]) == ([119.5, None, None, None, None, 2.25], [120, 123])


def test_corrections_apply_again():
    corrections = {"missing": ["-99"], "columns": {"crp": {"replace": {"<5": "2.5"}}, "gone": {"kind": "date"}}}
    assert read("crp,n\n<5,1\n-99,2\n8,3\n", {"crp": "number"}, **corrections)[0] == {"crp": [2.5, None, 8]}


@pytest.mark.parametrize("header_row", [2, 9])
def test_header_row_of_the_training_file_is_set_aside_if_it_does_not_fit(header_row):
    text = "a,b\n1,2\n3,4\n"
    assert read(text, {"a": "number"}, header_row=header_row)[0] == {"a": [1, 3]}
    assert column_names(text.encode(), Reading(header_row=header_row), ["a"]) == ("a", "b")


def test_column_names_are_the_cohorts():
    assert column_names(b"Title\n,a,a,\n,1,2,3\n,4,5,6\n") == ("a", "a_2", "column_4")
