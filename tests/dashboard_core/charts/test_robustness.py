import numpy as np
import pytest

from dashboard_core import chart, evaluate, leave_sites_out, rebuild, table
from tests.cohorts import cohort_from, simulated_frame


@pytest.fixture(scope="module")
def study():
    frame = simulated_frame()
    frame["risk"] = 1 / (1 + np.exp(-(frame["age"] - 65) / 10))
    frame["ward"] = np.where((frame["event"] == 0) & (frame.index < 30), "Well", frame["site"])
    frame["ward"] = frame["ward"].replace({"A": "<b>A</b>", "B": "all"})
    frame["clinic"] = [f"Clinic {number % 45}" for number in frame.index]
    return evaluate(cohort_from(frame), "event", ["risk"])


def test_a_group_with_no_events_keeps_its_line(study):
    layout = chart(study, "subgroups", by="ward").layout
    lines = dict(zip((label.split(" (")[0] for label in layout.yaxis.ticktext), layout.yaxis2.ticktext, strict=True))
    assert lines["Well"] == "not estimable" and "&lt;b&gt;A&lt;/b&gt;" in lines


def test_a_group_is_never_taken_for_a_strategy(study):
    names = [trace.name for trace in chart(study, "subgroup_calibration", by="ward").data if trace.name]
    assert len(names) == 4 and any(name.startswith("all (n = ") for name in names)


def test_many_sites_are_cut_to_the_largest_and_the_prediction_interval_follows_those_pooled(study, pool):
    checked = leave_sites_out(study, "clinic", pool=pool)
    figure, rows = chart(checked, "sites"), table(checked, "sites", metrics=["auc"])
    symbols, dots = list(figure.data[0].marker.symbol), figure.data[0]
    assert len(symbols) == 40 + 2
    assert f"{rows['pooled'].sum()} sites pooled" in figure.layout.yaxis.ticktext[0]
    assert (at := symbols.index("diamond-open")) == symbols.count("circle") + 1
    assert dots.x[at] + dots.error_x.array[at] == pytest.approx(rows["upper"].iloc[-1])


def test_decisions_change_most_at_the_threshold(binary_study, pool):
    checked = rebuild(binary_study, rebuilds=20, pool=pool)
    dots = chart(checked, "decision_instability", thresholds=0.4).data[0]
    assert dots.x[np.argmax(dots.y)] == pytest.approx(0.4, abs=0.08)
    spreads = chart(checked, "risk_instability").data[0]
    assert (spreads.y[::3] < spreads.y[1::3]).all()
