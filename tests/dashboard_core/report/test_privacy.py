import base64
import json
import re

import numpy as np
import pytest

from dashboard_core import InputError, StudySpec, evaluate, leave_sites_out, read_cohort, rebuild, run_study
from dashboard_core.catalogue import TABLES
from dashboard_core.report.choices import Choices
from dashboard_core.report.source import ReportSource
from tests.cohorts import cohort_from, simulated_frame
from tests.dashboard_core.report.reports import Written, written


def numbers_in(entry):
    """Every number in a chart, including those in Plotly's packed arrays."""
    if isinstance(entry, dict) and "bdata" in entry:
        return np.frombuffer(base64.b64decode(entry["bdata"]), entry["dtype"]).tolist()
    if isinstance(entry, dict | list):
        return [
            number for each in (entry.values() if isinstance(entry, dict) else entry) for number in numbers_in(each)
        ]
    return [entry] if isinstance(entry, float) else []


def found_among(numbers, private):
    return np.isin(np.unique(np.round(private, 9)), np.round(numbers, 9)).sum()


@pytest.fixture(scope="module")
def named_study(pool):
    """People are named by an identifier, by a category that is a predictor, in a filter and in a correction."""
    frame = simulated_frame(200)
    frame["person"] = [f"SECRET{number:04}" for number in range(len(frame))]
    frame["bed"] = [f"SECRETBED{number // 2}" for number in range(len(frame))]
    frame.loc[5, "site"] = "SECRETSITE"
    reading = {"columns": {"bed": {"kind": "category"}, "person": {"missing": ["SECRET0009"]}}}
    spec = StudySpec.checked(
        outcomes=[{"name": "Event", "column": "event"}],
        predictor_sets=[{"columns": ["age", "noise", "bed"]}],
        cohorts=[{"name": "Stayed", "filters": [{"column": "person", "operator": "not in", "value": ["SECRET0001"]}]}],
        candidates=[{"algorithm": "logistic"}],
        validation={"method": "holdout", "id_column": "person"},
        reading=reading,
    )
    study = run_study(read_cohort(frame.to_csv(index=False).encode(), spec.reading), spec, pool=pool)
    return rebuild(leave_sites_out(study, "site", pool=pool), rebuilds=20, pool=pool)


@pytest.mark.parametrize("name", ["binary_study", "graded_study", "named_study"])
def test_no_ones_risk_or_measurement_is_in_a_chart_or_a_sheet(name, request):
    study = request.getfixturevalue(name)
    report = written(study)
    fit, drawn = study.fits[0], numbers_in(report.charts)
    stored = [cell.value for cell in report.cells if isinstance(cell.value, float)]
    risks = fit.held_out[0].probabilities[:, -1]
    if fit.instability:
        risks = np.append(risks, fit.instability.original[:, -1])
    assert len(drawn) > 100
    assert found_among(drawn, risks) <= 2, "at most the ends of a calibration curve"
    assert found_among(stored, risks) <= 10, "at most the five percentiles of two groups"
    assert not {name for name, table in TABLES.items() if table.holds_rows} & set(report.book.sheetnames)


def test_no_format_names_a_person(named_study):
    report = written(named_study)
    assert {"sites", "instability", "optimism", "subgroups"} <= set(report.book.sheetnames)
    for text in (*report.texts.values(), json.dumps(report.charts)):
        assert not re.findall(r".{0,40}SECRET.{0,40}", text)
        assert "(withheld)" in text


@pytest.mark.parametrize("column", ["person", "bed"])
def test_subgroups_of_single_people_are_refused(named_study, column):
    with pytest.raises(InputError, match="could identify people"):
        ReportSource(named_study, Choices(subgroups=[column]))


def test_one_persons_values_do_not_pass_as_a_mean():
    frame = simulated_frame(60).assign(risk=np.linspace(0.001, 0.3, 60))
    frame["marker"] = frame["marker"].clip(lower=20)
    frame.loc[59, ["marker", "risk"]] = 3.21987, 0.98765
    report = Written(evaluate(cohort_from(frame), "marker", ["risk"], below=10))
    assert set(report.sheet("table_one")["group"]) == {"Overall"}
    assert found_among([cell.value for cell in report.cells if isinstance(cell.value, float)], [3.21987]) == 0
