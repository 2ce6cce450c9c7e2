from contextlib import suppress

import pandas as pd
from hypothesis import given, settings, strategies as st

from dashboard_core.data.profile import profile
from dashboard_core.data.read import read_batches, read_cohort
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import written

seeded = settings(max_examples=60, derandomize=True, deadline=None, database=None)
ODD = ["", "NA", "1", "007", "1,234", "1.234", "-2,5", "1e999", "9" * 400, "<10", "V57", "5 kg", "Total", "01/02/2024"]
ODD += ["2024-13-01", "31 Foo 2024", "٣", "²", '"', "\n", "\x00", " ", "yes", "YES", "-", "1e308", "0"]
cells = st.sampled_from(ODD) | st.text(max_size=4) | st.text("0123456789.,-/ :e", max_size=10)
stored = st.sampled_from(
    [st.floats(), st.integers(), st.booleans(), st.dates(), st.datetimes(), st.timedeltas(), st.binary(), cells]
)
kinds = st.sampled_from(["number", "category", "date", "identifier", "text"])


def cohort_or_refusal(source, kind):
    with suppress(InputError):
        cohort = read_cohort(source)
        assert profile(cohort)["column"].tolist() == list(cohort.frame)
        assert len(cohort.fingerprint) == 64
        batches = read_batches(source, Reading(), dict.fromkeys(cohort.frame, kind))
        assert sum(map(len, batches)) == len(cohort)
        forced = read_cohort(source, Reading(columns={name: {"kind": kind} for name in cohort.frame}))
        assert {column.kind for column in forced.columns} == {kind}


@seeded
@given(
    st.sampled_from([b"", b"a,b\n", b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04", b"$FL2", b"PAR1\x15"]), st.binary(), kinds
)
def test_odd_bytes(start, rest, kind):
    cohort_or_refusal(start + rest, kind)


@seeded
@given(st.lists(st.lists(cells, min_size=2, max_size=3), max_size=8), st.sampled_from(",;\t"), kinds)
def test_odd_tables(rows, delimiter, kind):
    cohort_or_refusal(written([["a", "b", "c"], *rows], delimiter=delimiter).encode(), kind)


@seeded
@given(stored.flatmap(lambda values: st.lists(values | st.none() | cells, max_size=4) | st.lists(values)), kinds)
def test_odd_frames(values, kind):
    cohort_or_refusal(pd.DataFrame({0: pd.Series(values, dtype=object)}), kind)


@seeded
@given(st.lists(st.floats(-1e5, 1e5), min_size=1, max_size=8))
def test_numbers_read_back_exactly(numbers):
    frame = pd.DataFrame({"x": numbers, "y": "a"})
    assert read_cohort(frame.to_csv(index=False).encode()).values("x").tolist() == numbers


@seeded
@given(st.lists(st.sampled_from(["yes", "Yes", "YES", "no", "No", "<5", "5-9", "10+"]), min_size=1, max_size=8))
def test_row_order_changes_no_level(answers):
    reading = Reading(columns={"x": {"kind": "category"}})
    forward, backward = (
        read_cohort(pd.DataFrame({"x": each}), reading).frame["x"] for each in (answers, answers[::-1])
    )
    assert list(forward.cat.categories) == list(backward.cat.categories)
