"""Does a larger set of predictors help?"""

from functools import partial
from typing import NamedTuple

import pandas as pd

from dashboard_core.evaluation.results import Results
from dashboard_core.learners import model_label
from dashboard_core.outcomes.task import Task
from dashboard_core.phrases import counted, listed
from dashboard_core.stats.metrics import DIFFERENCES, Metric
from dashboard_core.stats.net_benefit import net_benefit_at
from dashboard_core.tables.classification import usual_threshold
from dashboard_core.tables.comparison import across_sets, with_every_model
from dashboard_core.tables.extraordinary import open_doubt
from dashboard_core.tables.likelihood_ratio import likelihood_ratio, smaller_task
from dashboard_core.tables.rows import Thresholds, checked_thresholds
from dashboard_core.wording.words import interval_text, number_words

NET_BENEFIT = "net_benefit_difference"
MEASURES = {
    "auc_difference": "the AUC",
    "log_loss_difference": "the log loss",
    "brier_difference": "the Brier score",
    NET_BENEFIT: "net benefit",
}


class Answer(NamedTuple):
    model: str
    headline: str
    detail: str


def added_value(results: Results, thresholds: Thresholds | None = None) -> pd.DataFrame:
    """Each model less itself on the smaller set. The first metric is the test, and the others say how much."""
    base, at = smaller_task(results) or results.task, []
    results = results.only(*(fit.name for fit in results.fits if fit.uses_predictor_set and not fit.recalibrates))
    keys = ("auc_difference", "brier_difference") if results.view else ("log_loss_difference",)
    if results.view:
        at = checked_thresholds(
            usual_threshold(results) if thresholds is None else thresholds, allow_one=False
        ).tolist()
    parts = [across_sets(results, base, [DIFFERENCES[key] for key in keys]).assign(threshold=float("nan"))]
    for threshold in at:
        metric = Metric(NET_BENEFIT, MEASURES[NET_BENEFIT], partial(net_benefit_at, threshold))
        parts.append(across_sets(results, base, [metric]).assign(threshold=threshold))
    table = pd.concat(parts, ignore_index=True)
    table.loc[table["metric"] != keys[0], ["p_value", "p_holm", "convention"]] = None
    return table.fillna({"convention": ""})


def whether_it_helps(results: Results) -> Answer | None:
    """It quotes the reference model, unless only other models show a clear change."""
    if not (base := smaller_task(results)):
        return None
    larger, smaller = f'"{results.task.key.predictor_set}"', f'"{base.key.predictor_set}"'
    if doubt := open_doubt(results) or open_doubt(Results.of(results.study, base)):
        return Answer("", f"No verdict yet on {larger} against {smaller}", doubt.message)
    table = added_value(with_every_model(results)).dropna(subset="estimate")
    if (tests := table.dropna(subset="p_holm").set_index("model")).empty:
        return None
    clear = tests["estimate"][tests["p_holm"] < 0.05] * (1 if results.view else -1)
    better, worse = clear.index[clear > 0].tolist(), clear.index[clear < 0].tolist()
    quotable = better or worse or tests.index.tolist()
    model = results.reference if results.reference in quotable else quotable[0]
    own = table[table["model"] == model]
    is_nested = set(base.predictors) < set(results.task.predictors)
    test = next(likelihood_ratio(with_every_model(results)).dropna(subset="p_value").itertuples(), None)
    if better and (own.loc[own["metric"] == "brier_difference", "lower"] > 0).any():
        headline = f"{larger} ranks people better than {smaller}, but gives poorer risks"
    elif better:
        headline = f"{larger} {'helps some models, and harms others' if worse else f'improves on {smaller}'}"
    elif worse:
        headline = f"{larger} does worse than {smaller} here"
    elif test and test.p_value < 0.05:
        headline = f"{larger} adds information to {smaller}, but no clear gain in held-out people"
    else:
        headline = f"Too close to say whether {larger} improves on {smaller}"
    how_sure = _how_sure(MEASURES[tests["metric"].iloc[0]], better, worse, len(tests), is_nested)
    detail = f"{_how_much(own, results.task, base, is_nested)} {how_sure}"
    if test:
        p_value = number_words("p_value", test.p_value)
        detail += (
            f" On all {counted(test.people, 'person', 'people')}, the likelihood-ratio test of what was added gives "
            f"p {p_value.replace('<', '< ') if '<' in p_value else f'= {p_value}'}."
        )
    return Answer(model, headline, detail)


def _how_much(rows: pd.DataFrame, task: Task, base: Task, is_nested: bool) -> str:
    changes = [
        MEASURES[row["metric"]]
        + f" at {number_words('threshold', row['threshold'])}" * (row["metric"] == NET_BENEFIT)
        + f" by {interval_text(row['metric'], row['estimate'], row['lower'], row['upper'])}"
        for _, row in rows.iterrows()
    ]
    ours, theirs = len(task.predictors), len(base.predictors)
    step = f"Adding {counted(ours - theirs, 'predictor')} to {theirs:,}"
    if not is_nested:
        step = f"Using these {counted(ours, 'predictor')} in place of those {theirs:,}"
    people = counted(int(rows["people"].iloc[0]), "person", "people")
    return (
        f"{step} changes {listed(changes)}, for {model_label(rows['model'].iloc[0])} in the {people} tested with both. "
        f"A lower {'Brier score' if len(rows) > 1 else 'log loss'} is better."
    )


def _how_sure(measure: str, better: list[str], worse: list[str], models: int, is_nested: bool) -> str:
    if not (better or worse):
        why = "this test has little power where one set holds the other" if is_nested else "it may be too small to see"
        return f"No model changes {measure} beyond noise. That does not rule out a gain: {why}."
    found = [
        f"{measure} is {change} by more than noise for "
        + ("every one" if len(names) == models > 1 else listed(map(model_label, names)))
        for change, names in (("better", better), ("worse", worse))
        if names
    ]
    allowing = f"Allowing for {models} models by Holm's method," if models > 1 else "By a paired test,"
    return f"{allowing} {', and '.join(found)}."
