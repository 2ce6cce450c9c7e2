import io
import zipfile

import numpy as np
import pandas as pd
import pytest
from python_calamine import load_workbook

from dashboard_core import InputError, Reading, invite, read_cohort, run_study, score, screen, simple_spec
from dashboard_core.learners import algorithms_for
from dashboard_core.scoring.case_mix import mix_of, problems_of
from dashboard_core.scoring.choosing import choose_model, view_of
from dashboard_core.scoring.risks import file_to_score, score_rows
from dashboard_core.screening.invitations import Ranked, subgroups_of
from dashboard_core.sharing.models import shareable
from dashboard_core.study.file import open_study, study_bytes
from dashboard_core.study.model_file import model_file_bytes, open_models
from dashboard_core.wording.workbook import workbook_bytes
from tests.cohorts import GRADES, PREDICTORS, simulated_frame

HEADER = "age,bmi,smoker,region,noise\n"
TRIAL = {"records": 10_000, "target": 50, "uptake": 0.5, "invite_cost": 1, "test_cost": 10}


def as_file(frame):
    return frame.to_csv(index=False).encode()


def score_whole(models, source, keep=()):
    file = file_to_score(models, source)
    return score_rows(models, file, file.whole(keep))


def coded_frame():
    """`region` is in codes, and -99 stands for a missing `bmi`."""
    frame = simulated_frame(500).assign(split=["train"] * 350 + ["test"] * 150)
    return frame.assign(region=frame["region"].map({"East": 1, "North": 2, "South": 10}), bmi=frame["bmi"].fillna(-99))


@pytest.fixture(scope="module")
def every_algorithm(pool):
    reading = Reading(columns={"region": {"kind": "category"}, "bmi": {"missing": ["-99"]}})
    spec = simple_spec("event", predictors=PREDICTORS, algorithms=algorithms_for(has_follow_up=False), effort="quick")
    spec = spec.changed(validation={"split_column": "split", "tuning_folds": 2}, reading=reading)
    study = run_study(read_cohort(as_file(coded_frame()), reading), spec, pool=pool)
    return study, open_study(study_bytes(study)), open_models(model_file_bytes(shareable(study, patient_data=True)))


@pytest.mark.parametrize("algorithm", algorithms_for(has_follow_up=False))
def test_a_freshly_read_file_scores_as_it_was_held_out(every_algorithm, algorithm):
    study, *saved = every_algorithm
    held, frame = study.fit(study.task(), algorithm).held_out[0], coded_frame()
    for models in saved:
        risks = score(models, as_file(frame), algorithm)["risk"]
        assert risks[held.rows].to_numpy() == pytest.approx(held.probabilities[:, 1], abs=1e-6)
    for place in (0, int(np.argmax(frame["bmi"][held.rows] == -99))):
        alone = score(saved[-1], as_file(frame.iloc[[held.rows[place]]]), algorithm)
        assert alone["risk"].item() == pytest.approx(held.probabilities[place, 1], abs=1e-6)


def test_grades_get_a_risk_each(graded_study):
    held = graded_study.fit(graded_study.task(), "boosting").held_out[0]
    risks = score(graded_study, simulated_frame(), "boosting")
    assert list(risks) == ["row", *(f"risk_{grade}" for grade in GRADES), "note"]
    assert risks.iloc[held.rows, 1:4].to_numpy() == pytest.approx(held.probabilities)


def test_order_spelling_and_extra_columns_change_nothing(binary_study):
    frame = simulated_frame(50)
    awkward = frame.iloc[:, ::-1].assign(smoker=" " + frame["smoker"].str.upper()).rename(columns={"age": "Years"})
    scored = score(binary_study, as_file(awkward), "logistic", columns={"age": "Years"})
    pd.testing.assert_frame_equal(scored, score(binary_study, as_file(frame), "logistic"))


def test_missing_columns_are_named(binary_study):
    with pytest.raises(InputError, match='"age", "region"'):
        score(binary_study, simulated_frame(5).drop(columns=["age", "region"]), "logistic")
    with pytest.raises(InputError, match="more than one predictor"):
        score(binary_study, simulated_frame(5), "logistic", columns={"age": "bmi", "bmi": "bmi"})


