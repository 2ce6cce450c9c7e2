import pytest

from dashboard_core.errors import InputError
from dashboard_core.spec import StudySpec
from dashboard_ui.design import edits

SPEC = StudySpec.checked(
    outcomes=[{"name": "A", "column": "a"}, {"name": "B", "column": "b"}],
    predictor_sets=[{"name": "Few", "columns": ["x"]}, {"name": "Many"}],
    combinations=[{"outcome": "A", "predictor_set": "Few"}, {"outcome": "B", "predictor_set": "Many"}],
    candidates=[
        {"algorithm": "logistic", "recipe": {"impute": "iterative"}},
        {"algorithm": "lasso", "recipe": {"impute": "iterative"}, "settings": {"penalty": 0.1}},
        {"algorithm": "knn"},
        {"algorithm": "stacking", "members": ["logistic", "lasso", "knn"], "recipe": {"impute": "iterative"}},
    ],
    reference="lasso",
    seed=2**62 + 1,
)


def test_a_change_touches_nothing_else():
    assert edits.with_values(SPEC, [("validation",)], {"folds": 7}) == SPEC.changed(validation={"folds": 7})


def test_a_new_name_is_followed_everywhere():
    spec = edits.renamed(edits.renamed(SPEC, "candidates", 1, "Sparse"), "outcomes", 0, "First")
    assert (spec.reference, spec.candidates[3].members) == ("Sparse", ("logistic", "Sparse", "knn"))
    assert [each.outcome for each in spec.combinations] == ["First", "B"]


def test_what_is_removed_is_forgotten_everywhere():
    spec = edits.removed(edits.removed(SPEC, "candidates", 1), "outcomes", 1)
    assert (spec.reference, spec.candidates[2].members) == (None, ("logistic", "knn"))
    assert spec.combinations == SPEC.combinations[:1]


def test_an_added_entry_gets_its_own_name_and_is_run():
    spec = edits.added(SPEC, "outcomes", SPEC.outcomes[0].model_dump())
    assert (spec.task_keys[-1].outcome, spec.task_keys[-1].predictor_set) == ("A (2)", "Few")


def test_a_new_algorithm_takes_the_usual_recipe_and_leaves_the_others_alone():
    spec = edits.with_algorithms(SPEC, ["logistic", "lasso", "knn", "stacking", "ridge"])
    assert spec.candidates[:4] == SPEC.candidates
    assert (spec.candidates[4].name, spec.candidates[4].recipe.impute) == ("ridge", "iterative")


def test_a_repeated_name_is_refused():
    with pytest.raises(InputError, match='more than one outcome is named "B"'):
        edits.renamed(SPEC, "outcomes", 0, "B")


def test_a_made_name_follows_its_definition_and_a_chosen_one_stays():
    assert edits.following_name(SPEC.outcomes, 0, "A", "B") == "B (2)"
    assert edits.following_name(SPEC.outcomes, 0, "a below 1", "a below 2") == "A"


def test_lists_are_read_as_people_paste_them():
    assert edits.listed(" age, body mass\tsex\nbp ,") == ["age", "body mass", "sex", "bp"]
    with pytest.raises(InputError, match="commas between them"):
        edits.listed_numbers("1; 2")
