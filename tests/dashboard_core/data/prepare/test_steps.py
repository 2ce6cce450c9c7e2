"""Each kind of step, on small simulated tables whose right answers can be read off."""

import pickle

import numpy as np
import pandas as pd
import pytest

from dashboard_core import read_cohort, simple_spec
from dashboard_core.data.prepare import CONVERSIONS, in_words, needed, prepared, replay, sources, without_step
from dashboard_core.data.prepare.chapters import CHAPTERS
from dashboard_core.errors import InputError
from dashboard_core.spec import Reading, Step, StudySpec

COHORT = read_cohort(
    b"person,visit,size,smokes,born,seen\n"
    b"a,10,20,Never,2000-03-01,2018-03-01\n"
    b"a,9,20.5,Former,2000-03-01,2018-02-28\n"
    b"b,11,50,Current,2000-02-29,\n"
    b",12,51,,2000-01-01,2000-01-15\n"
    b"b,100,-99,Never,2000-02-29,2001-02-28\n"
    b",13,,Current,2000-01-01,2000-01-01\n",
    Reading(columns={"visit": {"kind": "identifier"}}),
)
LARGE = {"column": "size", "operator": ">", "value": 20}
CURRENT = {"column": "smokes", "value": "Current"}
MADE = [
    ({"column": "size", "missing": ["-99", "7"]}, [20, 20.5, 50, 51, None, None]),
    ({"column": "smokes", "missing": ["Former"]}, ["Never", None, "Current", None, "Never", "Current"]),
    ({"column": "size", "kind": "category"}, ["20", "20.5", "50", "51", "-99", None]),
    (
        {"column": "smokes", "levels": {"Former": "Ever", "Current": "Ever"}},
        ["Never", "Ever", "Ever", None, "Never", "Ever"],
    ),
    ({"column": "smokes", "levels": {"Current": "Y"}, "otherwise": "N"}, ["N", "N", "Y", None, "N", "Y"]),
    ({"column": "size", "cuts": [20, 50], "labels": list("SML")}, ["M", "M", "L", "L", "S", None]),
    (
        {"column": "size", "cuts": [20, 50], "labels": list("SML"), "cut_belongs": "below"},
        ["S", "M", "M", "L", "S", None],
    ),
    ({"column": "size", "factor": 0.1, "offset": 1}, [3, 3.05, 6, 6.1, -8.9, None]),
    ({"points": [{"when": [LARGE], "then": 2}, {"when": [CURRENT], "then": 1}]}, [0, 2, 3, None, 0, None]),
    (
        {"rules": [{"when": [LARGE], "then": "A"}, {"when": [CURRENT], "then": "B"}], "otherwise": "C"},
        ["C", "A", "A", "A", "C", None],
    ),
    ({"rules": [{"when": [LARGE, CURRENT], "then": 1}], "otherwise": 0}, [0, 0, 1, None, 0, None]),
    ({"start": "born", "end": "seen"}, [6574, 6573, None, 14, 365, 0]),
    ({"start": "born", "end": "seen", "unit": "completed years"}, [18, 17, None, 0, 0, 0]),
    ({"formula": 'if(smokes = "Former", "x", "y")'}, ["y", "x", "y", None, "y", "y"]),
]


def listed(values):
    return [None if pd.isna(each) else each for each in values]


@pytest.mark.parametrize(("fields", "expected"), MADE)
def test_a_step_gives_its_column_on_the_cohort_and_on_each_row_alone(fields, expected):
    steps = [Step(name="new", **fields)]
    assert listed(prepared(COHORT, steps).frame["new"]) == expected
    for row, value in enumerate(expected):
        alone = COHORT.frame.iloc[[row]].assign(smokes=lambda frame: frame["smokes"].cat.remove_unused_categories())
        assert listed(replay(steps, alone)["new"][[row]]) == [value]
    spec = simple_spec("smokes").changed(prepare=steps)
    assert StudySpec.from_toml(spec.to_toml()) == spec
    assert "new" in in_words(steps[0])


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        ([{"keep": "first", "person": "person"}], [1, 3, 4, 6]),
        ([{"keep": "last", "person": "person"}], [2, 4, 5, 6]),
        ([{"keep": "first", "person": "person", "order_by": "visit"}], [2, 3, 4, 6]),
        ([{"keep": "first", "person": "person", "order_by": "seen"}], [2, 4, 5, 6]),
        ([{"keep": "last", "person": "person", "order_by": "seen"}], [1, 4, 5, 6]),
        ([{"drop_rows": [1, 6]}, {"keep": "first", "person": "person"}], [2, 3, 4]),
        ([{"drop": [LARGE]}], [1, 5, 6]),
        ([{"drop": [LARGE, CURRENT]}, {"drop": [LARGE]}], [1, 5, 6]),
    ],
)
def test_rows_are_dropped_once_and_stay_in_place(steps, rows):
    cohort = prepared(COHORT, [Step(**each) for each in steps])
    assert list(np.flatnonzero(cohort.kept) + 1) == rows
    assert sum(flags.sum() for _, flags in cohort.dropped) == 6 - len(rows)
    assert (len(cohort), len(cohort.without_dropped)) == (6, len(rows))
    assert cohort.fingerprint != COHORT.fingerprint


