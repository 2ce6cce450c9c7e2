"""The Train page's form, driven without a browser."""

import pytest

from dashboard_core.learners import all_learners
from dashboard_core.samples.catalogue import all_samples
from dashboard_core.spec import Recipe, StudySpec, Tuner, Validation
from dashboard_core.stats.metrics import AUC_INTERVALS, SLOPE_METHODS
from dashboard_core.training.presets import PROTOCOLS
from dashboard_ui.design import form, recipes, tuning, validation
from tests.cohorts import followed_frame, simulated_frame
from tests.dashboard_ui.driving import Page


@pytest.fixture
def mine(page_workspace):
    return page_workspace


def train_page(tab=None):
    return Page("train", {"design.more": True, "design.more.tab": tab} if tab else None)


def begun(tab=None):
    page = train_page(tab)
    page.set("Outcome column", "marker")
    return page


def test_three_decisions_make_a_design(mine):
    page = begun()
    page.set("Value", 45)
    assert f"**{simulated_frame()['event'].sum()}** of 600 rows" in page.text
    assert page.find("Predictors").value == ["age", "bmi", "smoker", "region", "noise", "site"]
    assert (mine.draft.outcomes[0].name, page.find("Train").disabled) == ("marker below 45", False)


def test_a_column_that_gives_the_outcome_away_can_be_put_back_with_a_warning(mine):
    page = begun()
    page.set("Value", 45)
    assert page.find("Put one back").options == ["event", "grade"]
    page.set("Put one back", "event")
    assert "event" in mine.draft.predictor_sets[0].columns
    assert "although alone it all but determines the outcome" in page.text


def test_no_predictors_cannot_train_as_if_it_were_all_of_them(mine):
    page = begun()
    page.set("Predictors", [])
    page.set("Value", 40)
    assert page.find("Predictors").value == []
    assert page.find("Train").disabled
    page.set("Predictors", ["age"])
    assert (mine.draft.predictor_sets[0].columns, page.find("Train").disabled) == (("age",), False)


@pytest.mark.parametrize(("name", "after"), [("Deficient", "Deficient"), ("Under 45", "marker below 40")])
def test_an_outcomes_own_name_outlasts_a_new_cut_unless_it_names_the_old_one(mine, name, after):
    page = begun()
    page.set("Value", 45)
    page.set("Outcome's name", name)
    page.set("Value", 40)
    assert mine.draft.outcomes[0].name == after


def test_an_unusual_pair_of_levels_waits_for_its_event(mine):
    mine.open_file(simulated_frame().replace({"smoker": {"No": "never", "Yes": "ever"}}).to_csv().encode(), "a.csv")
    page = train_page()
    page.set("Outcome column", "smoker")
    assert (page.find("Event level").value, page.find("Train").disabled) == (None, True)
    page.set("Event level", "ever")
    assert not page.find("Train").disabled


@pytest.mark.parametrize("rule", ["at_least", "cuts", "any_of"])
def test_every_rule_starts_as_a_design_that_can_train(mine, rule):
    page = begun()
    page.set("Defined as", rule)
    assert getattr(mine.draft.outcomes[0], rule)
    assert not page.find("Train").disabled


def test_a_refused_change_says_why_and_is_undone(mine):
    page = begun("Validation")
    before = mine.draft
    page.set("Tuning folds", 1)
    assert "tuning folds must be at least 2" in page.text
    assert (mine.draft, page.find("Tuning folds").value) == (before, None)


def test_a_step_changes_for_all_models_or_for_one(mine):
    page = begun("Imputing and coding")
    page.set("Missing values", "iterative")
    page.set("For", "lasso")
    page.set("Missing values", "bagged_trees")
    assert [each.recipe.impute for each in mine.draft.candidates][:3] == ["iterative", "bagged_trees", "iterative"]


