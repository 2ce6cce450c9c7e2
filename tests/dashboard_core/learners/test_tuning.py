import asyncio
from dataclasses import replace

import numpy as np
import pytest

from dashboard_core import InputError, simple_spec
from dashboard_core.checks.design import check_design
from dashboard_core.learners.base import Shape
from dashboard_core.learners.candidates import candidates_for
from dashboard_core.learners.tuning.adaptive import adaptive_search
from dashboard_core.learners.tuning.folds import FoldResult
from dashboard_core.learners.tuning.genetic import cross, genetic_search, wheel
from dashboard_core.learners.tuning.search import Search, grid_search, random_search
from dashboard_core.learners.tuning.space import planned_trials, search_space
from dashboard_core.spec import Candidate

WIDE = {"depth": list(range(1, 11)), "child_weight": list(range(1, 11)), "minimum_gain": list(range(10))}
FIXED = {"shrinkage": 0.1, "row_share": 1, "column_share": 1}


def run(tuner, seed=0, switchable=(), **options):
    """On a bowl whose lowest point is known."""
    calls = []

    async def evaluate(attempt):
        settings, left_out = attempt.settings, attempt.left_out
        calls.append((tuple(settings.values()), left_out))
        loss = (settings["depth"] - 7) ** 2 + (settings["child_weight"] - 3) ** 2 + (settings["minimum_gain"] - 5) ** 2
        loss += 50 * ("signal" in left_out) + 10 * sum(name not in left_out for name in switchable[1:])
        return FoldResult(settings, float(loss), np.empty((0, 2)), ()), 0.0

    candidate = Candidate(algorithm="boosting", settings=WIDE | FIXED, tuner=options)
    search = Search(candidate, evaluate, np.random.default_rng(seed), switchable)
    asyncio.run(tuner(search))
    return search, calls


def test_the_grid_tries_every_point_once_and_finds_the_lowest():
    search, calls = run(grid_search)
    assert len(calls) == len(set(calls)) == 1000
    assert search.best[0].loss == 0


def test_random_search_keeps_its_budget():
    assert len(set(run(random_search, method="random", trials=17)[1])) == 17


def test_the_genetic_tuner_beats_random_search_and_trains_nothing_twice():
    genetic, random = [], []
    for seed in range(12):
        search, calls = run(genetic_search, seed, method="genetic", population=10, generations=12)
        assert len(calls) == len(set(calls)) <= planned_trials(search.candidate)
        genetic.append(search.best[0].loss)
        random.append(run(random_search, seed, method="random", trials=len(calls))[0].best[0].loss)
    assert np.mean(genetic) < np.mean(random)


def test_the_population_keeps_its_size_and_never_gets_worse():
    trials = run(genetic_search, method="genetic", generations=6)[0].trials
    alive = [[each.loss for each in trials if each.generation <= number <= each.survived] for number in range(7)]
    assert {len(losses) for losses in alive} == {8}
    assert np.all(np.diff(np.mean(alive, axis=1)) <= 0)


def test_a_fitness_target_stops_the_search():
    assert len(run(genetic_search, method="genetic", target=1e6)[1]) == 8


def test_predictor_bits_keep_the_signal_and_drop_the_noise():
    search, _ = run(genetic_search, switchable=("signal", "a", "b"), method="genetic", generations=25)
    assert search.best[0].left_out == ("a", "b")


def test_the_wheel_favours_the_fit_and_crossover_has_one_point():
    chances = wheel(np.array([0.50, 0.51, 0.55]))
    assert chances[0] > chances[1] > chances[2] > 0
    child = cross((0,) * 8, (1,) * 8, np.random.default_rng(0))
    assert np.diff(child).tolist().count(1) == 1 == np.abs(np.diff(child)).sum()


