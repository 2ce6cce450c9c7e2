"""From a study to a planner: whose risks, whose records, and how much drift."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.cache import remembered_for
from dashboard_core.data.read import Source
from dashboard_core.errors import InputError
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.phrases import counted, listed
from dashboard_core.scoring.choosing import CONSENSUS, choose_voters
from dashboard_core.scoring.matching.file import SecondFile
from dashboard_core.scoring.matching.opening import Chosen
from dashboard_core.scoring.risks import file_to_score, predictors_of
from dashboard_core.screening.invitations import Ranked, ranked_file
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.population import Population
from dashboard_core.screening.quotas import Quota
from dashboard_core.screening.waves import checked_sample, checked_waves
from dashboard_core.stats.drift import USUAL, Drift, drift_from, gap
from dashboard_core.stats.estimate import Z_95
from dashboard_core.stats.metrics import METRICS
from dashboard_core.stats.screening import Recruitment
from dashboard_core.study.study import Study
from dashboard_core.tables.consensus import consensus_rule
from dashboard_core.tables.verdict import calibration_flaws

# With fewer cases, or fewer others, a site's calibration line is mostly noise.
FEWEST_FOR_A_LINE = 10
CALIBRATION = ("calibration_intercept", "calibration_slope")
ANOTHER_ORDER = (
    "The invitations so far were cut from another list: the records, the model or the groups' thresholds have changed "
    "since. Someone could be invited twice. Go back to those, or remove the waves and plan for the rest from a file "
    "without the people who were invited."
)


def screened_by(results: Results, model: str, voters: Sequence[str] = (), at_least: int | None = None) -> EventRisks:
    """A model's held-out risks, or the consensus of the `voters`, who by default are all the task's risk models."""
    if model != CONSENSUS:
        if voters or at_least:
            raise InputError('Voters, and how many of them must agree, go only with the model "consensus".')
        return results.held_out(model)
    asked = [results.held_out(name) for name in dict.fromkeys(voters or results.models)]
    if not (risks := [held for held in asked if held.is_risk]):
        raise InputError("The consensus needs at least one model that gives risks.")
    return consensus_rule(risks, at_least)


def best_calibrated(results: Results) -> str:
    """The reference, unless it is clearly miscalibrated. Then one that is not, with the intercept and slope nearest."""

    def distance(name: str) -> tuple[bool, float]:
        held = results.held_out(name)
        intercept, slope = (held.measure(METRICS[key]).value for key in CALIBRATION)
        return bool(calibration_flaws(held)), float(np.nan_to_num(abs(intercept) + abs(slope - 1), nan=np.inf))

    names = results.risk_models
    if results.reference in names and not distance(results.reference)[0]:
        return results.reference
    return min(names, key=distance, default=results.reference)


def drift_of(results: Results, held: EventRisks, validations: Sequence[Study] = ()) -> Drift:
    """From the model's validations by site or period and on other cohorts, or else the usual."""
    gaps, sources = [], []
    fit = next((fit for fit in results.study.fits_of(results.task) if fit.name == held.name), None)
    if fit and (found := fit.sites_by()):
        everyone = results.event_view.of(results.task.target.observed(found.rows).beside(found.probabilities))
        known = ~np.isnan(everyone.risk)
        parts = [everyone.take(known & (found.site == code)) for code in np.unique(found.site[known])]
        if len(parts := [part for part in parts if part.fewest >= FEWEST_FOR_A_LINE]) > 1:
            # Each part is among everyone, which hides some of its difference from a new one.
            scale = np.array([[1], [2]]) * np.log(len(parts) / (len(parts) - 1)) / 2
            home = [everyone.take(known)]
            gaps += [gap(home, [part]) * np.exp(scale) for part in parts]
            sources.append(f'{len(parts)} groups of "{found.column}"')
    abroad = _gaps_abroad(results, held, validations) + _gap_from_the_original(results, held)
    sources += [counted(len(abroad), "external validation")] * bool(abroad)
    if not sources:
        return USUAL
    return drift_from(gaps + abroad, f"as measured over {listed(sources)} in this study, and in public cohorts")


def _gaps_abroad(results: Results, held: EventRisks, validations: Sequence[Study]) -> list[Floats]:
    gaps = []
    for other in validations:
        if not other.provenance or other.provenance.fingerprint != results.study.cohort.fingerprint:
            raise InputError("A study given for its drift must be an external validation of this one.")
        # It may have judged other tasks or models.
        with suppress(InputError):
            there = Results.of(other, other.task(**dict(results.task.key)), class_name=results.event_view.name)
            if (away := there.held_out(held.name).repeats)[0].fewest >= FEWEST_FOR_A_LINE:
                gaps.append(gap(held.repeats, away))
    return gaps