def test_a_variant_has_settings_of_its_own(mine):
    page = begun("Models")
    mine.set_draft(mine.draft.changed(candidates=[{"algorithm": "knn"}]))
    page.run()
    page.set("Add a variant")
    name, hyperparameter = next(iter(all_learners()["knn"].all_hyperparameters.items()))
    page.set(hyperparameter.label[0].upper() + hyperparameter.label[1:], "5, 15")
    assert [each.settings for each in mine.draft.candidates] == [{}, {name: (5, 15)}]


def test_every_choice_of_the_design_has_words():
    choices = {
        Recipe: {"impute": recipes.IMPUTE, "scale": recipes.SCALE, "curvature": recipes.CURVATURE}
        | {"encode": recipes.ENCODE, "balance": recipes.BALANCE, "select": recipes.SELECT},
        Tuner: {"method": tuning.METHODS, "effort": tuning.EFFORTS},
        Validation: {"method": validation.METHODS},
        StudySpec: {"auc_interval": AUC_INTERVALS, "slope_method": SLOPE_METHODS},
    }
    for entry, words in choices.items():
        for field, offered in words.items():
            assert set(offered) == set(entry.model_fields[field].annotation.__args__), field


@pytest.mark.parametrize("sample", all_samples(), ids=lambda sample: sample.key)
def test_a_ready_study_shows_in_the_form_and_stays_as_given(mine, sample):
    spec = list(sample.studies.values())[-1]
    mine.open_file(sample.path.read_bytes(), sample.path.name, spec.reading)
    mine.set_draft(spec)
    for tab in form.FURTHER_OPTIONS:
        assert not train_page(tab).find("Train").disabled
    assert mine.draft == spec


def test_a_protocol_is_set_in_one_click(mine):
    page = begun("Papers' protocols")
    before = mine.draft
    page.set("Use this protocol")
    assert mine.draft == PROTOCOLS["vitamin_d"].apply(before) != before


def test_a_time_to_an_event_brings_cox_regression_and_a_change_of_mind_takes_it_away(mine):
    frame = followed_frame().rename(columns={"followed": "follow_up_years"})
    mine.open_file(frame.to_csv(index=False).encode(), "followed.csv")
    page = train_page()
    page.set("Outcome column", "status")
    page.set("Defined as", "time")
    page.set("Event level", "relapse")
    assert "Say which levels are competing" in page.text
    page.set("Competing events", ["death"])
    relapses = ((frame["status"] == "relapse") & (frame["follow_up_years"] <= 5)).sum()
    assert f"By 5 years, **{relapses}** of 600 rows" in page.text
    assert (mine.draft.model_names[0], mine.draft.reference_model) == ("cox", "cox")
    page.set("Add another horizon")
    assert [each.name for each in mine.draft.outcomes] == [f"status = relapse by {years} years" for years in (5, 2)]
    page.set("Horizon", 80)
    assert "Choose an earlier horizon" in page.text
    page.set("Remove this outcome")
    page.set("Defined as", "event")
    page.set("Event level", "relapse")
    assert mine.draft.model_names[0] == "logistic"
    page.set("Predict the risk by a stated time")
    assert (mine.draft.outcomes[0].time, mine.draft.model_names[0]) == ("follow_up_years", "cox")


def test_a_predictor_sets_name_follows_its_content_until_it_is_given_one(mine):
    page = begun()
    for columns, name in ((["age", "bmi"], "2 chosen predictors"), (["age"], "1 chosen predictor")):
        page.set("Predictors", columns)
        assert mine.draft.predictor_sets[0].name == name
    page.set("Predictor set's name", "Bedside")
    page.set("Predictors", ["age", "bmi"])
    assert mine.draft.predictor_sets[0].name == "Bedside"


def test_the_forecasts_plan_is_used_again_until_the_design_changes(mine):
    begun()
    planned = mine.plan(mine.cohort, mine.draft)
    assert mine.plan(mine.cohort, mine.draft) is planned
    assert mine.plan(mine.cohort, mine.draft.changed(seed=9)).spec.seed == 9
