"""Every export against `score`, in the program that it is made for."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from dashboard_core import (
    InputError,
    Labels,
    StudySpec,
    all_samples,
    describe,
    eight_bit_loss,
    export,
    finalise,
    nomogram,
    read_cohort,
    run_study,
    score_person,
    shareable,
    simple_spec,
)
from dashboard_core.learners.base import Training
from dashboard_core.learners.networks import dense, sequence
from dashboard_core.sharing.exports import export_bytes
from dashboard_core.sharing.exports.eight_bit import rounded
from dashboard_core.sharing.exports.nomogram import _marks_along
from dashboard_core.spec import Reading
from tests import exporting
from tests.cohorts import FOLLOW_UP, cohort_from, followed_frame
from tests.exporting import Case, with_gaps_and_new_levels

COLUMN = 'x"); DROP TABLE records; -- <img src=//a.invalid onerror=alert(1)>'
LEVELS = ["=1+1", "</script><script>alert(1)</script>", "O'Brien\\'; --", "*", "{row} Zürich\\"]
STEPS = [
    {"name": "height", "missing": ["999"]},
    {"name": "metres", "column": "height", "factor": 0.01, "units": ["cm", "m"]},
    {"name": "ratio", "formula": "round(weight / metres ^ 2, 1)"},
    {"name": "size", "column": "ratio", "cuts": [22, 25, 30]},
    {"name": "area", "column": "region", "levels": {"East": "East"}, "otherwise": "Elsewhere"},
    {"name": "stage", "kind": "category"},
    {"name": "odd", "formula": 'if(smoker = "Yes" or noise > 1, ln(noise), sqrt(abs(noise)) - 1 / floor(noise))'},
    {"name": "kind", "formula": 'if(is_missing(bmi) or not age >= 55, "Young", if(stage in (1, 2), "Early", site))'},
    {"name": "tally", "points": [{"when": [{"column": "bmi", "operator": ">", "value": 27}], "then": 2}]},
    {
        "name": "group",
        "rules": [
            {
                "when": [{"column": "smoker", "value": "Yes"}, {"column": "age", "operator": "<=", "value": 60}],
                "then": "a",
            },
            {"when": [{"column": "region", "operator": "not in", "value": ["East"]}], "then": "b"},
        ],
        "otherwise": "c",
    },
]
PREDICTORS = ["age", "smoker", "bmi", COLUMN, "gene", "size", "area", "stage", "odd", "kind", "tally", "group"]
SHAPED = {"knots": {"age": 5, "bmi": 0}, "interactions": [["age", "smoker"], ["bmi", "odd"]]}
REWEIGHED = {"yeo_johnson": True, "bands": {"age": [50, 60]}, "balance": "oversample", "encode": "target"}


def simulated():
    frame, random = followed_frame(500), np.random.default_rng(3)
    return frame.assign(
        **{COLUMN: random.choice(LEVELS, 500)},
        gene=random.choice(["AA", "Aa", "aa"], 500),
        stage=random.integers(1, 5, 500),
        weight=random.choice([50, 64, 64, 70.5, 90], 500),
        height=random.choice([160, 160, 171, 185, 999], 500),
        bmi=frame["bmi"].mask(frame.index % 40 == 0, -9),
    )


def trained(pool, outcome, candidates, predictors=PREDICTORS, steps=STEPS):
    spec = StudySpec(
        reading=Reading(columns={"bmi": {"missing": ["-9"]}}),
        prepare=steps,
        outcomes=[{"name": "Outcome", **outcome}],
        predictor_sets=[{"name": "All", "columns": predictors}],
        candidates=[{"tuner": {"method": "grid", "effort": "quick"}, **each} for each in candidates],
        validation={"method": "holdout", "tuning_folds": 2},
    )
    return run_study(read_cohort(simulated().to_csv(index=False).encode(), reading=spec.reading), spec, pool=pool)


@pytest.fixture(scope="module")
def people():
    return with_gaps_and_new_levels(simulated().drop(columns=["person", "grade", "status"]))


@pytest.fixture(scope="module")
def prepared(pool):
    candidates = [
        {"name": "shaped", "algorithm": "logistic", "recipe": SHAPED},
        {"name": "reweighed", "algorithm": "lasso", "recipe": REWEIGHED},
        {"name": "chained", "algorithm": "logistic", "recipe": {"impute": "iterative"}},
        {"name": "bagged", "algorithm": "ridge", "recipe": {"impute": "bagged_trees"}},
        {"algorithm": "knn"},
        {"algorithm": "points_score", "recipe": {"paper_bands": True}},
    ]
    return trained(pool, {"column": "event"}, candidates)


@pytest.fixture(scope="module")
def timed(pool):
    trees = [{"algorithm": name} for name in ("cox", "random_forest", "boosting")]
    return trained(pool, {"column": "status", **FOLLOW_UP}, trees, ["age", "bmi", "smoker"], [])


def of_sample(sample, pool):
    """The first model of its quick study, which is a regression."""
    spec, cohort = next(iter(sample.studies.values())), sample.cohort()
    candidate = spec.candidates[0].changed(tuner={"method": "grid", "effort": "quick"})
    spec = spec.changed(candidates=[candidate], validation=spec.validation.changed(method="holdout", tuning_folds=2))
    study = run_study(cohort, spec, pool=pool)
    return Case(study, candidate.name, with_gaps_and_new_levels(cohort.frame[list(study.task().predictors)], 15))


def test_every_program_gives_the_risks_of_score(prepared, timed, people, pool, tmp_path):
    cases = [Case(prepared, "shaped", people), Case(prepared, "reweighed", people)]
    cases += [
        Case(prepared, "points_score", people),
        Case(finalise(timed, "cox", samples=20, pool=pool), "final", people),
    ]
    cases += [of_sample(each, pool) for each in all_samples()]
    errors = exporting.largest_errors([each for each in cases if each.description.has_one_equation], tmp_path)
    (graded,) = (each for each in cases if not each.description.has_one_equation)
    assert exporting.in_onnx_runtime(graded) == pytest.approx(graded.risks, abs=1e-6)
    assert (errors.drop(columns="onnx") < 1e-9).all(axis=None), errors.to_string()
    assert (errors["onnx"] < 1e-6).all(), errors


@pytest.mark.parametrize("model", ["logistic", "random_forest", "boosting"])
def test_onnx_gives_the_risks_of_trees_and_classes(binary_study, graded_study, timed, people, model):
    for study in (binary_study, graded_study, *[timed] * (model != "logistic")):
        case = Case(study, model, people)
        assert exporting.in_onnx_runtime(case) == pytest.approx(case.risks, abs=5e-6)


@pytest.mark.parametrize("model", ["chained", "bagged"])
def test_onnx_fills_gaps_from_the_other_predictors(prepared, people, model):
    case = Case(prepared, model, people)
    assert exporting.in_onnx_runtime(case) == pytest.approx(case.risks, abs=5e-6)


def with_network(study, algorithm, change=lambda model: model, **settings):
    """The study's logistic model gives way to a network with random weights, which tries every path of its graph."""
    task, random = study.task(), np.random.default_rng(0)
    fit = study.fit(task, "logistic")
    frame, sources = study.cohort.frame, np.array([term.source for term in fit.model.terms])
    training = Training(fit.model.matrix(frame), task.target.everyone, sources, task.predictors, 0)
    start = (
        dense.start(3, training, settings, random)
        if "width" in settings
        else sequence.start(training, settings, random)
    )
    moved = {name: each + random.uniform(-0.3, 0.3, each.shape) for name, each in start.items() if "_fixed" not in name}
    model = change(replace(fit.model, algorithm=algorithm, parameters=start | moved))
    held_out = replace(fit.held_out[0], probabilities=model.predict(frame.take(fit.held_out[0].rows)))
    return replace(
        study, fits=(replace(fit, held_out=(held_out,), developments=(replace(fit.developments[0], model=model),)),)
    )


