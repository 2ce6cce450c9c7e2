"""How far do cohorts drift, and do plans that allow for it hold elsewhere? Run with `python -m benchmarks.drift`.

A logistic model is cross-validated in one part of a public cohort, and a plan is made at 80%. It is carried out on
200,000 records like the people of another part, with their real outcomes and the uptake as guessed. The drift that a
plan allows for is measured on the other three cohorts alone. With own sites, the parts that are not judged count too.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import bdtrc, expit

from benchmarks.process import SHARED
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.screening.invitations import Ranked
from dashboard_core.screening.planner import Planner
from dashboard_core.screening.population import Population
from dashboard_core.stats.drift import Drift, drift_from, gap, variances
from dashboard_core.stats.held_out import HeldOut
from dashboard_core.stats.regression import fit_regression
from dashboard_core.stats.sampling import Sampling
from dashboard_core.stats.screening import Recruitment
from tests.acceptance.cohorts import AUGMENTED, GUSTO, SIMPLE, STROKE

RECORDS, UPTAKE, FOLDS, PAIRS = 200_000, 0.25, 5, 48
FEWEST_PEOPLE, FEWEST_CASES = 400, 50
# Targets, as shares of the cases that inviting everyone would enrol in the planning part.
TARGETS = (0.1, 0.25, 0.4)
PLANS = ("as the cohort", "with drift", "with records", "with own sites")


class Pair(NamedTuple):
    home: HeldOut
    away: HeldOut
    parts: tuple[int, int]


def _read(name: str) -> pd.DataFrame:
    return pd.read_csv(SHARED / "cohorts" / f"{name}.csv")


def _settings() -> Iterator[tuple[str, pd.DataFrame, pd.Series, pd.Series]]:
    """Each is a cohort's name, its predictors, its outcome and its parts."""
    nhanes = pd.concat([_read("nhanes_vitd_2011_2014"), _read("nhanes_vitd_2015_2018")], ignore_index=True)
    for predictors in (SIMPLE, AUGMENTED):
        for outcome in ("vitamin_d_below_25", "vitamin_d_below_50"):
            yield "NHANES cycles", nhanes[list(predictors)], nhanes[outcome], nhanes["survey_cycle"]
    stroke = _read("ist_stroke").dropna(subset="dead_or_dependent_6_months")
    yield "Stroke trial countries", stroke[list(STROKE)], stroke["dead_or_dependent_6_months"], stroke["country"]
    gusto = _read("gusto")
    yield "GUSTO regions", gusto[list(GUSTO)], gusto["day30"], gusto["regl"]
    breast = _read("rotterdam")
    time, ended = breast["rtime"].where(breast["recur"] == 1, breast["dtime"]), breast[["recur", "death"]].any(axis=1)
    known = breast[ended | (time > 1826)].assign(nodes=lambda people: np.log1p(people["nodes"]))
    years = pd.qcut(known["year"], 5)
    yield (
        "Rotterdam years",
        known[["age", "meno", "size", "grade", "nodes"]],
        (ended & (time <= 1826))[known.index],
        years,
    )


def _risks(x: np.ndarray, event: np.ndarray, train: np.ndarray) -> np.ndarray:
    """Everyone's, from a lightly penalised logistic model. Gaps take the training mean."""
    centre = np.nansum(x[train], axis=0) / np.maximum(np.isfinite(x[train]).sum(axis=0), 1)
    design = np.nan_to_num(x - centre)
    design = np.column_stack([np.ones(len(x)), design / np.maximum(design[train].std(axis=0), 0.3)])
    penalty = np.append(0, np.full(x.shape[1], 5.0))
    fitted = fit_regression(design[train], event[train], Sampling.of(train.size), penalty=penalty, tolerance=1e-6)
    return expit(design @ fitted.coefficients[:, 1])


