"""In plain words: which model did best, is the difference real, can the risks be trusted, do more predictors help?"""

import re
from dataclasses import dataclass

import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import EventRisks
from dashboard_core.evaluation.views import class_views
from dashboard_core.learners import model_label
from dashboard_core.phrases import listed
from dashboard_core.stats.metrics import DIFFERENCES, METRICS
from dashboard_core.tables.added_value import whether_it_helps
from dashboard_core.tables.comparison import comparison, family, stand_ins, with_every_model
from dashboard_core.tables.extraordinary import open_doubt
from dashboard_core.tables.performance import performance
from dashboard_core.tables.rows import Row, from_rows
from dashboard_core.wording.words import interval_text

# With very many people any flaw is significant, so it must also be large enough to matter.
LEAST_FLAW = 0.1
WITHHELD = "No verdict until the predictors are confirmed as known in time"


@dataclass(frozen=True)
class Yardstick:
    metric: str
    difference: str
    best: str

    @property
    def higher_is_better(self) -> bool:
        return METRICS[self.metric].better == "higher"


BY_AUC = Yardstick("auc", "auc_difference", "the highest AUC")
BY_LOG_LOSS = Yardstick("log_loss", "log_loss_difference", "the lowest log loss over all classes")


def yardstick_of(results: Results) -> Yardstick:
    """One event is judged by AUC and all classes together by log loss; never by accuracy."""
    return BY_AUC if results.view else BY_LOG_LOSS


def verdict(results: Results) -> pd.DataFrame:
    """It is about all the task's models, whichever are on show."""
    results, columns = with_every_model(results), "topic model headline detail"
    if doubt := open_doubt(results):
        return from_rows([_line("best", "", WITHHELD, doubt.message)], columns)
    yardstick = yardstick_of(results)
    alike = stand_ins(results, DIFFERENCES[yardstick.difference])
    scores = performance(results.only(*dict.fromkeys(alike.values())), [yardstick.metric]).dropna(subset="estimate")
    scores = scores.sort_values("estimate", ascending=not yardstick.higher_is_better, kind="stable")
    if scores.empty:
        reason = "No model has finished." if not results.models else "Those tested are all in one class."
        return from_rows([_line("best", "", "No verdict", reason)], columns)
    leader = scores["model"].iloc[0]
    twins = [model_label(name) for name, first in alike.items() if first == leader != name]
    rows = [_best(scores, yardstick, twins)]
    if len(scores) > 1:
        rows.append(_difference(results.only(*scores["model"]), yardstick, bool(twins)))
    elif twins:
        detail = "The AUC cannot tell these models apart. Choose by calibration and net benefit."
        rows.append(_line("difference", "", "No clear winner", detail))
    rows.append(_calibration(results))
    if answer := whether_it_helps(results):
        rows.append(_line("predictors", *answer))
    return from_rows(rows, columns)


def _line(topic: str, model: str, headline: str, detail: str) -> Row:
    """With true minus signs, since a line can break after a hyphen."""
    detail = re.sub(r"(?<=[ (])-(?=\d+\.\d)", "−", detail)
    return {"topic": topic, "model": model, "headline": headline, "detail": detail}


def _best(scores: pd.DataFrame, yardstick: Yardstick, twins: list[str]) -> Row:
    best = scores.iloc[0]
    label, shown = model_label(best["model"]), interval_text(yardstick.metric, *best[["estimate", "lower", "upper"]])
    name = "AUC" if yardstick is BY_AUC else "log loss"
    detail = f"Its {name} is {shown}."
    if twins:
        detail += f" {listed(twins)} {'puts' if len(twins) == 1 else 'put'} people in the same order."
    if len(scores) > 1:
        last = scores.iloc[-1]
        detail += f" The poorest is {last['estimate']:.3f}, from {model_label(last['model'])}."
    if yardstick is BY_AUC and (best["lower"] <= 0.5 or best["estimate"] <= 0.5):
        headline = "No model clearly ranks people better than chance"
        return _line("best", best["model"], headline, f"The highest AUC is {shown}, from {label}. Chance gives 0.5.")
    claim = "shares" if twins else "has"
    headline = f"{label} {claim} {yardstick.best}" if len(scores) > 1 or twins else f"{label} is the only model here"
    return _line("best", best["model"], headline, detail)


