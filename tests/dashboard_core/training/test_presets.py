import pytest

from dashboard_core.samples.catalogue import sample
from dashboard_core.spec import StudySpec
from dashboard_core.training.presets import PROTOCOLS

PRESETS = {preset.key: preset for preset in PROTOCOLS.values()}
OWN = StudySpec.checked(
    title="Mine",
    outcomes=[{"name": "Death", "column": "died"}],
    predictor_sets=[{"name": "Few", "columns": ["age", "stage"]}],
    cohorts=[{"name": "Old", "filters": [{"column": "age", "operator": ">", "value": 70}]}],
    candidates=[{"name": "Mine", "algorithm": "knn", "recipe": {"ordinal": ["stage"]}, "tuner": {"effort": "quick"}}],
    risk_columns=["score"],
    reference="Mine",
    validation={"id_column": "person", "split_column": "split"},
    seed=9,
)


@pytest.mark.parametrize("key", PRESETS)
def test_a_preset_keeps_what_is_the_users_own(key):
    spec = PRESETS[key].apply(OWN)
    for kept in ("title", "outcomes", "predictor_sets", "cohorts", "risk_columns", "seed"):
        assert getattr(spec, kept) == getattr(OWN, kept)
    assert (spec.validation.id_column, spec.validation.split_column) == ("person", "split")
    assert {(each.recipe.ordinal, each.tuner.effort) for each in spec.candidates} == {(("stage",), "quick")}
    assert spec.reference_model == "logistic"


@pytest.mark.parametrize("first", PRESETS)
@pytest.mark.parametrize("second", PRESETS)
def test_a_preset_leaves_nothing_of_the_one_before(first, second):
    assert PRESETS[second].apply(PRESETS[first].apply(OWN)) == PRESETS[second].apply(OWN)


@pytest.mark.parametrize("key", ["vitamin_d", "preterm"])
def test_the_ready_study_follows_its_papers_preset(key):
    ready = sample(key).studies[f"{key}_paper"]
    preset = PRESETS[key].apply(ready)
    assert preset.changed(candidates=ready.candidates, reference=None) == ready
    assert preset.model_names == ready.model_names
    for ours, theirs in zip(ready.candidates[:3], preset.candidates[:3], strict=True):
        assert (ours.recipe, ours.tuner.metric) == (theirs.recipe, theirs.tuner.metric)


def test_only_the_penalised_models_get_the_vitamin_d_papers_squares():
    curvature = {each.name: each.recipe.curvature for each in PRESETS["vitamin_d"].apply(OWN).candidates}
    assert [curvature[name] for name in ("logistic", "lasso", "elastic_net")] == ["none", "squares", "squares"]


def test_the_network_preset_splits_80_10_10_and_corrects_its_oversampling():
    spec = PRESETS["cnn_bilstm"].apply(OWN)
    network = spec.candidates[-1]
    assert (spec.validation.test_share, spec.validation.tuning_share) == (0.1, 0.1)
    assert (network.algorithm, network.tuner.method) == ("cnn_bilstm", "genetic")
    assert (network.recipe.balance, network.recipe.correct_balance) == ("oversample", True)