NETWORKS = {"neural_net": {"width": 8}, "cnn": {"filters": 4}, "bilstm": {"units": 3}}
NETWORKS["cnn_bilstm"] = NETWORKS["cnn"] | NETWORKS["bilstm"]


@pytest.mark.parametrize("algorithm", NETWORKS)
def test_onnx_gives_a_networks_risks_in_full_and_in_eight_bits(graded_study, people, algorithm):
    full = Case(with_network(graded_study, algorithm, **NETWORKS[algorithm]), "logistic", people)
    small = Case(with_network(graded_study, algorithm, rounded, **NETWORKS[algorithm]), "logistic", people)
    assert exporting.in_onnx_runtime(full) == pytest.approx(full.risks, abs=1e-5)
    assert exporting.in_onnx_runtime(full, eight_bit=True) == pytest.approx(small.risks, abs=1e-5)
    assert 1e-5 < np.abs(small.risks - full.risks).max() < 0.05


def test_the_loss_in_eight_bits_is_that_of_the_graph_on_held_out_people(binary_study):
    study = with_network(binary_study, "neural_net", width=64)
    held = study.fits[0].held_out[0]
    case = Case(study, "logistic", study.cohort.frame.take(held.rows))
    risks, loss = exporting.in_onnx_runtime(case, True), eight_bit_loss(study, "logistic").set_index("metric")
    assert loss.loc["brier", "eight_bit"] == pytest.approx(np.mean((risks - held.labels) ** 2), abs=1e-6)
    largest = np.abs(risks - held.probabilities[:, 1]).max()
    assert loss.loc["largest_change_in_a_risk", "difference"] == pytest.approx(largest, abs=1e-5)
    assert len(case.file(".onnx", True)) < len(case.file(".onnx")) / 2