def _difference(ranked: Results, yardstick: Yardstick, has_twins: bool) -> Row:
    """The leader is picked after seeing the results, so the p-values are adjusted for every pair."""
    best, *others = ranked.models
    metric = DIFFERENCES[yardstick.difference]
    against, tests = comparison(ranked, best, metrics=[metric.key]).set_index("model"), len(family(ranked, metric))
    beaten = [name for name in others if against.at[name, "p_holm"] < 0.05]
    rival = ranked.reference if ranked.reference in others else others[0]
    gap = against.loc[rival, ["estimate", "lower", "upper"]].to_numpy(dtype=float)
    lead = interval_text(yardstick.difference, *(-gap[[0, 2, 1]] if yardstick.higher_is_better else gap))
    role = "the reference" if rival == ranked.reference else "the runner-up"
    detail = f"Its lead over {role}, {model_label(rival)}, is {lead}. "
    allowing = f"Allowing for all {tests} pairs of models by Holm's method, it" if tests > 1 else "It"
    if len(beaten) == len(others):
        rest = "every model that ranks people differently" if has_twins else "every other model"
        detail += f"{allowing} is ahead of {rest} by more than noise."
        return _line("difference", best, "The lead is more than noise", detail)
    if beaten:
        detail += f"{allowing} is clearly ahead only of {listed(map(model_label, beaten))}."
    else:
        detail += f"{allowing} is not clearly ahead of any other model."
    return _line("difference", "", "No clear winner", detail)


def _calibration(results: Results) -> Row:
    views = [results.view] if results.view else class_views(results.task.target, or_worse=False)
    judged, faults, quoted = False, {}, '"{}"'.format
    for name in results.models:
        found = {}
        for view in views:
            held = results.viewing(view).held_out(name)
            judged |= pd.notna(held.measure(METRICS["calibration_intercept"]).lower)
            if flaws := calibration_flaws(held):
                found[view.name] = flaws
        if found and results.view:
            faults[name] = f"{model_label(name)}: risks are {listed(found[results.view.name])}."
        elif found:
            faults[name] = f"{model_label(name)}: in its risks of {listed(map(quoted, found))}."
    if not judged:
        return _line("calibration", "", "Calibration cannot be judged", "It needs risks between 0 and 1.")
    if not faults:
        detail = f"No intercept or slope is off by more than both noise and {LEAST_FLAW:g}. Look at the curves too."
        return _line("calibration", "", "No clear miscalibration", detail)
    who = f"{model_label(next(iter(faults)))} is" if len(faults) == 1 else f"{len(faults)} models are"
    return _line("calibration", "", f"{who} miscalibrated", " ".join(faults.values()))


def calibration_flaws(held: EventRisks) -> list[str]:
    """The slope has a free intercept whatever the study's convention, since freezing it hides flaws."""
    intercept, slope = held.measure(METRICS["calibration_intercept"]), held.measure(METRICS["calibration_slope"])
    flaws = []
    if abs(intercept.value) > LEAST_FLAW and (intercept.lower > 0 or intercept.upper < 0):
        flaws.append(f"too {'low' if intercept.value > 0 else 'high'} (intercept {intercept.value:.2f})")
    if abs(slope.value - 1) > LEAST_FLAW and (slope.lower > 1 or slope.upper < 1):
        flaw = "too cautious" if slope.value > 1 else "too extreme" if slope.value > 0 else "backwards"
        flaws.append(f"{flaw} (slope {slope.value:.2f})")
    return flaws
