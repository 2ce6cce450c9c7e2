"""Records first, then a few questions to those flagged, then the test."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import paired
from dashboard_core.phrases import counted, quoted
from dashboard_core.screening.answer import amount, chance_words
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.planning import best_calibrated, population_of
from dashboard_core.screening.population import Population, at_prevalence
from dashboard_core.stats.net_benefit import FEWEST_TRUE_POSITIVES
from dashboard_core.stats.outlook import Outlook, Pool, with_range
from dashboard_core.stats.screening import FEWEST_FLAGGED, THRESHOLDS, round_up
from dashboard_core.tables.rows import Row, from_rows, with_limits
from dashboard_core.wording.words import label_of, number_words

COLUMNS = (
    "questions predictor_set model first_threshold second_threshold asked invitations tests cost cost_lower cost_upper "
    "chance_of_target note"
)
NO_LARGER_SET = (
    "Two stages need a second predictor set, with all of this one's predictors and the answers to some questions. "
    "Add one on the Train page for each number of questions that you would consider."
)
NO_PLAN = "No thresholds give the chance wanted."
MORE_COME = "Part of any saving is from your numbers, by which more people come if they are asked questions first."
# The second thresholds that are tried turn away about these shares of everyone.
TURNED_AWAY = np.array([0.3, 0.5, 0.65, 0.75, 0.82, 0.88, 0.92, 0.95, 0.97])


def larger_sets(results: Results) -> list[Results]:
    """The tasks whose predictors add to this one's, with the fewest first."""
    study, task = results.study, results.task
    tasks = study.find_tasks(outcome=task.key.outcome, cohort=task.key.cohort)
    found = [
        Results.of(study, each, class_name=results.event_view.name)
        for each in sorted(tasks, key=lambda each: len(each.predictors))
        if set(each.predictors) > set(task.predictors)
    ]
    return [each for each in found if each.risk_models and np.intersect1d(each.rows, results.rows).size]


def two_stages(
    planner: Planner, question_cost: float, response: float, uptake_after: float | None = None
) -> pd.DataFrame:
    """The cheapest pair of thresholds for each larger predictor set, after the plan with no questions.

    Asking someone costs an invitation and `question_cost` a question. A share `response` answer, and those who are then
    invited come at `uptake_after`, by default the usual uptake. Every row is from the start, working down the list.
    """
    if not 0 <= question_cost < math.inf:
        raise InputError("The cost of a question must be a number that is 0 or more.")
    if not 0 < response <= 1:
        raise InputError("The response must be above 0 and at most 1. Write 60% as 0.6.")
    after = replace(planner.trial, uptake=planner.trial.uptake if uptake_after is None else uptake_after)
    people, results = planner.people, planner.people.results
    if results is None or not (larger := larger_sets(results)):
        raise InputError(NO_LARGER_SET)
    start = Planner(people, planner.trial)
    rows = [{"questions": 0, "predictor_set": results.task.key.predictor_set, "model": people.held.name}]
    rows[0] |= {"note": NO_PLAN} if start.recommended is None else _row(start, start.outlook, start.recommended)
    for there in larger:
        model = people.held.name if people.held.name in there.risk_models else best_calibrated(there)
        questions = len(there.task.predictors) - len(results.task.predictors)
        asking = planner.trial.invite_cost + questions * question_cost
        plans = _plans(Planner(people, after), population_of(there, model), asking, response)
        best = min(plans, key=lambda row: row["cost"], default={"note": NO_PLAN})
        best = {"note": MORE_COME * (response * after.uptake > planner.trial.uptake)} | best
        rows.append({"questions": questions, "predictor_set": there.task.key.predictor_set, "model": model, **best})
    return from_rows(rows, COLUMNS)