def test_sql_reads_a_table_of_text_and_counts_what_it_filled_in(binary_study):
    typed = {
        "age": ["72", "", "140"],
        "bmi": ["31.5", "NA", "-"],
        "smoker": [" yes", "", "Ex"],
        "noise": ["0", "1e-1", "0"],
    }
    meant = {"age": [72, None, 140], "bmi": [31.5, None, None], "smoker": ["Yes", None, None], "noise": [0, 0.1, 0]}
    typed, meant = (Case(binary_study, "logistic", pd.DataFrame(each).assign(region="East")) for each in (typed, meant))
    found = exporting.in_sqlite(typed)
    assert found["risk"].to_numpy() == pytest.approx(meant.risks)
    assert (found["filled_in"].tolist(), found["outside_range"].tolist()) == ([0, 3, 2], [0, 0, 1])
    with pytest.raises(pd.errors.DatabaseError, match="no such column: records"):
        exporting.in_sqlite(replace(typed, people=typed.people.drop(columns="age")))


@pytest.mark.parametrize(
    ("model", "ending", "reason"),
    [("knn", ".onnx", "holds rows of patients"), ("chained", ".sql", "fills each gap from the other predictors")],
)
def test_what_cannot_be_exported_is_refused_by_name(prepared, tmp_path, model, ending, reason):
    with pytest.raises(InputError, match=f'"{model}" {reason}'):
        export(prepared, model, tmp_path / f"model{ending}")
    assert not list(tmp_path.iterdir())


def test_only_one_equation_makes_a_calculator(graded_study, tmp_path):
    for model, reason in {"boosting": "is not a regression", "logistic": "predicts 3 classes"}.items():
        with pytest.raises(InputError, match=f'"{model}" {reason}'):
            export(graded_study, model, tmp_path / "calculator.html")


def test_rare_levels_and_record_numbers_stay_out_and_dates_are_asked_for_as_days(pool):
    frame = followed_frame(300).assign(clinic=[f"Clinic {row % 25}" for row in range(299)] + ["Dr Solitary"])
    frame = frame.assign(seen="2024-03-01", born=pd.Timestamp("2024-01-01") - pd.to_timedelta(frame["age"] * 365, "D"))
    steps = [{"drop": [{"column": "person", "value": "00123"}]}, {"name": "lived", "start": "born", "end": "seen"}]
    spec = simple_spec(
        "event", predictors=["lived", "clinic"], algorithms=["ridge"], validation="holdout", effort="quick"
    )
    description = describe(run_study(cohort_from(frame), spec.changed(prepare=steps), pool=pool), "ridge")
    assert [each.name for each in description.questions] == ["lived", "clinic"]
    for ending in (".html", ".xlsx", ".sql", ".onnx"):
        content = export_bytes(description, ending)
        if ending == ".xlsx":
            content = zipfile.ZipFile(io.BytesIO(content)).read("xl/sharedStrings.xml")
        assert b"clinic 7" in content.lower() and b"Work this out first" in content
        assert b"solitary" not in content.lower() and b"= 00123" not in content


