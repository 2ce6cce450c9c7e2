"""A second file that is written differently gives the same list, once its questions are answered."""

import numpy as np
import pandas as pd
import pytest

from dashboard_core import InputError, Matching, UnmatchedError, invite, run_study, score, simple_spec, validate
from dashboard_core.data.prepare import replay
from dashboard_core.scoring.matching.bands import cuts_named_by, into_levels
from dashboard_core.scoring.matching.likeness import likely_levels
from dashboard_core.spec import Step
from tests.cohorts import cohort_from, simulated_frame

PREDICTORS = ["age", "bmi", "smoker", "region", "sex", "crp"]


def people(rows=400, seed=7):
    """`sex` is 1 or 2, and `crp` is so skewed that a tenth of it is still within its range."""
    frame, random = simulated_frame(rows, seed), np.random.default_rng(seed + 100)
    sex = np.where(random.random(rows) < 0.3 + 0.4 * frame["event"], 2, 1)
    return frame.assign(sex=sex, crp=np.exp(random.normal(1, 1, rows)).round(1) + 0.1)


@pytest.fixture(scope="module")
def study(pool):
    spec = simple_spec("event", predictors=PREDICTORS, algorithms=["logistic"], validation="holdout")
    return run_study(cohort_from(people(900, 0)), spec, pool=pool)


def listed(study, frame, matching=None, threshold=0.4):
    return invite(study, frame.to_csv(index=False).encode(), "logistic", threshold, matching=matching)


def asked(study, frame, matching=None, threshold=0.4):
    with pytest.raises(UnmatchedError) as refusal:
        listed(study, frame, matching, threshold)
    return refusal.value.questions


def changed(column, how):
    return lambda frame: frame.assign(**{column: how(frame[column])})


ALTERED = {
    "--map region 'South or islands' South": changed("region", lambda it: it.replace("South", "South or islands")),
    "--map smoker N No --map smoker Y Yes": changed("smoker", lambda it: it.str[0]),
    "--map smoker 0 No --map smoker 1 Yes": changed("smoker", lambda it: (it == "Yes").astype(int)),
    "--map sex 0 1 --map sex 1 2": changed("sex", lambda it: it - 1),
    "--map sex F 1 --map sex M 2": changed("sex", lambda it: it.map({1: "F", 2: "M"})),
    "--map bmi 999 missing": changed("bmi", lambda it: it.fillna(999)),
    "--map bmi 0 missing": changed("bmi", lambda it: it.fillna(0)),
    "--map bmi 'not done' missing": changed("bmi", lambda it: it.astype(object).fillna("not done")),
    "--convert crp 10": changed("crp", lambda it: (it / 10).round(2)),
    "--convert age 0.0833333333333333": changed("age", lambda it: it * 12),
    "--match bmi 'BMI (kg/m2)'": lambda frame: frame.rename(columns={"bmi": "BMI (kg/m2)"}),
    "--repeats drop": lambda frame: pd.concat([frame, frame.head(40)]),
}


@pytest.mark.parametrize("option", ALTERED)
def test_the_first_answer_restores_the_list_and_the_validation(study, option):
    frame = ALTERED[option](people())
    (question,) = asked(study, frame)
    answer = question.choices[0]
    assert answer.key == option
    pd.testing.assert_frame_equal(listed(study, frame, answer.change), listed(study, people()), check_exact=True)
    with pytest.raises(UnmatchedError):
        validate(study, frame)
    found, expected = validate(study, frame, matching=answer.change), validate(study, people())
    np.testing.assert_allclose(found.fits[0].held_out[0].probabilities, expected.fits[0].held_out[0].probabilities)


@pytest.mark.parametrize("seed", range(8))
def test_like_people_raise_nothing_however_few_or_sorted(study, seed):
    frame = people([1, 2, 5, 12, 30, 100, 1000, 3000][seed], seed + 20).sort_values(PREDICTORS[seed % 6])
    assert len(listed(study, frame, threshold=0)) == len(score(study, frame, "logistic")) == len(frame)


def test_a_code_is_found_inside_a_long_tail(study):
    frame = people()
    frame.loc[:9, "crp"], frame.loc[10, "crp"] = 99, 130
    assert asked(study, frame)[0].choices[0].key == "--map crp 99 missing"


def test_codes_are_never_guessed(study):
    frame = people().assign(sex=lambda it: it["sex"] - 1)
    (question,) = asked(study, frame)
    assert not any(answer.is_suggested for answer in question.choices)
    (question,) = asked(study, frame, Matching.of_column("sex", levels={"0": "1"}))
    assert 'the file\'s own "1"' in question.message
    (question,) = asked(study, people().assign(smoker=lambda it: 1 + (it["smoker"] == "Yes")))
    assert not any(answer.is_suggested for answer in question.choices)


