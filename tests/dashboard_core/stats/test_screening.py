from dataclasses import replace

import numpy as np
import pytest

from benchmarks.recruitment import Setting, coverage
from dashboard_core.errors import InputError
from dashboard_core.stats import screening, trial_size
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.screening import THRESHOLDS, Recruitment
from dashboard_core.stats.thresholds import Counts, Ranking
from dashboard_core.stats.trial_size import Endpoint

WORKED = Counts(np.array([0.1]), np.array([16.0]), np.array([114.0]), 32, 1787)
TRIAL = Recruitment(records=200_000, target=400, uptake=0.25, invite_cost=2, test_cost=40)


def test_the_worked_case():
    ppv = np.ravel(screening.ppv_in_records(WORKED, TRIAL))
    assert ppv == pytest.approx([0.1231, 0.0772, 0.1906], abs=5e-5)
    assert TRIAL.invitations(ppv[0]) == 13_000
    assert TRIAL.cost(13_000) == 156_000
    assert screening.yield_of_all_flagged(WORKED, TRIAL)[0] == pytest.approx(448, abs=0.5)
    assert screening.chance_of_target(WORKED, TRIAL) == pytest.approx(0.68, abs=0.005)


def test_the_chance_is_99_per_cent_if_the_estimates_are_exact():
    exact = Counts(WORKED.thresholds, np.array([16e5]), np.array([114e5]), 32e5, 1787e5)
    assert screening.chance_of_target(exact, TRIAL) == pytest.approx(0.99, abs=0.005)


@pytest.mark.parametrize(("prevalence", "expected"), [(0.009, 0.0653), (0.05, 0.2883), (0.1, 0.4610)])
def test_ppv_at_another_prevalence(prevalence, expected):
    ppv, lower, upper = screening.ppv_in_records(WORKED, replace(TRIAL, prevalence=prevalence))
    assert ppv == pytest.approx(expected, abs=5e-5)
    assert lower < ppv < upper


@pytest.mark.parametrize("change", [{}, {"eligible": 0.8}, {"records": 2000, "target": 3}, {"prevalence": 0.015}])
def test_the_chance_agrees_with_drawing_cells_and_yields(change):
    trial, random = replace(TRIAL, **change), np.random.default_rng(0)
    cells = random.dirichlet(np.array([16, 114, 16, 1641]) + 0.5, 200_000)
    share = trial.prevalence * cells[:, 0] / (cells[:, 0] + cells[:, 2]) if trial.prevalence else cells[:, 0]
    enrolled = random.binomial(round(trial.records * trial.eligible), trial.uptake * share)
    assert screening.chance_of_target(WORKED, trial) == pytest.approx(np.mean(enrolled >= trial.target), abs=0.005)


def test_the_recommendation_is_the_cheapest_that_is_likely_and_well_estimated():
    random = np.random.default_rng(1)
    risk = random.beta(1, 12, 1500)
    counts, trial = (
        Ranking(HeldOut.of(random.random(1500) < risk, risk)).counts(THRESHOLDS),
        replace(TRIAL, target=1500),
    )
    place = screening.recommend(counts, trial)
    cost = trial.cost(trial.invitations(screening.ppv_in_records(counts, trial)[0]))
    likely = screening.chance_of_target(counts, trial, chosen=True) >= 0.8
    assert screening.chance_of_target(counts, trial)[place] >= 0.8
    assert cost[place] == cost[likely & (counts.flagged >= 30)].min() < cost[0]
    assert counts.flagged[screening.recommend(counts, replace(trial, target=1))] >= 30


def test_recommended_plans_reach_the_target_as_often_as_promised():
    few_cases = Setting(held_out=1000, prevalence=0.015, auc=0.85, needed=0.51)
    plain, corrected = (coverage(few_cases, 600, each)["reached"] for each in (False, True))
    assert plain < 0.8 <= corrected < 0.92


def test_each_remedy_is_just_enough():
    everyone = Counts(np.array([0.0]), np.array([32.0]), np.array([1755.0]), 32, 1787)
    trial = replace(TRIAL, records=50_000)
    assert screening.recommend(everyone, trial) is None

    def chance(each):
        return screening.chance_of_target(everyone, each)[0]

    remedies = screening.remedies(chance, trial)
    for name, step in {"records": -1, "uptake": -0.01, "target": 1}.items():
        value = getattr(remedies, name)
        chances = [
            screening.chance_of_target(everyone, replace(trial, **{name: each})) for each in (value, value + step)
        ]
        assert chances[0] >= 0.8 > chances[1]
    assert screening.remedies(chance, replace(trial, records=300)).uptake is None


@pytest.mark.parametrize(
    "change",
    [{"uptake": 25}, {"uptake": np.nan}, {"target": 0}, {"test_cost": -1}, {"prevalence": 1}, {"records": 10**30}],
)
def test_impossible_inputs_are_refused(change):
    with pytest.raises(InputError, match="must"):
        replace(TRIAL, **change)


def test_trial_sizes_of_the_worked_case():
    endpoint, ppv = Endpoint(effect=0.28), [1, 0.5, 16 / 130]
    assert trial_size.size_if_untested(endpoint, ppv).tolist() == [402, 1602, 26_438]
    assert trial_size.size_if_tested_first(endpoint, ppv).tolist() == [402] * 3
    assert trial_size.size_if_blood_stored(endpoint, ppv).tolist() == [402, 804, 3268]
    assert trial_size.size_if_untested(replace(endpoint, effect_in_others=0.5), 0) == 1602


def test_a_binary_endpoint_agrees_with_r():
    # power.prop.test(p1 = 0.5, p2 = 0.75, power = 0.9, tol = 1e-10)$n
    assert Endpoint(risks=(0.5, 0.75), power=0.9).cases_per_arm == pytest.approx(76.70693, abs=1e-4)
    with pytest.raises(InputError, match="different risks"):
        Endpoint(risks=(0.2, 0.2))
