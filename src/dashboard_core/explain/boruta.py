"""Which predictors did Boruta find more useful than shuffled copies of them?"""

import numpy as np
import pandas as pd

from dashboard_core.arrays import Floats
from dashboard_core.evaluation.results import Results
from dashboard_core.tables.curves import PERCENTILES
from dashboard_core.tables.rows import Row, from_rows

BEST_SHADOW = "(best shuffled copy)"


def boruta(results: Results) -> pd.DataFrame:
    """Each predictor's importance over the rounds that it stayed in, and the bar that it had to clear."""
    rows = []
    for fit in results.fits:
        recipe = fit.model.recipe if fit.developments else None
        if recipe is None or (selection := recipe.selection) is None:
            continue
        judged = zip(selection.predictors, selection.decisions, selection.hits, selection.importances.T, strict=True)
        for name, decision, hits, importances in judged:
            rows.append(
                {"model": fit.name, "predictor": name, "decision": decision, "hits": hits, **_spread(importances)}
            )
        rows.append(
            {"model": fit.name, "predictor": BEST_SHADOW, "decision": "shadow", **_spread(selection.shadow_max)}
        )
    return from_rows(rows, "model predictor decision hits rounds p5 q1 median q3 p95").astype({"hits": "Int64"})


def _spread(importances: Floats) -> Row:
    known = importances[~np.isnan(importances)]
    values = np.percentile(known, list(PERCENTILES.values())) if known.size else [np.nan] * len(PERCENTILES)
    return {"rounds": known.size, **dict(zip(PERCENTILES, values, strict=True))}