def test_thorough_effort_varies_every_setting_of_the_papers_algorithms():
    for name in ("elastic_net", "random_forest", "boosting", "neural_net"):
        space = search_space(Candidate(algorithm=name, tuner={"effort": "thorough"}))
        assert all(len(values) > 1 for setting, values in space.items() if setting not in ("trees", "networks"))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"algorithm": "forest"}, 'no algorithm "forest"'),
        ({"algorithm": "boosting", "settings": {"dept": 2}}, 'no setting "dept"'),
        ({"algorithm": "boosting", "settings": {"depth": 2.5}}, "whole numbers from 1 to 16"),
        ({"algorithm": "stacking"}, "at least two members"),
    ],
)
def test_a_bad_candidate_is_refused_by_name(cohort, fields, message):
    with pytest.raises(InputError, match=message):
        check_design(cohort, simple_spec("event").changed(candidates=[Candidate(**fields)]))


def test_a_lone_ensemble_brings_members():
    assert [each.name for each in candidates_for(["stacking"])] == ["logistic", "random_forest", "stacking"]


def adaptive(loss_of, algorithm="boosting", **fields):
    tried = []

    async def evaluate(attempt):
        tried.append(attempt)
        return FoldResult(attempt.settings, loss_of(attempt.settings), np.empty((0, 2)), ()), 0.0

    async def search_and_finish():
        await adaptive_search(search)
        return await search.finish()

    search = Search(Candidate(algorithm=algorithm, **fields), evaluate, np.random.default_rng(0))
    return asyncio.run(search_and_finish())[0].settings, tried


def test_the_adaptive_search_stays_cheap_where_settings_do_not_matter():
    best, tried = adaptive(lambda settings: 0.45 - 1e-5 * settings["depth"])
    assert best == tried[0].settings and len(tried) == 3


def test_the_adaptive_search_follows_a_slope_to_the_edge_and_then_tunes_the_rest():
    best, _ = adaptive(lambda settings: 0.3 + 0.2 / settings["depth"] + 0.1 * settings["shrinkage"])
    assert (best["depth"], best["shrinkage"]) == (10, 0.07)


def test_the_adaptive_search_obeys_the_settings_that_a_design_gives():
    best, tried = adaptive(lambda settings: 0.3 + 0.2 / settings["depth"], settings={"depth": [3, 5], "shrinkage": 0.5})
    assert {(each.settings["depth"], each.settings["shrinkage"]) for each in tried} == {(3, 0.5), (5, 0.5)}
    assert best["depth"] == 5


def test_forests_are_compared_as_drafts_and_the_winner_is_scored_whole():
    best, tried = adaptive(lambda settings: 0.2 + 0.02 * np.log(settings["leaf_size"]), "random_forest")
    assert (best["leaf_size"], best["trees"]) == (1, 500) and tried[-1].is_final
    assert all(each.settings["trees"] < 200 for each in tried[:-1])


@pytest.mark.parametrize(("rows", "tried"), [(299, (0,)), (300, (0, 1))])
def test_an_unpenalised_regression_tries_curves_only_with_fifteen_people_a_term(rows, tried):
    shape = Shape(rows, columns=12, optional_curves=8)
    assert search_space(Candidate(algorithm="logistic"), shape)["curves"] == tried
    assert search_space(Candidate(algorithm="lasso"), shape)["curves"] == (0, 1)


@pytest.mark.parametrize("was_given_up", [False, True])
def test_only_a_poor_trial_that_ran_to_its_end_shows_that_settings_matter(was_given_up):
    async def evaluate(attempt):
        is_start = attempt.settings["ridge"] == 40
        result = FoldResult(attempt.settings, 0.3 if is_start else 0.5, np.empty(0), ())
        return replace(result, was_given_up=was_given_up and not is_start), 0.0

    search = Search(Candidate(algorithm="neural_net"), evaluate, np.random.default_rng(0))
    asyncio.run(adaptive_search(search))
    assert any(trial.settings["width"] > 16 for trial in search.trials) != was_given_up
