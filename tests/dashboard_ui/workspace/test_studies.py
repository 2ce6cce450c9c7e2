import io

import pandas as pd
import pytest

from dashboard_core import open_study, study_bytes, table, write_report
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.spec import Reading
from dashboard_core.tables.comparison import study_comparison
from dashboard_ui.design.edits import renamed, with_algorithms
from tests.cohorts import simulated_frame
from tests.dashboard_ui.workspace.test_state import KEY, finish, mine  # noqa: F401

# ruff: noqa: F811


def trained(mine, spec):
    mine.set_draft(spec)
    mine.train(spec)
    return finish(mine)


def with_predictors(spec, *names):
    return spec.changed(predictor_sets=[{"columns": names}])


def test_a_changed_design_adds_a_study_and_the_same_one_does_not(mine, spec):
    for design in (spec, spec.changed(seed=2), spec):
        trained(mine, design)
    assert [card.name for card in mine.cards] == ["1. event", "2. event"]
    assert mine.card.name == "1. event"
    mine.set_draft(with_predictors(spec.changed(seed=3), "age", "bmi", "smoker", "region"))
    assert mine.setup.since(mine.card.setup) == ['predictor "noise" removed', "the random seed changed from 1 to 3"]


def test_every_design_tried_stays_on_the_record_and_travels_with_the_study(start_server, mine, spec, tmp_path):
    mine.set_up(mine.setup.changed(is_planned=True))
    trained(mine, spec)
    trained(mine, renamed(spec, "outcomes", 0, "Another name"))
    mine.set_up(mine.setup.changed(is_planned=True))
    trained(mine, with_predictors(spec, "age"))
    mine.remove(mine.card.id)
    last = trained(mine, with_predictors(spec, "bmi"))
    assert last.record.in_words().startswith("3 designs were tried on the same held-out people, and this was number 3.")
    assert (last.record.is_planned, mine.study_of(mine.cards[0].id).record.is_planned) == (False, True)
    other = start_server().open("b" * 64)
    other.open_study(open_study(study_bytes(last)))
    write_report(trained(other, with_predictors(spec, "smoker")), tmp_path / "report.html")
    text = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "4 designs were tried" in text and "Another was marked as the planned analysis" in text


def test_designs_on_different_people_are_counted_apart(mine, spec):
    for smoker in ("Yes", "No"):
        study = trained(mine, spec.changed(cohorts=[{"filters": [{"column": "smoker", "value": smoker}]}]))
    assert len(study.record.tried) == 1


def test_two_studies_of_the_same_people_are_compared_as_two_predictor_sets_are(mine, spec):
    sets = [{"name": "Age", "columns": ["age"]}, {"name": "More", "columns": ["age", "bmi"]}]
    small, large, both = (trained(mine, spec.changed(predictor_sets=each)) for each in (sets[:1], sets[1:], sets))
    found = study_comparison(*(Results.of(study, study.task()) for study in (large, small)), ["auc_difference"])
    expected = table(both, "predictor_set_comparison", metrics=["auc_difference"])
    columns = ["estimate", "lower", "upper", "p_value"]
    assert found[columns].to_numpy() == pytest.approx(expected[columns].to_numpy())
    other = trained(mine, spec.changed(outcomes=[{"name": "Low", "column": "marker", "below": 40}]))
    with pytest.raises(InputError, match="different outcomes"):
        study_comparison(Results.of(other, other.task()), Results.of(small, small.task()))


def test_twenty_studies_of_one_cohort_take_little_more_disk_than_one(mine, spec):
    mine.open_file(simulated_frame(5000).to_csv(index=False).encode(), "large.csv")
    spec = with_algorithms(spec, ["logistic", "random_forest"])
    trained(mine, spec)
    one = mine.file("studies.sqlite").stat().st_size
    for number in range(19):
        trained(mine, renamed(spec, "outcomes", 0, f"Outcome {number}"))
    assert len(mine.cards) == 20
    assert mine.file("studies.sqlite").stat().st_size < 1.5 * one


def test_looking_at_another_sheet_and_coming_back_loses_no_correction(mine):
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        for seed, sheet in enumerate("AB"):
            simulated_frame(50, seed).to_excel(writer, sheet_name=sheet, index=False)
    mine.open_file(book.getvalue(), "book.xlsx")
    mine.reread(corrected := Reading(columns={"age": {"missing": ["60"]}}))
    mine.reread(Reading(sheet="B"))
    assert mine.return_to_sheet("A")
    assert (mine.cohort.origin.sheet, mine.cohort.reading) == ("A", corrected)


def test_a_study_that_is_training_outlasts_opening_another_and_another_cohort(mine, spec, csv, binary_study):
    mine.train(spec.changed(validation={"method": "cv", "repeats": 4}))
    mine.open_study(binary_study)
    mine.open_file(csv + b"\n", "other.csv")
    finish(mine)
    assert [card.models for card in mine.cards] == [1, len(binary_study.fits)]