def _gap_from_the_original(results: Results, held: EventRisks) -> list[Floats]:
    """An external validation keeps the original's calibration, but not its mix of risks."""
    scores = results.study.provenance.scores if results.study.provenance else ()
    own = (results.task.key, results.event_view.name, held.name)
    before = {each.metric: each for each in scores if (each.task, each.view, each.model) == own}
    found = np.full((2, 3), np.nan)
    for place, key in enumerate(CALIBRATION, 1):
        if key in before:
            then, now = before[key], held.measure(METRICS[key])
            errors = np.array([then.upper - then.lower, now.upper - now.lower]) / (2 * Z_95)
            found[:, place] = now.value - then.estimate, errors @ errors
    return [found] if np.isfinite(found.sum(axis=0)).any() else []


def population_of(
    results: Results,
    model: str,
    voters: Sequence[str] = (),
    at_least: int | None = None,
    validations: Sequence[Study] = (),
) -> Population:
    held = screened_by(results, model, voters, at_least)
    fit = next((fit for fit in results.study.fits_of(results.task) if fit.name == model), held)
    key = ("drift", results.view, *validations)
    drift = remembered_for(fit, key, lambda: drift_of(results, held, validations))
    return Population(held, results, drift=drift, voters=voters, at_least=at_least)


def side_by_side(results: Results, trial: Recruitment) -> pd.DataFrame:
    """The recommended plan of every model, in every predictor set for the same outcome and cohort."""
    study, key, parts = results.study, results.task.key, []
    for task in study.find_tasks(outcome=key.outcome, cohort=key.cohort):
        there = Results.of(study, task, class_name=results.event_view.name)
        parts += [Planner(population_of(there, name), trial).plan() for name in there.risk_models]
    table = pd.concat(parts, ignore_index=True)
    return table[list(dict.fromkeys(["predictor_set", "model", *table]))]


def quota_of(by: str | None, least_shares: Mapping[str, float] | None, equal_sensitivity: bool) -> Quota | None:
    if least_shares and equal_sensitivity:
        raise InputError("Choose least shares or an equal sensitivity, not both.")
    if not (least_shares or equal_sensitivity):
        return None
    if by is None:
        raise InputError("A least share or an equal sensitivity needs a column to group by (--by).")
    return Quota(by, tuple((least_shares or {}).items()))


def require_same_order(people: Population, order: str) -> None:
    if order and people.records and order != people.order:
        raise InputError(ANOTHER_ORDER)


def planner_for(
    study: Study,
    model: str,
    *,
    outcome: str | None = None,
    predictor_set: str | None = None,
    cohort: str | None = None,
    class_name: str | None = None,
    voters: Sequence[str] = (),
    at_least: int | None = None,
    file: Source | SecondFile | None = None,
    matching: Chosen = None,
    keep: Sequence[str] | None = None,
    validations: Sequence[Study] = (),
    by: str | None = None,
    least_shares: Mapping[str, float] | None = None,
    equal_sensitivity: bool = False,
    waves: Sequence[Sequence[float]] = (),
    sample: Sequence[float] | None = None,
    order: str = "",
    notes: list[str] | None = None,
    **recruitment: Any,
) -> Planner:
    """`recruitment` is as in `Recruitment`: records, target, uptake, invite_cost, test_cost and the rest.

    A `file` holds the team's records, or with `records` a sample of that many. What is amiss in it goes into `notes`.
    Each of the `waves` is the numbers invited, tested and found, in the `order` that a saved plan names.
    """
    task = study.task(outcome, predictor_set, cohort)
    results = Results.of(study, task, class_name=class_name)
    people = population_of(results, model, voters, at_least, validations)
    records: Ranked | None = None
    if file is not None:
        named = (voters or results.risk_models) if model == CONSENSUS else ()
        models = choose_voters(study, model, named, **dict(task.key))
        opened = file if isinstance(file, SecondFile) else file_to_score(models, file, matching)
        also = [by] if by in opened.headers and all(each.name != by for each in predictors_of(models)) else []
        view = results.event_view.name
        records, said = ranked_file(models, opened, results.prevalence, keep, view, at_least, also)
        if notes is not None:
            notes += said
    people = replace(people, records=records, quota=quota_of(by, least_shares, equal_sensitivity))
    if "records" not in recruitment:
        if records is None:
            raise InputError("A plan needs the number of records (--records), or the records themselves (--file).")
        recruitment["records"] = people.by_risk.rows.size
    if order and records is None:
        raise InputError("This plan was made from records, which are not saved with it. Give the same file (--file).")
    require_same_order(people, order if waves or sample else "")
    return Planner(people, Recruitment(**recruitment), checked_waves(waves), checked_sample(sample))


def screen(study: Study, model: str, *, threshold: float | None = None, **options: Any) -> pd.DataFrame:
    """The recommended plan, or the plan at `threshold`. The other options are those of `planner_for`."""
    return planner_for(study, model, **options).plan(threshold)