def test_bad_rows_get_notes_and_keep_their_places(binary_study):
    lines = {
        "60,27,No,East,0": "",
        "60,27,No,Mars,0": '"region" has a level that the model has not seen',
        "60,heavy,No,East,0": '"bmi" could not be read',
        "600,27,No,East,0": '"age" is far outside',
        "1e300,27,No,East,0": '"age" is far outside',
        ",27,No,East,0": '"age" is missing',
        "60,27,No,East,0,1,2": "it was not scored",
        "NA,NA,NA,NA,NA": "No predictor is known",
        "60,,No,,0": "",
        "60,,No,East,0": "",
    }
    scored = score(binary_study, (HEADER + "\n".join(lines) + "\n").encode(), "logistic")
    assert scored["row"].tolist() == list(range(1, 11))
    for note, expected in zip(scored["note"], lines.values(), strict=True):
        assert expected in note if expected else not note
    assert scored["risk"].drop([4, 6]).between(0, 1).all()
    assert np.isnan(scored["risk"][6])
    assert (scored["risk"][2], scored["risk"][8]) == (scored["risk"][9], pytest.approx(scored["risk"][1], abs=0.05))


def test_batches_join_up(binary_study, monkeypatch):
    frame = simulated_frame(250).assign(age=lambda people: people["age"].mask(people.index == 240, 900))
    whole = score(binary_study, frame, "lasso", keep=["person"])
    monkeypatch.setattr("dashboard_core.data.reading.table.BLOCK_ROWS", 100)
    scored = score_whole([choose_model(binary_study, "lasso")], frame, ["person"])
    pd.testing.assert_frame_equal(scored.risks().astype({"note": "str"}), whole)
    assert problems_of(scored).set_index("predictor").loc["age", "records"] == 1


def test_the_list_is_ranked_and_identifiers_are_intact(binary_study):
    frame = simulated_frame(80).assign(risk=[f"{10**17 + number}" for number in range(80)])
    risks = score(binary_study, as_file(frame), "logistic")["risk"]
    listed = invite(binary_study, as_file(frame), "logistic", risks.median(), keep=["person", "risk", "SMOKER"])
    expected = frame.loc[risks.nlargest(40).index]
    assert listed["rank"].tolist() == list(range(1, 41))
    assert listed["person"].tolist() == expected["person"].tolist()
    assert listed["risk (in the file)"].tolist() == expected["risk"].tolist()
    assert listed["SMOKER"].tolist() == expected["smoker"].tolist()


@pytest.mark.parametrize("rule", [{"model": "random_forest"}, {"model": "consensus", "at_least": 2}])
def test_the_list_and_the_planner_flag_the_same_people(binary_study, rule):
    people = binary_study.cohort.frame.iloc[binary_study.task().splits[0].test]
    on_a_risk = invite(binary_study, people, threshold=0, keep=(), **rule).iloc[39, 2]
    listed = invite(binary_study, people, threshold=on_a_risk, keep=(), **rule)
    assert listed.iloc[-1, 2] == on_a_risk
    assert len(listed) == screen(binary_study, threshold=on_a_risk, **rule, **TRIAL)["held_out_flagged"].item()


@pytest.mark.parametrize("column", ["region", "bmi", "person"])
def test_the_make_up_counts_everyone_once(binary_study, column):
    named, frame = choose_model(binary_study, "logistic"), simulated_frame(200)
    ranked = Ranked.of(score_whole([named], frame), view_of(named, None))
    groups = ranked.make_up(0.4, subgroups_of(frame[column])).set_index("group")
    invited = ranked.scores >= 0.4
    assert groups[["records", "invited"]].sum().tolist() == [200, invited.sum()]
    assert groups["invited"].get("Missing", 0) == (invited & frame[column].isna()).sum()


def test_the_case_mix_finds_what_moved(binary_study):
    frame = simulated_frame(2000, seed=3)
    frame = frame.assign(age=frame["age"] + 10, region=frame["region"].replace("East", "Mars"))
    scored = score_whole([choose_model(binary_study, "logistic")], frame)
    mix = mix_of(scored).set_index("predictor")
    assert mix.loc["age", "smd"] == pytest.approx(1, abs=0.15)
    assert mix.loc["region", "new"] == "0% East"
    assert mix.loc[["bmi", "smoker", "noise"], "smd"].max() < 0.2
    assert problems_of(scored).set_index("predictor").loc["region", "detail"] == '"Mars"'


def test_a_workbook_keeps_text_as_text():
    texts = ["007", "=SUM(A1)", "{=SUM(A1)}", "123456789012345678", "<r><f>1</f></r>"]
    content = workbook_bytes({"People": pd.DataFrame({"=name": texts, "risk": [0.25, np.nan, 0.5, 0.5, 0.5]})})
    rows = load_workbook(io.BytesIO(content)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert [row[0].strip() for row in rows] == ["=name", *texts]
    assert [row[1] for row in rows[1:3]] == [0.25, ""]
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml")
