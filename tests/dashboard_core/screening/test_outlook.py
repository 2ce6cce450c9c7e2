"""Plans that allow for drift, groups, questions and waves, against brute force on simulated people."""

import io
from dataclasses import replace

import docx
import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from benchmarks.waves import simulate
from dashboard_core import (
    InputError,
    evaluate,
    plan_document,
    planner_for,
    run_study,
    score,
    screen,
    simple_spec,
    two_stages,
    validate,
    who_in_words,
)
from dashboard_core.evaluation.results import Results
from dashboard_core.screening.planning import best_calibrated
from dashboard_core.screening.waves import Sample, Wave
from dashboard_core.stats.drift import USUAL, gap, variances
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.study.robustness import SiteValidation
from tests.cohorts import cohort_from, simulated_frame

TRIAL = {"target": 150, "uptake": 0.25, "invite_cost": 2, "test_cost": 40}
SIMPLE = {"predictor_set": "Records", **TRIAL}


@pytest.fixture(scope="module")
def study(pool):
    sets = [{"name": "Records", "columns": ["smoker", "region", "bmi"]}]
    sets.append({"name": "Asked", "columns": [*sets[0]["columns"], "age"]})
    spec = simple_spec("marker", below=35, algorithms=["logistic"], validation="holdout").changed(predictor_sets=sets)
    return run_study(cohort_from(simulated_frame(8000)), spec, pool=pool)


@pytest.fixture(scope="module")
def records():
    return simulated_frame(20_000, seed=7)


@pytest.fixture(scope="module")
def planner(study, records):
    return planner_for(study, "logistic", file=records, **SIMPLE)


def test_the_drift_between_settings_is_recovered_and_chance_is_not_taken_for_it():
    random = np.random.default_rng(0)

    def setting(mix=0.0, level=0.0, people=1500):
        odds = random.normal(mix - 1, 1, people)
        return [HeldOut.of(random.random(people) < expit(odds + level), expit(odds))]

    home = setting(people=20_000)
    found = np.sqrt(variances([gap(home, setting(*random.normal(0, [0.2, 0.5]))) for _ in range(80)]))
    assert found == pytest.approx([0.2, 0.5, 0], abs=0.07)


def test_the_chance_is_that_of_simulating_what_it_assumes(study, records, planner):
    risk, random = score(study, records, "logistic", predictor_set="Records")["risk"], np.random.default_rng(1)
    plan, line = planner.plan().iloc[0], planner.people.line
    odds = logit(risk[risk >= plan["threshold"]].to_numpy()) - line.centre
    spread = line.covariance + np.diag([USUAL.level, USUAL.slope]) ** 2
    level, slope = random.multivariate_normal(line.coefficients, spread, 3000).T
    cases = expit(level[:, None] + slope[:, None] * odds).sum(axis=1) * random.beta(25, 75, 3000)
    assert plan["flagged_records"] == odds.size == len(planner.waiting.invitations(plan["threshold"]))
    assert plan["chance_of_target"] == pytest.approx(np.mean(random.poisson(cases) >= 150), abs=0.03)
    assert plan["ppv"] == pytest.approx(np.mean(records["marker"][risk >= plan["threshold"]] < 35), abs=0.04)


def test_drift_and_doubt_each_lower_the_threshold(study):
    def threshold(**doubts):
        return screen(study, "logistic", records=20_000, **SIMPLE, **doubts)["threshold"].item()

    assert threshold(drift=0, uptake_doubt=0) > threshold(drift=0) > threshold() > threshold(drift=2)


def test_a_validation_that_differs_widens_the_drift(study, records):
    other = validate(study, records[:4000].assign(marker=records["marker"] - 9).to_csv(index=False).encode())
    for source, more in ((study, {"validations": [other]}), (other, {})):
        drift = planner_for(source, "logistic", records=20_000, **SIMPLE, **more).people.drift
        assert drift.level > 1.5 * USUAL.level and "1 external validation" in drift.source


def test_sites_that_differ_widen_the_drift_and_sites_that_do_not_narrow_it(study):
    task, random = study.task(predictor_set="Records"), np.random.default_rng(0)
    fit = study.fit(task, "logistic")
    held, site = fit.held_out[0], random.integers(6, size=fit.held_out[0].rows.size)

    def level(spread):
        risk = expit(logit(held.probabilities[:, 1]) + spread * (site % 2 * 2 - 1))
        found = SiteValidation("site", tuple("ABCDEF"), held.rows, site, np.column_stack([1 - risk, risk]), "")
        checked = replace(study, fits=(replace(fit, sites=(found,)),))
        return planner_for(checked, "logistic", records=20_000, **SIMPLE).people.drift.level

    assert level(0) < USUAL.level < level(1.5)


def test_a_stated_prevalence_is_that_of_the_records(study, records):
    plan = screen(study, "logistic", file=records, prevalence=0.03, threshold=0, **SIMPLE)
    assert plan["ppv"].item() == pytest.approx(0.03)


def test_the_first_wave_shows_a_wrong_uptake_and_the_revised_plan_keeps_its_chance():
    found = simulate(25)
    assert found["noticed"] > 0.9 and found["first_reached"] < 0.55
    assert found["revised_reached"] == pytest.approx(found["revised_stated"], abs=0.15)


def test_no_one_is_in_two_waves_or_in_a_wave_and_the_sample(planner):
    first = replace(planner, sample=Sample(planner.recommended, 500))
    one = first.next_wave()
    second = replace(first, waves=(Wave(len(one), 20, 2),))
    everyone = pd.concat([one, first.sampled(), second.next_wave(0, 20_000)])
    assert everyone["row"].is_unique and len(everyone) == 20_000
    assert first.sampled()["risk"].max() < planner.recommended <= one["risk"].min()
    rich = replace(planner, sample=Sample(planner.recommended, 1500, 400, 120)).plan(planner.recommended)
    assert rich["sensitivity_upper"].item() < planner.plan()["sensitivity"].item()


