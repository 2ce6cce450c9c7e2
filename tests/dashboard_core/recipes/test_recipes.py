import numpy as np
import pandas as pd
import pytest
from scipy import stats

from dashboard_core import InputError
from dashboard_core.recipes.coding import bends, yeo_johnson
from dashboard_core.recipes.fitting import fit_recipe, training_matrix
from dashboard_core.spec import Recipe
from tests.cohorts import observed


def fitted(frame, labels=None, **steps):
    labels = np.arange(len(frame)) % 2 if labels is None else labels
    return fit_recipe(Recipe(**steps), frame, observed(labels), 0)


def unscaled(recipe, frame):
    return recipe.matrix(frame) * recipe.spread + recipe.centre


def categories(**counts):
    return pd.DataFrame({"c": pd.Categorical(np.repeat(list(counts), list(counts.values())), list(counts))})


def test_yeo_johnson_matches_scipy():
    values = np.linspace(-3, 9, 25)
    for power in (-1.0, 0.0, 0.4, 2.0):
        np.testing.assert_allclose(yeo_johnson(values, power), stats.yeojohnson(values, power))
    skewed = pd.DataFrame({"x": np.random.default_rng(0).lognormal(3, 0.5, 500)})
    expected = stats.zscore(stats.yeojohnson(skewed["x"])[0])
    np.testing.assert_allclose(fitted(skewed, yeo_johnson=True).matrix(skewed)[:, 0], expected, atol=1e-6)


def test_the_spline_is_harrells_and_straight_in_the_tails():
    knots = (1.0, 2.0, 5.0)
    assert bends(np.array([3.0]), knots)[0] == pytest.approx((2**3 - 1**3 * 4 / 3) / 16)
    np.testing.assert_allclose(np.diff(bends(np.array([6.0, 7, 8, 9]), knots), 2), 0, atol=1e-12)


def test_squares_span_the_same_curves_as_a_plain_square():
    frame = pd.DataFrame({"x": np.linspace(50, 80, 40)})
    design = np.column_stack([np.ones(40), fitted(frame, curvature="squares").matrix(frame)])
    square = frame["x"].to_numpy() ** 2
    np.testing.assert_allclose(design @ np.linalg.lstsq(design, square)[0], square)


def test_min_max_uses_the_training_range():
    recipe = fitted(pd.DataFrame({"x": [10.0, 20, 30, 50]}), scale="min_max")
    np.testing.assert_allclose(recipe.matrix(pd.DataFrame({"x": [10.0, 50, 90]}))[:, 0], [0, 1, 2])


def test_a_value_on_a_cut_belongs_to_the_band_above():
    recipe = fitted(pd.DataFrame({"x": np.repeat([24.0, 25, 26], 10)}), bands={"x": [20, 25, 26]}, encode="one_hot")
    assert [term.name for term in recipe.terms] == ["x: below 25", "x: 25 to below 26", "x: at least 26"]
    np.testing.assert_allclose(unscaled(recipe, pd.DataFrame({"x": [3, 25, 26.0]})), np.eye(3), atol=1e-12)


def test_dummies_pool_rare_levels_and_an_unseen_level_counts_as_the_commonest():
    recipe = fitted(categories(a=10, b=30, c=2, d=2))
    assert [term.name for term in recipe.terms] == ["c: a", "c: other (rare levels)"]
    scored = unscaled(recipe, pd.DataFrame({"c": ["a", "b", "c", "d", "new", None]}))
    np.testing.assert_allclose(scored, [[1, 0], [0, 0], [0, 1], [0, 1], [0, 0], [0, 0]], atol=1e-12)


def test_ordinal_coding_follows_the_users_order():
    recipe = fitted(categories(low=5, mid=5, high=5), ordinal=["c"])
    np.testing.assert_allclose(
        unscaled(recipe, pd.DataFrame({"c": ["high", "low", "mid"]}))[:, 0], [2, 0, 1], atol=1e-12
    )


@pytest.mark.parametrize("method", ["iterative", "bagged_trees"])
def test_modelled_imputation_uses_the_other_predictors(method):
    random = np.random.default_rng(0)
    known = random.normal(size=800)
    truth = pd.DataFrame({"number": 3 * known + 10, "level": np.where(known > 0, "up", "down"), "known": known})
    gappy = truth.mask(random.random(truth.shape) < [0.2, 0.2, 0])
    filled = unscaled(fitted(gappy, impute=method, curvature="none"), gappy)
    assert np.abs(filled[:, 0] - truth["number"])[gappy["number"].isna()].mean() < 0.4
    assert abs(np.corrcoef(filled[gappy["level"].isna(), 1], known[gappy["level"].isna()] > 0)[0, 1]) > 0.85