def test_the_users_words_are_text_in_the_workbook(prepared, monkeypatch):
    import openpyxl

    monkeypatch.setattr("dashboard_core.sharing.exports.workbook.MOST_ROWS", 2)
    labels = Labels(title='=HYPERLINK("x")', labels={"age": "=A1"}, units={"age": "years"})
    book = openpyxl.load_workbook(io.BytesIO(export_bytes(describe(shareable(prepared), "shaped", labels), ".xlsx")))
    cells = [cell for name in ("One person", "Working", "Tables") for row in book[name] for cell in row]
    assert {labels.title, "=A1 (years)", "height (cm)", *LEVELS} <= {
        each.value for each in cells if each.data_type == "s"
    }
    assert not any(
        word in cell.value for cell in cells if cell.data_type == "f" for word in ("HYPERLINK", "DROP", "1+1)")
    )


def test_the_event_is_named_once_with_its_horizon(cox_study):
    assert describe(cox_study, "cox").event == "status = relapse by 5 years"


def test_an_event_coded_as_1_has_its_horizon_once(pool):
    frame = pd.DataFrame({"age": np.arange(120) % 37, "died": np.arange(120) % 2, "days": 1 + np.arange(120) * 7 % 90})
    spec = simple_spec("died", event="1", time="days", horizon=60, predictors=["age"], algorithms=["cox"])
    assert describe(run_study(cohort_from(frame), spec, pool=pool), "cox").event == "died = 1 by 60 days"


def test_a_scale_has_marks_where_its_curve_is_steep():
    nodes = np.linspace(0, 34, 400)
    assert set(_marks_along(nodes, nodes[:, None])) == set(range(0, 34, 5))
    assert set(_marks_along(nodes, np.log1p(nodes)[:, None])) == {1, 2, 3, 4, *range(0, 34, 5)}


def read_off(marks, person, cause=""):
    """Total points, as a ruler would give them."""
    points = 0
    for (kind, scale), rows in marks[marks["cause"] == cause].groupby(["kind", "scale"]):
        name, _, condition = scale.partition(", if ")
        if kind == "level":
            points += rows.set_index("value").loc[person[name], "points"]
        elif kind == "number" and condition in ("", f"smoker is {person['smoker']}"):
            rows = rows.astype({"value": float}).sort_values("value")
            points += np.interp(person[name], rows["value"], rows["points"])
    return points


def risk_at(marks, scale, points):
    rows = marks[marks["scale"] == scale]
    return np.interp(points, rows["points"], rows["value"].str.rstrip("%").astype(float) / 100)


def test_a_nomogram_read_with_a_ruler_gives_the_risk(pool, timed):
    recipe = {"knots": {"age": 4}, "interactions": [["age", "smoker"]]}
    study = trained(
        pool, {"column": "event"}, [{"algorithm": "logistic", "recipe": recipe}], ["age", "bmi", "smoker", "region"], []
    )
    marks, competing = nomogram(describe(study, "logistic")), nomogram(describe(timed, "cox"))
    lines = competing.loc[competing["kind"] == "risk", "scale"].unique()
    for person in ({"age": 70, "bmi": 24, "smoker": "No"}, {"age": 55, "bmi": 30, "smoker": "Yes"}):
        risk = risk_at(marks, "Risk of Outcome", read_off(marks, person | {"region": "East"}))
        assert risk == pytest.approx(score_person(study, "logistic", person | {"region": "East"})["risk"][0], abs=0.01)
        risks = [risk_at(competing, line, read_off(competing, person, "Event")) for line in lines]
        risk = np.interp(
            read_off(competing, person, "Competing event"), [float(line.split()[1]) for line in lines], risks
        )
        assert risk == pytest.approx(score_person(timed, "cox", person)["risk"][0], abs=0.015)