def test_the_list_is_described_by_its_most_uneven_grouping(records, planner):
    listed = records.iloc[planner.waiting.invitations(planner.recommended)["row"] - 1]
    table = planner.reach(by="smoker").set_index("group")
    assert table.at["Yes", "share_of_list"] == pytest.approx((listed["smoker"] == "Yes").mean())
    cases = [((each["marker"] < 35) & (each["smoker"] == "Yes")).sum() for each in (listed, records)]
    assert table.at["Yes", "expected_sensitivity"] == pytest.approx(cases[0] / cases[1], abs=0.05)
    assert planner.grouping() == "smoker" and "marker" not in planner.people.groupings


def test_least_shares_hold_all_the_way_down_the_list_and_cost_more(study, records, planner):
    fair = planner_for(study, "logistic", file=records, by="site", least_shares={"A": 0.45, "B": 0.3}, **SIMPLE)
    listed = fair.waiting.invitations(fair.recommended)
    assert len(listed) == fair.plan()["flagged_records"].item() and (listed["risk"] >= listed["group_threshold"]).all()
    for part in (listed, listed[: len(listed) // 2]):
        assert (part["site"] == "A").mean() > 0.44 and (part["site"] == "B").mean() > 0.29
    extra = fair.plan()["cost_in_order"].item() - planner.plan()["cost_in_order"].item()
    assert f"costs {extra:,.0f} more" in who_in_words(fair) and "By your choice" in listed["why_thresholds_differ"][0]
    with pytest.raises(InputError, match='"A" cannot be 45% of this list'):
        fair.plan(0.01)


def test_equal_sensitivity_is_equal_in_new_people(study, records):
    fair = planner_for(study, "logistic", file=records, by="smoker", equal_sensitivity=True, **SIMPLE)
    flagged = records.index.isin(fair.waiting.invitations(0.2)["row"] - 1)
    found = records.assign(flagged=flagged).query("marker < 35").groupby("smoker")["flagged"].mean()
    assert found["No"] == pytest.approx(found["Yes"], abs=0.06)


@pytest.mark.parametrize("with_file", [False, True])
def test_two_stages_take_what_they_say_in_new_people(study, records, planner, with_file):
    own = planner if with_file else planner_for(study, "logistic", records=20_000, **SIMPLE)
    own = replace(own, trial=replace(own.trial, test_cost=200))
    plain, asking = two_stages(own, 0.1, 0.9).itertuples()
    first, second = (score(study, records, "logistic", predictor_set=name)["risk"] for name in ("Records", "Asked"))
    asked = first.nlargest(int(asking.asked)).index
    invited = asked[second[asked] >= asking.second_threshold]
    assert first[asked].min() >= asking.first_threshold and asking.cost < plain.cost
    assert 0.9 * invited.size == pytest.approx(asking.invitations, rel=0.15)
    assert 0.9 * 0.25 * (records["marker"][invited] < 35).sum() == pytest.approx(150, rel=0.15)
    assert asking.cost == pytest.approx(2.1 * asking.asked + 52 * asking.invitations)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"waves": [(100, 20, 5), (50, 60, 1)]}, "Wave 2 has 60 tested"),
        ({"waves": [(100, -1, 0)]}, "none below 0"),
        ({"waves": [(20_001, 0, 0)]}, "only 20,000 eligible"),
        ({"sample": (0.2, 19_000)}, "a tenth of the records"),
        ({"by": "region", "least_shares": {"East": 0.6, "North": 0.6}}, "add up to 120%"),
        ({"by": "region", "least_shares": {"West": 0.1}}, 'no group "West"'),
        ({"by": "marker", "equal_sensitivity": True}, 'grouped by "marker"'),
    ],
)
def test_what_cannot_be_true_is_named(study, options, named):
    with pytest.raises(InputError, match=named):
        screen(study, "logistic", records=20_000, **SIMPLE, **options)


@pytest.mark.parametrize("wave", [(500, 0, 0), (500, 500, 0), (500, 500, 500), (20_000, 900, 100)])
def test_extreme_waves_still_give_a_plan_and_a_document(study, wave):
    planner = planner_for(study, "logistic", records=20_000, waves=[wave], **SIMPLE)
    assert (planner.plan()["chance_of_target"].item() > 0.5) == (wave[2] >= 150)
    assert b"nan" not in plan_document(planner, "html")


def test_the_document_has_the_plans_figures_and_no_ones_number(planner):
    plan, word = planner.plan().iloc[0], docx.Document(io.BytesIO(plan_document(planner, "docx")))
    text = " ".join(each.text for each in word.element.xpath("//w:t"))
    for said in (f"{plan['cost_in_order']:,.0f}", f"next {plan['next_wave']:,.0f} people", 'By "smoker"', "drift"):
        assert said in text and said.replace('"', "&#34;") in plan_document(planner, "html").decode()
    assert not set(planner.next_wave()["person"]) & set(text.split())


def test_a_miscalibrated_reference_is_not_the_default():
    random = np.random.default_rng(0)
    true = random.uniform(0.05, 0.4, 2000)
    frame = pd.DataFrame({"case": 1 * (random.random(2000) < true), "double": 2 * true, "right": true})
    study = evaluate(cohort_from(frame), "case", ["double", "right"])
    results = Results.of(study, study.task())
    assert (results.reference, best_calibrated(results)) == ("double", "right")