def _plans(planner: Planner, second: Population, asking: float, response: float) -> Iterator[Row]:
    """For each second threshold, the highest first one that leaves the chance wanted."""
    first, trial = planner.held, planner.trial
    _, here, there = np.intersect1d(first.rows, second.held.rows, return_indices=True)
    pairs = paired(first.risks, second.held.risks)
    priority, risk = (np.concatenate([pair[side][rows] for pair in pairs]) for side, rows in enumerate((here, there)))
    order = np.argsort(-priority, kind="stable")
    priority, risk, rows = priority[order].astype(float), risk[order].astype(float), here[order % here.size]
    weight = first.sampling.enrolled.weight[rows]
    if planner.people.records:
        weight = _like_the_records(priority, weight, planner.outlook.pool)
    else:
        weight = at_prevalence(weight, second.line.risk(risk), trial.prevalence)
    pool = Pool.of(priority, risk, weight, planner.people.effective_size)
    answering = replace(trial, uptake=trial.uptake * response)
    for passing in np.unique(THRESHOLDS[THRESHOLDS.searchsorted(np.quantile(risk, TURNED_AWAY), "right") - 1]):
        outlook = Outlook(pool, second.line, planner.people.drift, answering, passing=passing)
        if (likely := THRESHOLDS[outlook.chance(THRESHOLDS) >= trial.chance]).size:
            threshold = float(likely[-1]) if pool.depth(likely[-1]) < 1 - 1e-9 else 0.0
            both = (priority >= threshold) & (risk >= passing)
            people, cases = both.sum() / len(pairs), first.event[rows][both].sum() / len(pairs)
            if people >= FEWEST_FLAGGED and cases >= FEWEST_TRUE_POSITIVES:
                yield _row(planner, outlook, threshold, asking, response) | {"second_threshold": passing}


def _like_the_records(priority: Floats, weight: Floats, records: Pool) -> Floats:
    """The records have no answers, so the held-out people stand for those of them with a like first risk."""
    cuts = np.unique(np.quantile(priority, [0.2, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95, 0.98], method="higher"))
    band = cuts.searchsorted(priority, "right")
    wanted = -np.diff([1, *records.depth(cuts), 0])
    return weight * np.maximum(wanted[band], 1e-9) / np.bincount(band, weight)[band]


def _row(planner: Planner, outlook: Outlook, threshold: float, asking: float | None = None, response: float = 1) -> Row:
    trial, depth = planner.trial, np.minimum(outlook.needed, 1)
    reached = depth * trial.eligible_records
    invited = outlook.pool.at(outlook.invited, depth[:, None])[:, 0] * trial.eligible_records * response
    cost = planner.cost(np.round(invited)) + np.round(reached) * (asking or 0)
    chance = planner.at(threshold)["chance_of_target"] if asking is None else outlook.chance(np.array([threshold]))
    return {
        "first_threshold" if asking is not None else "second_threshold": threshold,
        "asked": np.round(reached[0]) * (asking is not None),
        "invitations": np.round(invited[0]),
        "tests": float(round_up(np.round(invited[0]) * trial.uptake)),
        **with_limits("cost", with_range(cost)),
        "chance_of_target": chance.item(),
    }


def stages_in_words(planner: Planner, table: pd.DataFrame) -> str:
    results, plain, asking = planner.people.results, table.iloc[0], table.iloc[1:].dropna(subset="cost")
    if results is None or asking.empty:
        return "No plan with questions has the chance wanted, since those who do not answer are lost."
    best = asking.loc[asking["cost"].idxmin()]
    task = results.study.task(**dict(results.task.key) | {"predictor_set": best.predictor_set})
    names = quoted([name for name in task.predictors if name not in results.task.predictors], 8)
    first, second = (number_words("threshold", best[f"{each}_threshold"]) for each in ("first", "second"))
    lead = "Questions do not pay at these costs. The best with them:" if best.cost >= plain.cost else "Questions pay:"
    return (
        f"{lead} ask {counted(int(best.questions), 'question')} ({names}) of those flagged at {first}, highest risk "
        f'first. Score the answers with {label_of(best.model)} on "{best.predictor_set}", and invite at {second}. '
        f"Expect to ask {amount(best.asked)} and test {amount(best.tests)}, at a cost of {amount(best.cost)}"
        + (f" against {amount(plain.cost)} with no questions" if math.isfinite(plain.cost) else "")
        + f". The chance is {chance_words(best.chance_of_target)}. {best.note}"
    ).strip()
