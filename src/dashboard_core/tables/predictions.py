"""Each person's held-out risk."""

import numpy as np
import pandas as pd

from dashboard_core.data.cohort import as_levels
from dashboard_core.evaluation.results import Results
from dashboard_core.evaluation.risks import NOT_A_RISK
from dashboard_core.stats.follow_up import CAUSE_NAMES
from dashboard_core.tables.rows import Row, from_blocks


def predictions(results: Results) -> pd.DataFrame:
    """`row` counts the file's data rows from 1, and `observed` is 1 for those in the class.

    Where the study has them, `person` is the identifier as in the file, and `weight` has a mean of 1. With
    follow-up, `observed` is empty for those censored before the horizon, and `status` says how it ended at `time`.
    """
    own: Row = {}
    if column := results.study.spec.validation.id_column:
        own["person"] = np.asarray(as_levels(results.study.cohort.frame[column].take(results.rows)))
    sampling = results.observed.sampling
    if sampling.enrolled.is_weighted:
        own["weight"] = sampling.enrolled.weight
    if follow_up := sampling.follow_up:
        own |= {"time": follow_up.time, "status": np.array(CAUSE_NAMES)[follow_up.cause]}
        own["censoring_weight"] = sampling.weight / sampling.enrolled.weight
    blocks = [
        {"row": held.rows + 1, "model": held.name, "observed": held.event.astype(int), "risk": risk, "repeat": repeat}
        | {"note": "" if held.is_risk else NOT_A_RISK, **own}
        for held in results.each()
        for repeat, risk in enumerate(held.risks, start=1)
    ]
    table = from_blocks(blocks, " ".join(["row model observed risk repeat note", *own]))
    if follow_up:
        table["observed"] = table["observed"].astype("Int64").where(table["censoring_weight"] > 0)
    return table