def test_carrying_forward_is_for_training_rows_only():
    frame, labels = pd.DataFrame({"x": [1.0, 9, np.nan, 2, 3, 4]}), np.arange(6) % 2
    recipe = fitted(frame, impute="carry_forward")
    learned, _ = training_matrix(Recipe(impute="carry_forward"), recipe, frame, observed(labels), 0)
    assert learned[2] == learned[1]
    assert unscaled(recipe, frame)[2, 0] == pytest.approx(3)


@pytest.mark.parametrize("encode", ["target", "leave_one_out"])
def test_a_training_rows_encoding_does_not_reveal_its_outcome(encode):
    random = np.random.default_rng(0)
    frame, labels = pd.DataFrame({"c": random.integers(500, size=2000).astype(str)}), random.integers(2, size=2000)
    recipe = fitted(frame, labels, encode=encode)
    learned, _ = training_matrix(Recipe(encode=encode), recipe, frame, observed(labels), 0)
    assert abs(np.corrcoef(learned[:, 0], labels)[0, 1]) < 0.08
    assert np.corrcoef(recipe.matrix(frame)[:, 0], labels)[0, 1] > 0.4


def test_oversampling_evens_the_classes():
    frame, labels = pd.DataFrame({"x": np.arange(50.0)}), (np.arange(50) < 5).astype(int)
    _, balanced = training_matrix(Recipe(balance="oversample"), fitted(frame), frame, observed(labels), 0)
    assert np.bincount(balanced.labels).tolist() == [45, 45]


@pytest.mark.parametrize("seed", range(3))
def test_boruta_confirms_planted_predictors_and_rejects_planted_noise(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.normal(size=(1200, 8)), columns=["line", "curve", *"abcdef"])
    frame["level"], frame["idle"] = random.choice(list("xyz"), (2, 1200))
    score = frame["line"] + frame["curve"] ** 2 - 1.5 * (frame["level"] == "x") + random.logistic(size=1200)
    recipe = fitted(frame, (score > 0.5).to_numpy().astype(int), select="boruta")
    decisions = dict(zip(recipe.selection.predictors, recipe.selection.decisions, strict=True))
    assert {name for name, decision in decisions.items() if decision == "confirmed"} == {"line", "curve", "level"}
    assert list(decisions.values()).count("rejected") >= 6
    assert {term.predictor for term in recipe.terms} == recipe.selection.kept


def test_constant_and_empty_predictors_get_a_note_and_the_rest_keep_their_names():
    recipe = fitted(pd.DataFrame({"empty": np.nan, "same": "a", "x": [1.0, 2, 3, 4]}))
    assert [(term.predictor, term.source) for term in recipe.terms] == [("x", 2)]
    assert len(recipe.notes) == 2
    with pytest.raises(InputError, match="Every predictor"):
        fitted(pd.DataFrame({"same": [1.0] * 4}))


def test_weights_count_in_filling_gaps_and_scaling():
    frame = pd.DataFrame({"x": [1.0, 2, 9, np.nan], "c": pd.Categorical(["a", "a", "b", None])})
    weight = np.array([1.0, 1, 6, 2])
    recipe = fit_recipe(Recipe(), frame, observed(np.array([0, 1, 0, 1]), weight=weight), 0)
    assert [each.typical for each in recipe.inputs] == [9, "b"]
    np.testing.assert_allclose(weight @ recipe.matrix(frame), 0, atol=1e-12)


def test_a_level_of_one_person_is_pooled_however_many_rows_they_have():
    person = np.arange(22).repeat(8)
    frame = pd.DataFrame({"c": pd.Categorical(np.array([*"ab" * 10, "c", "d"])[person])})
    recipe = fit_recipe(Recipe(), frame, observed(person % 2, person=person), 0)
    assert [term.name for term in recipe.terms] == ["c: b", "c: other (rare levels)"]


@pytest.mark.parametrize("encode", ["target", "leave_one_out"])
def test_a_persons_other_rows_do_not_give_their_outcome_away(encode):
    person = np.arange(300).repeat(8)
    frame, known = (
        pd.DataFrame({"c": pd.Categorical((person // 2).astype(str))}),
        observed(np.random.default_rng(0).integers(2, size=300)[person], person=person),
    )
    recipe = Recipe(encode=encode)
    rates, _ = training_matrix(recipe, fit_recipe(recipe, frame, known, 0), frame, known, 0)
    assert abs(np.corrcoef(rates[:, 0], known.labels)[0, 1]) < 0.15
