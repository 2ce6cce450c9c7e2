"""Text as other programs export it, and codes as users type them."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core.data.read import missing_codes, read_batches, read_cohort
from dashboard_core.data.reading import delimited
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import listed, read_column, written

EURO = b"bmi;smokes;dose\n-99,0;0;888\n27,5;1;9,9\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_valid_unicode_is_never_taken_for_anything_else(encoding, monkeypatch):
    monkeypatch.setattr(delimited, "SAMPLE_BYTES", 16)
    random = np.random.default_rng(0)
    for shift in range(40):
        level = "".join(random.choice(list("≥≤µéü°中😀"), 1 + shift % 3)) + "65"
        content = written([["band" + "s" * shift, "n"], *([level, row] for row in range(30))]).encode(encoding)
        assert set(read_cohort(content).frame.iloc[:, 0]) == {level}


@pytest.mark.parametrize("style", ["{!r}", "{:.8g}", "{:.9g}", "{:.15g}"])
def test_single_precision_written_long_reads_as_it_was_entered(style):
    entered = (np.random.default_rng(0).integers(-99_999, 99_999, 300) / 10.0 ** (np.arange(300) % 5)).tolist()
    cells = [style.format(float(np.float32(number))) for number in entered]
    assert read_column(cells)[1] == entered
    assert read_column([cell.replace(".", ",") for cell in cells], ";")[1] == entered
    (batch,) = read_batches(written([["x"], *zip(cells)]).encode(), Reading(), {"x": "number"})
    assert listed(batch.frame["x"]) == entered


def test_measurements_with_eight_digits_are_left_alone():
    cells = [f"{number:.8g}" for number in np.random.default_rng(0).normal(50, 10, 2000)]
    assert read_column(cells)[1] == list(map(float, cells))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_single_precision_in_frames_and_parquet(dtype):
    frame = pd.DataFrame({"hba1c": np.float32([5.7, 6.1]).astype(dtype)})
    for source in (frame, frame.to_parquet()):
        assert listed(read_cohort(source).frame["hba1c"]) == [5.7, 6.1]


def test_a_surveys_three_header_rows():
    rows = [
        ["Progress", "Q1"],
        ["Progress", "Your age?"],
        ['{"ImportId":"progress"}', '{"ImportId":"QID1"}'],
        [100, 56],
    ]
    cohort = read_cohort(written(rows).encode())
    assert (listed(cohort.frame["Q1"]), cohort.column("Q1").label) == ([56], "Your age?")


def test_unquoted_row_names_have_no_header():
    assert listed(read_cohort(b"age\tbmi\n1\t56\t28.9\n2\t58\t30.5\n").frame["age"]) == [56, 58]
    with pytest.raises(InputError, match="Line 2 has 3 cells"):
        read_cohort(b"id,bmi\n1,28,9\n2,30,5\n")


@pytest.mark.parametrize(
    ("typed", "content", "codes"),
    [
        ("-99,0", EURO, ("-99,0",)),
        ("-88,0,-99,0, not done", EURO, ("-88,0", "-99,0", "not done")),
        ("9,9;888,999", EURO, ("9,9", "888", "999")),
        ("-99, 0", EURO, ("-99", "0")),
        ('-99,0, "no, never"', b"bmi,smokes\n27.5,0\n", ("-99", "0", "no, never")),
    ],
)
def test_typed_codes_are_split_by_the_files_decimal_mark(typed, content, codes):
    assert missing_codes(typed, content) == codes


def test_typed_codes_that_the_file_cannot_settle_are_refused():
    with pytest.raises(InputError, match="one missing code or two"):
        missing_codes("-99,0", pd.DataFrame({"bmi": [-99.0, 27.5]}))