def grouped(codes, ranges, **more):
    cohort = read_cohort(pd.DataFrame({"code": codes}), Reading(columns={"code": {"kind": "category"}}))
    step = Step(name="code", ranges=[{"level": level, "codes": each} for level, each in ranges.items()], **more)
    return listed(prepared(cohort, [step]).frame["code"])


def test_codes_are_grouped_by_range():
    ranges = {
        "Diabetes": "250",
        "Endocrine": "240-279",
        "Heart": "390-459, 785",
        "Gut": "001-009",
        "V": "V",
        "E": "E800-E999",
    }
    expected = {"250.83": "Diabetes", "251": "Endocrine", "389.9": None, "390": "Heart", "459.9": "Heart", "460": None}
    expected |= {"785.4": "Heart", "8": "Gut", "008.4": "Gut", "41": None, "v57": "V", "E999.1": "E", "E001": None}
    assert grouped(list(expected), ranges) == list(expected.values())
    icd10 = grouped(["D49.9", "D50", "I509", "C7A", "O9A.1"], CHAPTERS["ICD-10 chapters"])
    assert icd10 == ["Neoplasms", "Blood", "Circulatory", "Neoplasms", "Pregnancy and childbirth"]


def test_codes_without_their_point_are_asked_about():
    codes, icd9 = ["4280", "25000", "0389", "V5861"], CHAPTERS["ICD-9 chapters"]
    with pytest.raises(InputError, match="lack their point"):
        grouped(codes, icd9, otherwise="Other")
    expected = ["Circulatory", "Endocrine and metabolic", "Infections", "Health status and services"]
    assert grouped(codes, icd9, undotted=True) == expected


@pytest.mark.parametrize(
    ("label", "old", "new"),
    [
        ("Glucose: mg/dL to mmol/L", 126, 7.0),
        ("HbA1c: % to mmol/mol", 6.5, 47.5),
        ("HbA1c: mmol/mol to %", 53, 7.0),
        ("Creatinine: µmol/L to mg/dL", 88.4, 1),
        ("Cholesterol (total, HDL, LDL): mg/dL to mmol/L", 200, 5.17),
        ("Triglycerides: mg/dL to mmol/L", 150, 1.695),
        ("Bilirubin: mg/dL to µmol/L", 1, 17.1),
        ("Vitamin D (25-hydroxy): ng/mL to nmol/L", 20, 50),
        ("Temperature: °F to °C", 98.6, 37),
    ],
)
def test_conversions_give_the_familiar_equivalents(label, old, new):
    step = next(each for each in CONVERSIONS if each.label == label).step("x")
    assert replay([step], pd.DataFrame({"x": [float(old)]}))["x"][0] == pytest.approx(new, rel=2e-3)


def test_steps_start_from_the_cohort_as_read_and_are_traced_back_to_it():
    double, copy = Step(name="size", formula="size * 2"), Step(name="copy", formula="size + year(seen)")
    steps = [double, Step(drop_rows=[1]), copy, Step(name="size", formula="year(born)")]
    cohort = prepared(COHORT, steps)
    assert prepared(COHORT, steps) is prepared(cohort, steps) is cohort
    assert prepared(cohort, []) is cohort.as_read is COHORT
    assert (prepared(cohort, [double]).frame["size"][0], COHORT.frame["size"][0]) == (40, 20)
    assert pickle.loads(pickle.dumps(cohort)).fingerprint == cohort.fingerprint
    assert (sources(steps, ["copy"]), sources(steps, ["size", "smokes"])) == (("size", "seen"), ("born", "smokes"))
    assert needed(steps, ["copy"]) == (double, copy)
    assert len(without_step(steps, 2)) == 3
    with pytest.raises(InputError, match="Remove step 3 first"):
        without_step(steps, 0)


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"name": "x"}, "exactly one of"),
        ({"formula": "1"}, 'also needs "name"'),
        ({"name": "x", "formula": "1", "labels": ["a"]}, 'takes no "labels"'),
        ({"name": "size", "cuts": [2, 1]}, "higher than the one before"),
        ({"name": "size", "cuts": [1], "labels": ["a"]}, "2 bands"),
        ({"name": "smokes", "cuts": [1]}, "does not hold numbers"),
        ({"name": "smokes", "levels": {"Ex": "Former"}}, 'level "Ex"'),
        ({"name": "x", "start": "born", "end": "size"}, "does not hold dates"),
        ({"name": "size", "ranges": [{"level": "a", "codes": "459-390"}]}, "runs backwards"),
        ({"name": "size", "ranges": [{"level": "a", "codes": "390-V10"}]}, "not a code or a range"),
        ({"drop_rows": [7]}, "no row 7"),
        ({"drop": [{"column": "born", "operator": "not missing"}]}, "every row"),
        ({"drop": [{"column": "born", "operator": "<", "value": ""}]}, "holds dates"),
        ({"drop": [{"column": "born", "operator": "<", "value": "01/02/2000"}]}, "year, month and day"),
    ],
)
def test_a_bad_step_is_refused(fields, words):
    with pytest.raises(InputError, match=words):
        prepared(COHORT, [Step.checked(**fields)])
