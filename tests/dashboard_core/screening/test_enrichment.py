"""Plans for a trial that waits for events, on simulated people."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import betabinom, binom

from dashboard_core import InputError, evaluate, screen
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.screening.answer import plan_in_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.planning import planner_for
from dashboard_core.screening.population import Population
from dashboard_core.stats.censoring import allow_for_censoring
from dashboard_core.stats.follow_up import FollowUp
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.screening import Recruitment
from dashboard_core.stats.trial_size import Endpoint
from tests.cohorts import FOLLOW_UP, cohort_from, followed_frame, incidence

TRIAL = {"records": 50_000, "target": 400, "uptake": 0.25, "invite_cost": 2, "test_cost": 40, "participant_cost": 900}
TRIAL |= {"drift": 0, "uptake_doubt": 0}


def judged(frame):
    return evaluate(cohort_from(frame), "status", ["risk"], **FOLLOW_UP)


@pytest.fixture(scope="module")
def people():
    frame = followed_frame(4000)
    return frame.assign(risk=np.where(frame["smoker"] == "Yes", 0.6, 0.3))


@pytest.fixture(scope="module")
def planner(people):
    return planner_for(judged(people), "risk", **TRIAL)


def test_those_censored_early_are_not_taken_to_be_free_of_the_event(people, planner):
    flagged, plan = people[people["risk"] > 0.5], planner.plan(0.5).iloc[0]
    assert planner.plan(0)["ppv"].item() == pytest.approx(incidence(people), abs=1e-9)
    assert plan["ppv"] == pytest.approx(incidence(flagged), abs=0.015)
    assert plan["sensitivity"] == pytest.approx(len(flagged) * incidence(flagged) / 4000 / incidence(people), abs=0.015)


def test_everyone_who_comes_is_a_participant_and_no_one_is_tested(planner):
    plan, said = planner.plan(0.5).iloc[0], plan_in_words(planner, 0.5)
    assert plan["cost"] == pytest.approx(plan["invitations"] * (2 + 0.25 * (40 + 900)))
    assert "will have the event by 5 years" in said and f"enrol {plan['participants_for_chance']:,}" in said
    assert "test" not in said and "case" not in said and not planner.fates(0.5)["fate"].str.contains("case").any()


def test_the_number_to_enrol_is_beta_binomial_in_the_effective_counts():
    def plan(censored):
        status = ["relapse"] * 30 + ["censored"] * (70 + censored)
        followed = [2] * 30 + [6] * 70 + [1] * censored
        frame = pd.DataFrame({"status": status, "followed": followed, "risk": np.linspace(0.2, 0.4, len(status))})
        study = evaluate(cohort_from(frame), "status", ["risk"], **FOLLOW_UP | {"competing": []})
        return screen(study, "risk", threshold=0, **TRIAL | {"records": 6000}).iloc[0]

    sizes = np.arange(1300, 1700)
    exact = sizes[betabinom.sf(399, sizes, 30.5, 70.5) >= 0.8][0]
    whole, diluted = plan(0), plan(900)
    assert whole["participants_for_chance"] == pytest.approx(exact, abs=2)
    # People who left before any event tell nothing, however many they are.
    assert diluted["participants_for_chance"] == pytest.approx(exact, rel=0.005)
    assert diluted["chance_of_target"] == pytest.approx(whole["chance_of_target"], abs=0.01)


def test_the_recommended_plan_gives_its_events_as_often_as_promised():
    """The best of many thresholds is partly lucky: taken at its word, it would give about 62%."""
    random, chances = np.random.default_rng(0), []
    everyone = 1 - np.exp(-0.3 * np.exp(random.normal(0, 0.2, 50_000)))
    for _ in range(100):
        risk = random.choice(everyone, 1000)
        event, leaving = random.exponential(1 / -np.log1p(-risk)), random.exponential(1.6, risk.size)
        follow_up = FollowUp(np.minimum(event, leaving), 1 * (event <= leaving), 1.0)
        held = HeldOut(follow_up.event, risk, allow_for_censoring(Sampling.of(risk.size), follow_up))
        trial = Recruitment(**TRIAL | {"records": 200_000})
        plan = Planner(Population(EventRisks("true", np.arange(risk.size), (held,))), trial).plan().iloc[0]
        chances.append(binom.sf(399, plan["participants_for_chance"], everyone[everyone >= plan["threshold"]].mean()))
    assert np.mean(chances) == pytest.approx(0.8, abs=0.08)


def test_drift_asks_for_more_participants_and_waves_are_refused(people):
    study, doubting = judged(people), TRIAL | {"drift": 1}
    sure, unsure = (screen(study, "risk", threshold=0.5, **each).iloc[0] for each in (TRIAL, doubting))
    assert unsure["participants_for_chance"] > 1.05 * sure["participants_for_chance"]
    with pytest.raises(InputError, match="waits for events"):
        screen(study, "risk", waves=[(100, 20, 5)], **TRIAL)


def test_designs_take_schoenfelds_events(planner):
    designs = planner.designs(0.5, Endpoint(hazard_ratio=0.75)).set_index("design")
    assert designs["events"].tolist() == [380, 380]
    arms = designs["participants"] / 2
    assert (arms * (designs["risk"] + 1 - (1 - designs["risk"]) ** 0.75)).tolist() == pytest.approx([380, 380], abs=1)
    assert designs["participants"].is_monotonic_increasing
    with pytest.raises(InputError, match="hazard ratio"):
        planner.designs(0.5, Endpoint(0.3))
