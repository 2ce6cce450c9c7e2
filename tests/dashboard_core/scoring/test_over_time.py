import pytest

from dashboard_core import InputError, save_models, score, score_person
from dashboard_core.scoring.choosing import choose_model
from tests.cohorts import followed_frame


def test_a_model_file_gives_a_persons_risk_over_time_ending_at_their_score(cox_study, tmp_path):
    save_models(cox_study, path := tmp_path / "site.models")
    people = followed_frame(3, seed=4)[["age", "smoker"]]
    answers = people.iloc[0].to_dict()
    curve = score_person(path, "cox", answers, over_time=True)
    assert curve.iloc[0].tolist() == [0, 0, 0] and curve["risk"].is_monotonic_increasing
    assert curve.iloc[-1][["time", "risk"]].tolist() == pytest.approx([5, score(cox_study, people, "cox")["risk"][0]])
    assert set(score_person(path, "cox", answers)["class"]) == {"relapse by 5 years"}
    assert choose_model(path, "cox").time_unit == "years"


def test_a_model_with_no_hazards_has_no_risk_over_time(binary_study):
    with pytest.raises(InputError, match="no risk over time"):
        score_person(binary_study, "logistic", {}, over_time=True)