def test_a_rare_level_stops_a_list_only_if_it_could_change_it(study):
    frame = people().dropna().reset_index(drop=True)
    row = frame.head(1)
    risks = [score(study, row.assign(region=each), "logistic")["risk"].item() for each in ("East", "North", "South")]
    frame.loc[0, "region"] = "Mars"
    assert asked(study, frame, threshold=(min(risks) + max(risks)) / 2)[0].column == "region"
    assert "has not seen" in listed(study, frame, threshold=min(risks) / 2).set_index("row").loc[1, "note"]
    assert any("Mars" in each for each in validate(study, frame).task().warnings)


def test_a_level_that_is_really_new_is_filled_in_as_a_missing_one_is(study):
    frame = people().assign(region=lambda it: it["region"].mask(it.index < 60, "Mars"))
    *_, missing, new = asked(study, frame)[0].choices
    assert (missing.label, new.label) == ("Treat as missing", "It is really new")
    blank = listed(study, frame.replace({"region": {"Mars": None}}))["risk"].tolist()
    assert (
        listed(study, frame, new.change)["risk"].tolist()
        == listed(study, frame, missing.change)["risk"].tolist()
        == blank
    )


def test_scoring_stops_before_a_late_batch_in_other_units_but_not_for_a_sorted_file(study, monkeypatch):
    monkeypatch.setattr("dashboard_core.data.reading.table.BLOCK_ROWS", 100)
    frame = people(1000).sort_values("crp", ignore_index=True)
    assert len(score(study, frame, "logistic")) == 1000
    with pytest.raises(UnmatchedError, match='"age"'):
        score(study, frame.assign(age=frame["age"].mask(frame.index >= 800, 12 * frame["age"])), "logistic")


def test_a_saved_matching_is_offered_where_it_helps_and_never_taken_unasked(study):
    frame = ALTERED["--convert crp 10"](people())
    saved = asked(study, frame)[0].choices[0].change.changed(name="march.csv", headers=list(frame))
    study = type(study)(**{**vars(study), "spec": study.spec.changed(matchings=[saved])})
    assert asked(study, frame)[0].choices[0].key == "--matching saved"
    pd.testing.assert_frame_equal(listed(study, frame, "saved"), listed(study, people()))


def test_the_identifier_is_carried_wherever_it_stands(study):
    frame = people().rename(columns={"person": "Patient Nr"}).iloc[:, ::-1]
    assert list(listed(study, frame)) == ["rank", "row", "Patient Nr", "risk", "note"]


@pytest.mark.parametrize(
    ("column", "levels", "message"),
    [("region", {"East": "Orient"}, "Its levels are"), ("age", {"60": "old"}, "holds numbers")],
)
def test_a_level_can_be_matched_only_to_what_the_study_has(study, column, levels, message):
    with pytest.raises(InputError, match=message):
        listed(study, people(), Matching.of_column(column, levels=levels))


@pytest.mark.parametrize(
    ("found", "known", "expected"),
    [
        (["M", "F"], ["Female", "Male"], ["Male", "Female"]),
        (["Non-Hispanic White", "Hispanic"], ["Hispanic", "White"], ["White", None]),
        (["Non-smoker", "Smoker"], ["Never", "Smoker"], [None, None]),
        (["Unemployed"], ["Employed", "Retired"], [None]),
        (["1", "2"], ["No", "Yes"], [None, None]),
        (["Stage II"], ["Stage I", "Local"], [None]),
        (["V58"], ["V57", "E88"], [None]),
        (["Refused"], ["No", "Yes"], [""]),
        (["Not known"], ["No", "Yes"], [""]),
    ],
)
def test_suggestions(found, known, expected):
    likely = likely_levels([each for each in found if each not in known], found, known)
    assert [likely.get(each) for each in found] == expected


@pytest.mark.parametrize(
    ("levels", "values", "bands"),
    [
        (["20-50", "<=20", ">50"], [20, 21, 50, 51], ["<=20", "20-50", "20-50", ">50"]),
        (["<20", "20-50", ">50"], [19, 20, 50, 51], ["<20", "20-50", "20-50", ">50"]),
        (["18-39", "40-64", "65+"], [39.5, 40, 64.9, 65], ["18-39", "40-64", "40-64", "65+"]),
        (["under 18.5", "18.5 to 25", "≥25"], [18, 18.5, 25], ["under 18.5", "18.5 to 25", "≥25"]),
        (["[0-10)", "[10-20)"], [9, 10], ["[0-10)", "[10-20)"]),
    ],
)
def test_level_names_give_the_cuts_and_their_sides(levels, values, bands):
    step = into_levels(Step(name="size", cuts=cuts_named_by(levels)), levels)
    assert replay([step], pd.DataFrame({"size": np.array(values, float)}))["size"].tolist() == bands


@pytest.mark.parametrize("levels", [["1", "2", "3"], ["Type 1", "Type 2", "Type 3"], ["0-5", "30-40"], ["Low", "High"]])
def test_other_levels_name_no_cuts(levels):
    assert cuts_named_by(levels) == ()
