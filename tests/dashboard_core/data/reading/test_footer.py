import statistics

import numpy as np
import pandas as pd
import pytest

from dashboard_core.data.read import read_batches, read_cohort
from dashboard_core.data.reading import delimited
from dashboard_core.spec import Reading
from tests.dashboard_core.data.reading.files import written

SUMMARIES = {"Summe": sum, "Moyenne": statistics.mean, "SD": statistics.stdev, "Min": min, "Mediana": statistics.median}
HEADER = ["who", "age", "bmi", "died"]


def people(seed, count=120, names=False):
    random = np.random.default_rng(seed)
    who = ["".join(random.choice(list("abcdefgh"), 7)) if names else f"P{row:03}" for row in range(count)]
    return [
        [each, int(random.integers(30, 90)), round(random.normal(27, 4), 1), int(random.integers(2))] for each in who
    ]


def summary(label, rows, statistic=None):
    return [label, *(round((statistic or SUMMARIES[label])(column), 2) for column in list(zip(*rows, strict=True))[1:])]


def counts(rows, euro=False, **corrections):
    """The people that the whole-file reader and the batch reader find."""
    text = written([HEADER, *rows], delimiter=";").replace(".", ",") if euro else written([HEADER, *rows])
    batches = read_batches(text.encode(), Reading(**corrections), {"age": "number"})
    return len(read_cohort(text.encode(), Reading(**corrections))), len(pd.concat(each.frame for each in batches))


@pytest.mark.parametrize("seed", range(12))
def test_summaries_are_told_by_their_values_in_any_language_order_and_block(seed, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", [60, 10_000][seed % 2])
    rows = people(seed)
    labels = np.random.default_rng(seed).permutation(list(SUMMARIES))[: 1 + seed % 5]
    assert counts([*rows, *(summary(label, rows) for label in labels)], euro=seed % 3 == 0) == (120, 120)


@pytest.mark.parametrize(("label", "names"), [("", False), ("Gesamt", True), ("n = 120", False)])
def test_totals_with_no_telling_label(label, names):
    rows = people(1, names=names)
    assert counts([*rows, summary(label, rows, sum), ["Source: the ward's own register", "", "", ""]]) == (120, 120)


@pytest.mark.parametrize("seed", range(20))
def test_people_are_kept_however_their_rows_begin(seed):
    rows = people(seed, 6 + seed, names=seed % 2)
    assert counts([*rows, ["", 50, 25.5, 0], ["Max", 64, 27.1, 1]]) == (8 + seed, 8 + seed)


def test_a_person_with_the_least_of_everything_is_kept():
    rows = people(2, names=True)
    assert counts([*rows, summary("Min", rows)]) == (121, 121)


@pytest.mark.parametrize(("footer_rows", "kept"), [(0, 121), (3, 118), (100, 21)])
def test_the_user_has_the_last_word(footer_rows, kept, monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CHARACTERS", 60)
    rows = people(3)
    assert counts([*rows, summary("Summe", rows)], footer_rows=footer_rows) == (kept, kept)
    assert Reading(footer_rows=footer_rows, hidden_rows="drop", decimal=",").for_another_file() == Reading(decimal=",")
