"""All the classes together. A person's predicted class is their likeliest one."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats, Ints
from dashboard_core.evaluation.results import Results, class_views
from dashboard_core.stats import classes
from dashboard_core.stats.auc import mean_auc
from dashboard_core.stats.estimate import Estimate, mean_of, over_repeats, ratio, share_of
from dashboard_core.study.study import Fit
from dashboard_core.tables.rows import cells, from_blocks, from_rows

ClassMeasure = Callable[[Ints, Floats], Estimate]


def _mean_loss(losses: Callable[[Ints, Floats], Floats]) -> ClassMeasure:
    return lambda labels, probabilities: mean_of(losses(labels, probabilities), within=(0, np.inf))


def _macro(name: str) -> ClassMeasure:
    return lambda *given: Estimate(classes.macro(classes.class_scores(classes.confusion(*given)), name))


_MEASURES: dict[str, ClassMeasure] = {
    "log_loss": _mean_loss(classes.log_losses),
    "brier": _mean_loss(classes.brier_losses),
    "ranked_probability_score": _mean_loss(classes.ranked_probability_losses),
    "accuracy": lambda labels, given: share_of(classes.accuracy(labels, given) * labels.size, labels.size),
    "macro_precision": _macro("precision"),
    "macro_recall": _macro("recall"),
    "macro_f1": _macro("f1"),
}
OVERALL_METRICS = ("auc", *_MEASURES)


def overall_estimate(results: Results, fit: Fit, metric: str) -> Estimate:
    if metric == "auc":
        views = class_views(results.task.target, or_worse=False)
        by_class = [results.viewing(view).held_out(fit.name).placements for view in views]
        return over_repeats([mean_auc(repeat) for repeat in zip(*by_class, strict=True)])
    return over_repeats([_MEASURES[metric](each.labels, each.probabilities) for each in fit.held_out])


def confusion(results: Results) -> pd.DataFrame:
    """`share` is of those observed in the class."""
    names = np.array(results.task.target.classes)
    pairs = {"observed": names.repeat(names.size), "predicted": np.tile(names, names.size)}
    blocks = [
        {"model": name, **pairs, "count": counts.ravel(), "share": ratio(counts, counts.sum(axis=1)[:, None]).ravel()}
        for name, counts in _confusions(results).items()
    ]
    return from_blocks(blocks, "model observed predicted count share")


def class_metrics(results: Results) -> pd.DataFrame:
    rows = []
    for model, counts in _confusions(results).items():
        f1 = classes.class_scores(counts).f1
        for index, name in enumerate(results.task.target.classes):
            right, seen, predicted = counts[index, index], counts[index].sum(), counts[:, index].sum()
            estimates = {
                "precision": share_of(right, predicted, "Not estimable: this class is never the likeliest."),
                "recall": share_of(right, seen, "Not estimable: no one is in this class."),
                "f1": Estimate(f1[index], note="" if seen or predicted else "Not estimable: no one is in this class."),
            }
            shared = {"class": name, "model": model, "n": round(counts.sum()), "events": round(seen)}
            rows += [{**shared, "metric": metric, **cells(estimate)} for metric, estimate in estimates.items()]
    return from_rows(rows, "class model metric estimate lower upper n events note")


def _confusions(results: Results) -> dict[str, Floats]:
    """The mean over repeats, for the models that give probabilities."""
    return {
        fit.name: np.mean([classes.confusion(each.labels, each.probabilities) for each in fit.held_out], axis=0)
        for fit in results.fits
        if fit.held_out[0].is_risk
    }
