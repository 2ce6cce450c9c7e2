"""All the classes together. A person's predicted class is their likeliest one."""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import Repeats
from dashboard_core.stats import classes
from dashboard_core.stats.estimate import Influence, ratio
from dashboard_core.stats.held_out import HeldOutClasses
from dashboard_core.tables.rows import SIZES, cells, from_blocks, from_rows, sizes


def confusion(results: Results) -> pd.DataFrame:
    """`count` is unweighted, and `share` is of those observed in the class."""
    names, blocks = np.array(results.task.target.classes), []
    for model in results.risk_models:
        held = results.all_classes(model)
        counts, weights = _confusion(held, weighted=False), _confusion(held)
        pairs = {"model": model, "observed": names.repeat(names.size), "predicted": np.tile(names, names.size)}
        blocks.append({**pairs, "count": counts.ravel(), "share": ratio(weights, weights.sum(axis=1)[:, None]).ravel()})
    return from_blocks(blocks, "model observed predicted count share")


def class_metrics(results: Results) -> pd.DataFrame:
    rows, no_one = [], "Not estimable: no one is in this class."
    for model in results.risk_models:
        held = results.all_classes(model)
        f1, repeats = classes.class_scores(_confusion(held))["f1"], len(held.repeats)
        labels, sampling = np.tile(results.observed.labels, repeats), held.sampling.tiled(repeats)
        likeliest = np.concatenate([each.probabilities.argmax(axis=1) for each in held.repeats])
        for index, name in enumerate(results.task.target.classes):
            seen, predicted = labels == index, likeliest == index
            found = {
                "precision": sampling.share(seen, predicted, "Not estimable: this class is never the likeliest."),
                "recall": sampling.share(predicted, seen, no_one),
                "f1": Influence(f1[index], note=no_one * bool(np.isnan(f1[index]))),
            }
            shared = {"class": name, "model": model, **sizes(held.sampling, results.observed.labels == index)}
            rows += [
                {**shared, "metric": key, **cells(each.estimate(held.widening * repeats))}
                for key, each in found.items()
            ]
    return from_rows(rows, f"class model metric estimate lower upper n events note {SIZES}")


def _confusion(held: Repeats[HeldOutClasses], weighted: bool = True) -> Floats:
    """The mean over repeats."""
    return np.mean([classes.confusion(each, weighted) for each in held.repeats], axis=0)