def all_pairs() -> dict[str, list[Pair]]:
    random, found = np.random.default_rng(0), dict[str, list[Pair]]()
    for name, predictors, outcome, part in _settings():
        x, event = pd.get_dummies(predictors, drop_first=True).to_numpy(float), outcome.to_numpy() == 1
        parts = [
            rows
            for rows in part.groupby(part).indices.values()
            if rows.size >= FEWEST_PEOPLE and min(event[rows].sum(), (~event[rows]).sum()) >= FEWEST_CASES
        ]
        homes, everyone = [], []
        for rows in parts:
            fold, risk = random.permutation(rows.size) % FOLDS, np.empty(rows.size)
            for each in range(FOLDS):
                risk[fold == each] = _risks(x[rows], event[rows], np.flatnonzero(fold != each))[fold == each]
            homes.append(HeldOut.of(event[rows], risk))
            everyone.append(_risks(x, event, rows))
        for home, away in random.permutation(list(permutations(range(len(parts)), 2)))[:PAIRS]:
            rows = parts[away]
            found.setdefault(name, []).append(
                Pair(homes[home], HeldOut.of(event[rows], everyone[home][rows]), (home, away))
            )
    return found


def carried_out(planner: Planner, away: HeldOut) -> dict[str, float] | None:
    """The chance that the flagged are enough, and what is spent before the target is met or they run out."""
    if (threshold := planner.recommended) is None:
        return None
    trial, cases = planner.trial, away.event[np.argsort(-away.risk)][: (away.risk >= threshold).sum()]
    scale, each = RECORDS / away.risk.size, trial.invite_cost + UPTAKE * trial.test_cost
    in_order = min(np.searchsorted(cases.cumsum() * scale * UPTAKE, trial.target) + 1, cases.size)
    any_order = min(trial.target / (scale * UPTAKE * max(cases.mean() if cases.size else 0, 1e-9)), cases.size)
    enrolled = max(min(cases.sum() * scale * UPTAKE, trial.target), 1)
    return {
        "reached": bdtrc(trial.target - 1, RECORDS, UPTAKE * cases.sum() / away.risk.size),
        "list": cases.size * scale,
        "any_order": any_order * scale * each / enrolled,
        "in_order": in_order * scale * each / enrolled,
    }


def judged(pair: Pair, drift: Drift, own: Drift) -> Iterator[dict[str, Any]]:
    people = Population(EventRisks("logistic", np.arange(pair.home.risk.size), (pair.home,)), drift=drift)
    order = np.argsort(-pair.away.risk)
    # Only the risks of the records are needed here.
    with_records = replace(people, records=Ranked(None, pair.away.risk, order, -pair.away.risk[order]))  # type: ignore[arg-type]
    for share in TARGETS:
        trial = Recruitment(
            RECORDS, round(RECORDS * UPTAKE * pair.home.event.mean() * share), UPTAKE, 2, 40, uptake_doubt=0
        )
        planners = Planner(people, replace(trial, drift=0)), Planner(people, trial), Planner(with_records, trial)
        with_sites = Planner(replace(people, drift=own), trial)
        results = [carried_out(planner, pair.away) for planner in (*planners, with_sites)]
        for plan, result in zip(PLANS, results, strict=True):
            row: dict[str, Any] = {"plan": plan, "made": result is not None}
            if result and (old := results[0]):
                row |= {name: result[name] / old["any_order"] for name in ("any_order", "in_order")}
                row |= {"list": result["list"] / max(old["list"], 1)}
            yield row | {"reached": result["reached"] if result else np.nan}


def main() -> None:
    pairs = all_pairs()
    gaps = {name: [gap([pair.home], [pair.away]) for pair in each] for name, each in pairs.items()}
    squares = pd.DataFrame({name: variances(each) for name, each in gaps.items()}, index=["mix", "level", "slope"])
    print(np.sqrt(squares.assign(Usual=squares.mean(axis=1))).T.round(2), end="\n\n")
    rows = []
    for name, each in pairs.items():
        drift = Drift(*np.sqrt(squares.drop(columns=name).mean(axis=1)))
        for pair in each:
            apart = [found for other, found in zip(each, gaps[name], strict=True) if pair.parts[1] not in other.parts]
            rows += [{"cohort": name, **row} for row in judged(pair, drift, drift_from(apart, "", drift))]
    table = pd.DataFrame(rows)
    summary = {"tried": ("made", "size"), "made": ("made", "sum"), "reached": ("reached", "mean")}
    summary |= {name: (name, "median") for name in ("list", "any_order", "in_order")}
    print("The list's length, and the cost of a case, are medians as multiples of the first plan's in any order.")
    both = pd.concat([table, table.assign(cohort="All")])
    print(both.groupby(["cohort", "plan"], sort=False).agg(**summary).round(3).to_string())


if __name__ == "__main__":
    main()
